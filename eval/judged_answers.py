"""Puts the questions of Singhal et al. 2024 to their contracts, and compares with the answers that people judged.

ChatGPT answered each question or said that it could not, and people counted how many of a sentence's replies were
right. Where all were, each question is known to be answered or open. Only those sentences are used.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from functools import cache

import numpy as np
from data import cuad_text, data_file, labelled_sentences
from intervals import with_interval

from promptclf import parse_contract
from promptclf.evaluation.datasets.ambiguity import FILES
from promptclf.evaluation.datasets.reading import read_csv
from promptclf.review import Question
from promptclf.review.ambiguity.answers import check_answers
from promptclf.review.ambiguity.sentences import Sentence
from promptclf.review.context import ReviewContext

_JUDGED = "Manual-Evaluation-Retrieval.csv"


def judged() -> Iterator[tuple[str, str, dict[str, bool]]]:
    """A contract's text, a sentence of it, and whether each of its questions is answered."""
    contracts = {_letters(row.sentence): row.contract for row in labelled_sentences()}
    for row in read_csv(data_file(f"ambiguity/{_JUDGED}", FILES[1]), _JUDGED):
        asked, left = (
            [question.strip() for question in re.findall(r"(?m)^\s*\d+\.(.+)", row[column])]
            for column in ("Clarification Questions", "Unfiltered Questions")
        )
        name = contracts.get(_letters(row["Sentences"]))
        if name and asked and int(row["Correctly Answered Questions"]) == len(asked):
            yield cuad_text(name), row["Sentences"], {question: question not in left for question in asked}


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--words", type=int, default=sys.maxsize, help="leave out longer contracts")
    options = parser.parse_args()
    context_of, rows = cache(lambda text: ReviewContext(parse_contract(text), model=options.model)), []
    for text, words, answered in (row for row in judged() if len(row[0].split()) <= options.words):
        sentence = Sentence.given(context_of(text).contract, words)
        sentence.finding.questions = [Question(text=question, kind="missing", reason="") for question in answered]
        check_answers(context_of(text), [sentence])
        rows += [(text[:500], answered[q.text], q.answered) for q in sentence.finding.questions]
    contracts, truth, aside = map(np.array, zip(*rows, strict=True))
    for name, counted, among in [
        ("Set aside, and judged answered", truth & aside, aside),
        ("Judged answered, and set aside", truth & aside, truth),
        ("Judged open, and left open", ~truth & ~aside, ~truth),
    ]:
        if among.any():
            share = with_interval(lambda i, a=counted, b=among: a[i].sum() / b[i].sum(), contracts)
            print(f"{name}: {counted.sum()} of {among.sum()}, {share}")


if __name__ == "__main__":
    main()
