"""Scores the model-labelled ratings in question_ratings.jsonl, or prints a sample of questions to rate.

A question is useful if it is relevant and specific, and not redundant.

relevant   It asks about a real gap or doubt in its sentence, on a true reading, and the answer would change what a
           party must do, may do or pays. Not: a misreading; what the sentence says itself; a fact that no drafter
           could fix; a term of art or boilerplate that no contract manager would send back.
specific   It is grammatical, names what it is about, and says what kind of answer is wanted, so that the other side
           could reply with a figure, a list, a test or a name. Not: "What is meant by X?" or "What is the standard for
           X?" with nothing more.
redundant  An earlier question on the same sentence would get the same answer.

`answered` says whether the evidence of a question that was set aside truly answers it.
"""

import argparse
import json
import random
from itertools import islice
from pathlib import Path

import numpy as np
from data import cuad
from intervals import with_interval

from promptclf import AmbiguityDetector, parse_contract

RATINGS = Path(__file__).with_name("question_ratings.jsonl")
TOP, EACH = 25, 8  # of the sentences that a review examines in a contract, so many are drawn


def sample(first: int, count: int, model: str) -> None:
    """From CUAD's training contracts of 1,500 to 8,000 words, in a seeded order."""
    titles = sorted(title for title, item in cuad("train").items() if 1500 < len(item["context"].split()) < 8000)
    random.Random(0).shuffle(titles)
    for title in islice(titles, first, first + count):
        contract = parse_contract(cuad()[title]["context"], title)
        flagged = AmbiguityDetector(top=0).detect(contract)[:TOP]
        drawn = random.Random(title).sample(flagged, min(EACH, len(flagged)))
        for finding in AmbiguityDetector(model).assess(contract, [finding.text for finding in drawn]):
            row = {"title": title, "start": finding.start, "end": finding.end, "tier": finding.tier}
            for question in finding.questions:
                evidence = [[span.start, span.end] for span in question.evidence]
                print(json.dumps(row | {"question": question.text, "evidence": evidence}), flush=True)
            if not finding.questions:
                print(json.dumps(row | {"question": None}), flush=True)


def score() -> None:
    rows = [json.loads(line) for line in RATINGS.read_bytes().splitlines()]
    for name in dict.fromkeys(row["sample"] for row in rows):
        mine = [row for row in rows if row["sample"] == name]
        left = [row for row in mine if "relevant" in row and not row.get("evidence")]
        aside = [row for row in mine if row.get("evidence")]
        sentences = {(row["title"], row["start"]): row for row in mine if not row.get("evidence")}
        high = [row for row in sentences.values() if row.get("tier") == "high"]
        print(f"{name}: {len(left)} open questions, {len(aside)} set aside")
        for measure, among, holds in [
            ("Relevant", left, lambda row: row["relevant"]),
            ("Specific", left, lambda row: row["specific"]),
            ("Redundant", left, lambda row: row["redundant"]),
            ("Useful", left, lambda row: row["relevant"] and row["specific"] and not row["redundant"]),
            ("Sentences with an open question", list(sentences.values()), lambda row: bool(row["question"])),
            ("The same in the high tier", high, lambda row: bool(row["question"])),
            ("Set aside, and truly answered", aside, lambda row: row["answered"]),
        ]:
            if among:
                flags = np.array([holds(row) for row in among])
                share = with_interval(lambda i, flags=flags: flags[i].mean(), [row["title"] for row in among])
                print(f"  {measure}: {flags.sum()} of {len(flags)}, {share}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--sample", nargs=2, type=int, metavar=("FIRST", "COUNT"), help="print these contracts' questions"
    )
    parser.add_argument("--model", default="local")
    options = parser.parse_args()
    sample(*options.sample, options.model) if options.sample else score()
