"""A whole review, beside ConRAP as published, which is scaled up from a seeded sample of the contract's sentences."""

import argparse
import math
import time
from pathlib import Path
from random import Random

from processes import PROMPTCLF, command

from promptclf import AmbiguityDetector, parse_contract, review_contract
from promptclf.evaluation.datasets import load_dataset
from promptclf.review.ambiguity.sentences import reviewable

SAMPLE = 3  # sentences, which take ConRAP minutes each


def contracts(words: int, seed: int) -> list[str]:
    """CUAD's test contracts, those within a tenth of this length first, in a seeded order."""
    texts = [row.fields[0] for row in load_dataset("cuad", level="contract").split("test")]
    return sorted(Random(seed).sample(texts, len(texts)), key=lambda t: max(abs(len(t.split()) / words - 1), 0.1))


def compare(name: str, options: argparse.Namespace, folder: Path) -> None:
    print(f"\n{name}\nWords | Run | Seconds | GB")
    for words in (500, 5000):
        text, file = contracts(words, options.seed)[0], folder / f"{words}.txt"
        file.write_text(text, encoding="utf-8")
        review = PROMPTCLF, "review", file, "--no-store", "--model", options.model
        seconds, gigabytes = command(*review, "-o", folder / "default")
        print(len(text.split()), "command", f"{seconds:.1f}", f"{gigabytes:.1f}", sep=" | ", flush=True)
        started = time.perf_counter()
        review_contract(contract := parse_contract(text), model=options.model, store=False)
        print(len(text.split()), "python", f"{time.perf_counter() - started:.1f}", sep=" | ", flush=True)

    staged, gigabytes = command(*review, "-o", folder / "all", "--checks", "ambiguity", "--top", "all")
    print(len(text.split()), "command, ambiguity with --top all", f"{staged:.1f}", f"{gigabytes:.1f}", sep=" | ")
    sentences = [sentence.finding.text for sentence in reviewable(contract)]
    sample = Random(options.seed).sample(sentences, math.ceil(SAMPLE * options.scale))
    started = time.perf_counter()
    findings = AmbiguityDetector(options.model, method="conrap", store=False).assess(contract, sample)
    seconds, questions = time.perf_counter() - started, sum(len(finding.questions) for finding in findings)
    whole = seconds * len(sentences) / len(sample)
    print(f"conrap: {seconds:.0f} s for {len(sample)} of {len(sentences)} sentences, with {questions} questions")
    print(f"That is {whole:.0f} s for all, or {whole / staged:.0f} times ours", flush=True)
