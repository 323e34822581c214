"""What a folder's review takes: memory as the contracts go by, or a contract's tokens and CPU time. Linux only."""

import argparse
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from data import cuad

from promptclf import load_model
from promptclf.batch.portfolio import review_portfolio
from promptclf.models import Model, Request
from promptclf.models.base import Answers
from promptclf.review import Check, Outcome, ReviewContext


class Search(Check):
    """Builds the contract's Chroma collection, as the ambiguity check does once it has questions."""

    name = title = "search"

    def run(self, context: ReviewContext) -> Outcome:
        context.index.dense(["Which law governs?"], 3)
        return Outcome([], "A search.", {})


class Meter(Model):
    def __init__(self, model: Model) -> None:
        self.model, self.identity, self.used = model, model.identity, Counter[str]()

    def answer(self, requests: Sequence[Request]) -> Answers:
        started = time.process_time()
        for position, reply in self.model.answer(requests):
            self.used.update({"requests": 1, "in": reply.usage.prompt_tokens, "out": reply.usage.output_tokens})
            yield position, reply
        self.used["seconds"] += time.process_time() - started


def memory(folder: Path, contracts: int) -> None:
    done = 0

    def show(result: object) -> None:
        nonlocal done
        if (done := done + 1) % (contracts // 10) == 0:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(f"after {done} contracts: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB", flush=True)

    review_portfolio(folder, folder / "reviews", ["all", Search()], top=0, on_result=show)


def tokens(folder: Path, spec: str) -> None:
    meter, started = Meter(load_model(spec)), time.process_time()

    def show(result: object) -> None:
        nonlocal started
        rest = time.process_time() - started - meter.used.pop("seconds", 0)
        words = len(result.review().text.split())
        print(f"{words} words: {dict(meter.used)}; {rest:.1f} CPU seconds outside the model", flush=True)
        meter.used, started = Counter(), time.process_time()

    review_portfolio(folder, folder / "reviews", model=meter, store=False, on_result=show)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["memory", "tokens"])
    parser.add_argument("--contracts", type=int, help="200 extracts for memory, and 3 whole contracts for tokens")
    parser.add_argument("--model", default="hf:HuggingFaceTB/SmolLM2-135M-Instruct")
    options = parser.parse_args()
    texts = [contract["context"] for contract in cuad().values()]
    if options.measure == "memory":  # from the middle, where each contract has words of its own
        texts = [text[len(text) // 3 :][:2_000] for text in texts[: options.contracts or 200]]
    else:
        texts = random.Random(0).sample([t for t in texts if 3_000 <= len(t.split()) < 7_000], options.contracts or 3)
    with tempfile.TemporaryDirectory() as scratch:
        for number, text in enumerate(texts):
            Path(scratch, f"{number:03}.txt").write_text(text, encoding="utf-8")
        memory(Path(scratch), len(texts)) if options.measure == "memory" else tokens(Path(scratch), options.model)


if __name__ == "__main__":
    main()
