"""Chooses the sentences that are worth a language model's time for a task."""

import math
from collections.abc import Callable, Sequence

from promptclf.documents import Clause
from promptclf.documents.parts import overlapping
from promptclf.prediction import Prediction
from promptclf.retrieval.index import fuse
from promptclf.review.context import ReviewContext

LEAST = 7  # sentences for each label, in a round


def screen(
    context: ReviewContext, queries: dict[str, str], top: int, classify: Callable[[list[Clause]], list[Prediction]]
) -> dict[Clause, Prediction]:
    """Classify the `top` sentences that are most like the labels' queries, and then more where they keep a label.

    A label gets another round as long as the later half of its last round holds it.
    """
    rankings = dict(zip(queries, _ranked(context, list(queries.values())), strict=True))
    size = max(math.ceil(top / len(queries)), LEAST)
    read: dict[Clause, Prediction] = {}
    while rankings:
        new = list(dict.fromkeys(s for ranking in rankings.values() for s in ranking[:size] if s not in read))
        read |= dict(zip(new, classify(new), strict=True))
        rankings = {
            label: ranking[size:]
            for label, ranking in rankings.items()
            if any(label in (read[sentence].labels or []) for sentence in ranking[size // 2 : size])
        }
    return read


def _ranked(context: ReviewContext, queries: Sequence[str]) -> list[list[Clause]]:
    """For each query the contract's sentences, the most alike first."""
    passages, sentences, index = context.passages, context.sentences, context.index
    owners = [() if p.document else overlapping(sentences, p.start, p.end) for p in passages]
    both = zip(index.dense(queries, len(passages)), index.lexical(queries, len(passages)), strict=True)
    return [[sentences[i] for i in dict.fromkeys(i for p in fuse(pair) for i in owners[p])] for pair in both]
