"""What a folder's review takes: memory as the contracts go by, or a contract's tokens and CPU time. Linux only."""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from data import cuad

from promptclf import load_model, review_portfolio
from promptclf.batch.portfolio import Result
from promptclf.models import Model, Request, Usage
from promptclf.models.base import Answers


class Meter(Model):
    """It counts CPU time, which a busy machine does not change."""

    def __init__(self, model: Model) -> None:
        self.model, self.identity, self.used = model, model.identity, Usage()

    def answer(self, requests: Sequence[Request]) -> Answers:
        started = time.process_time()
        for position, reply in self.model.answer(requests):
            self.used += reply.usage.model_copy(update={"seconds": 0})
            yield position, reply
        self.used += Usage(seconds=time.process_time() - started)


def memory(folder: Path, contracts: int) -> None:
    done = 0

    def show(result: object) -> None:
        nonlocal done
        if (done := done + 1) % (contracts // 10) == 0:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(f"after {done} contracts: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB", flush=True)

    review_portfolio(folder, folder / "reviews", top=0, on_result=show)


def tokens(folder: Path, spec: str, top: int) -> None:
    meter, started = Meter(load_model(spec)), time.process_time()

    def show(result: Result) -> None:
        nonlocal started
        used, words = meter.used, len(result.review().text.split())
        print(
            f"{words} words: {used.prompt_tokens} tokens read and {used.output_tokens} written; CPU seconds: "
            f"{used.seconds:.1f} in the model, {time.process_time() - started - used.seconds:.1f} outside it",
            flush=True,
        )
        meter.used, started = Usage(), time.process_time()

    review_portfolio(folder, folder / "reviews", model=meter, store=False, top=top, on_result=show)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["memory", "tokens"])
    parser.add_argument("--contracts", type=int, help="200 extracts for memory, and 3 whole contracts for tokens")
    parser.add_argument("--model", default="local")
    parser.add_argument("--top", type=int, default=25)
    options = parser.parse_args()
    texts = [contract["context"] for contract in cuad().values()]
    if options.measure == "memory":  # from the middle, where each contract has words of its own
        texts = [text[len(text) // 3 :][:2_000] for text in texts[: options.contracts or 200]]
    else:
        texts = random.Random(0).sample([t for t in texts if 3_000 <= len(t.split()) < 7_000], options.contracts or 3)
    with tempfile.TemporaryDirectory() as scratch:
        for number, text in enumerate(texts):
            Path(scratch, f"{number:03}.txt").write_text(text, encoding="utf-8")
        if options.measure == "memory":
            memory(Path(scratch), len(texts))
        else:
            tokens(Path(scratch), options.model, options.top)


if __name__ == "__main__":
    main()
