"""Tests the retrieval stage: a question must be set aside with the right evidence, and stay open once that is gone."""

import argparse

import numpy as np
from data import overlaps
from intervals import with_interval
from removal_cases import TUNING_PAIRS, Case, cases

from promptclf.models import AnswerStore, Model, StoredModel, load_model
from promptclf.review import Question
from promptclf.review.ambiguity.answers import check_answers
from promptclf.review.ambiguity.sentences import Sentence
from promptclf.review.context import ReviewContext
from promptclf.review.spans import locate


def ask(case: Case, model: Model) -> Question:
    sentence = Sentence.given(case.contract, case.sentence)
    phrase = locate(case.contract, case.phrase, sentence.finding.start or 0)
    sentence.finding.questions = [Question(text=case.question, kind="vague", reason="", phrase=phrase)]
    check_answers(ReviewContext(case.contract, model=model, store=False), [sentence])
    return sentence.finding.questions[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["train", "test"], default="test", help="tune on train only")
    parser.add_argument("--pairs", type=int, default=TUNING_PAIRS)
    parser.add_argument("--model", default="local")
    options = parser.parse_args()
    model = StoredModel(load_model(options.model), AnswerStore())
    chosen = cases(options.split, options.pairs)
    asked = [(case, ask(case, model)) for case in chosen]

    aside = np.array([question.answered for _, question in asked])
    right = np.array([any(overlaps(e.start, e.end, case.answers) for e in q.evidence) for case, q in asked])
    answerable = np.array([bool(case.answers) for case in chosen])
    for name, counted, among in [
        ("Set aside, and truly answered", right, aside),
        ("Answerable, and set aside with the right evidence", right, answerable),
        ("Passage removed, and still open", ~aside & ~answerable, ~answerable),
    ]:
        share = with_interval(lambda i, a=counted, b=among: a[i].sum() / b[i].sum(), [case.title for case in chosen])
        print(f"{name}: {counted.sum()} of {among.sum()}, {share}")
    for kind in sorted({case.kind for case in chosen}):
        rows = np.array([case.kind == kind for case in chosen])
        print(
            f"  {kind}: {right[rows].sum()} right of {aside[rows].sum()} set aside, {answerable[rows].sum()} answerable"
        )


if __name__ == "__main__":
    main()
