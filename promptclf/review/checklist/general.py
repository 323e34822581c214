"""Judges any statement: a cross-encoder reads its nearest passages, and a few weights combine what each shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from promptclf.models.transformer.claims import statement as as_statement
from promptclf.retrieval import embedder
from promptclf.retrieval.entailment import cross_encoder
from promptclf.retrieval.layers import Matrix
from promptclf.review import weights
from promptclf.review.checklist.search import search
from promptclf.review.checklist.signs import Sign, Signs
from promptclf.review.checklist.verdict import LABELS, NOT_MENTIONED, Evidence, Verdict
from promptclf.review.context import ReviewContext
from promptclf.review.passages import Passage
from promptclf.review.weights import Array

PASSAGES = 3


@dataclass(frozen=True)
class Case:
    """What was found for one statement."""

    passages: list[Passage]
    features: Array
    """A row for each passage. None of them says which statement it is."""
    whole: bool
    """No passage was too long to read."""
    others: list[Passage]
    """Those that the search ranked next."""


class _Row(NamedTuple):
    rank: int
    logs: Matrix
    similarity: float
    sign: Sign


def cases(context: ReviewContext, statements: Sequence[str]) -> Iterator[Case]:
    statements, signs = [as_statement(text) if text.endswith("?") else text for text in statements], Signs(context)
    for text, vector, ranking in zip(
        statements, embedder().embed(statements), search(context, statements), strict=True
    ):
        nearest = [context.passages[position] for position in ranking[:PASSAGES]]
        readings = cross_encoder().read(text, [passage.in_context for passage in nearest])
        read = [(rank, logs) for rank, logs in enumerate(readings) if logs is not None]
        similarity = context.index.vectors[ranking[:PASSAGES]] @ vector
        rows = [_Row(rank, logs, similarity[rank], signs.of(text, nearest[rank])) for rank, logs in read]
        others = [context.passages[position] for position in ranking[PASSAGES:]]
        yield Case([nearest[rank] for rank, _ in read], _features(rows), len(read) == len(nearest), others)


def _features(rows: Sequence[_Row]) -> Array:
    if not rows:
        return np.empty((0, 0))
    odds = np.array([[logs[0] - logsumexp(logs[1:]), logs[1] - logsumexp(logs[::2])] for _, logs, _, _ in rows])
    closeness = np.array([[4 * row.similarity - 2, row.sign.covered] for row in rows])
    # If the closest passage gives the right or duty to the other party, a further one will hardly fit.
    swapped = rows[int((closeness @ [0.5, 1]).argmax())].sign.other_party
    others = [[row.rank, *row.sign[1:], swapped, 1] for row in rows]
    return np.hstack([odds / 4, closeness, closeness - closeness.max(axis=0), np.array(others, float)])


def judge(context: ReviewContext, statements: Sequence[str]) -> list[Verdict]:
    combiner, verdicts = weights.read("checklist/combiner")[0]["weights"], list[Verdict]()
    context.progress("Checking statements", 0, len(statements))
    for case in cases(context, statements):
        verdicts.append(decide(case, combiner))
        context.progress("Checking statements", len(verdicts), len(statements))
    return verdicts


def decide(case: Case, combiner: Array) -> Verdict:
    """The choices are that one passage entails it, that one contradicts it, and that none does either."""
    logits = case.features @ combiner if case.passages else np.empty((0, 2))
    choices = softmax(np.append(logits, 0))
    by_passage = choices[:-1].reshape(-1, 2)
    chances = np.append(by_passage.sum(axis=0), choices[-1])
    label = LABELS[best := int(chances.argmax())]
    if label == NOT_MENTIONED and not case.whole:
        return Verdict("scorer", status="too_long", error="A passage that may settle it is too long to read.")
    support = by_passage.sum(axis=1) if label == NOT_MENTIONED else by_passage[:, best]
    evidence = [
        Evidence(passage.start, passage.end, float(total), label != NOT_MENTIONED and share >= support.max() / 2)
        for share, total, passage in sorted(
            zip(support.tolist(), by_passage.sum(axis=1), case.passages, strict=True), key=lambda row: -row[0]
        )
    ]
    least = min(found.score for found in evidence)
    evidence += [Evidence(p.start, p.end, least / rank, False) for rank, p in enumerate(case.others, 2)]
    return Verdict("scorer", label, dict(zip(LABELS, chances.tolist(), strict=True)), evidence)
