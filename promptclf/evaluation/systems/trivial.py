"""The baselines that need no model."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from promptclf.classifiers.targets import Labels
from promptclf.evaluation.datasets import Dataset, Row
from promptclf.evaluation.datasets.norms import MODAL
from promptclf.evaluation.marks import ScoredSpan
from promptclf.evaluation.results import Answer, Fit
from promptclf.evaluation.systems.base import Contender
from promptclf.progress import Progress
from promptclf.task import NONE

SPARE_PAIRS = 3  # that a reviewer will bear in a contract, beyond its conflicts

_SENTENCE = re.compile(r"\S.*?(?:[.;](?=\s)|(?=\n\s*\n)|\Z)", re.S)


class Constant(Contender):
    kind = "trivial"

    def __init__(self, labels: Labels, exceptions: dict[str, Labels] | None = None, by_input: int = 0) -> None:
        self.labels, self.exceptions, self.by_input = labels, exceptions or {}, by_input

    def settings(self) -> dict[str, Any]:
        return {"labels": self.labels, "exceptions": self.exceptions}

    def run(
        self, train: Sequence[Row], validation: Sequence[Row], test: Sequence[Row], progress: Progress
    ) -> tuple[Fit, list[Answer]]:
        # Pointing at nothing leaves every candidate tied, which scores as a ranking by chance does.
        return Fit(labels=0), [
            Answer(
                labels=list(self.exceptions.get(row.fields[self.by_input], self.labels)),
                spans=[] if row.marks else None,
            )
            for row in test
        ]


class MostAlike(Contender):
    """Flags the pairs of a contract's sentences that share the most words without being the same."""

    kind = "trivial"

    def __init__(self, pairs: int, labels: Labels) -> None:
        self.pairs, self.labels = pairs, labels

    def settings(self) -> dict[str, Any]:
        return {"pairs": self.pairs, "labels": self.labels}

    def run(
        self, train: Sequence[Row], validation: Sequence[Row], test: Sequence[Row], progress: Progress
    ) -> tuple[Fit, list[Answer]]:
        return Fit(labels=0), [Answer(labels=list(self.labels), spans=self._spans(row.fields[0])) for row in test]

    def _spans(self, text: str) -> list[ScoredSpan]:
        norms = {" ".join(s[0].split()): s.span() for s in _SENTENCE.finditer(text) if MODAL.search(s[0])}
        if len(norms) < 2:
            return []
        vectors, places = TfidfVectorizer().fit_transform(norms), list(norms.values())
        alike = np.triu((vectors @ vectors.T).toarray(), 1)
        best = np.unravel_index(np.argsort(-alike, axis=None, kind="stable")[: self.pairs], alike.shape)
        return [
            ScoredSpan(
                places[one][0], places[one][1], self.labels[0], round(float(alike[one, other]), 4), second=places[other]
            )
            for one, other in np.column_stack(best).tolist()
            if alike[one, other]
        ]


def trivial_baselines(dataset: Dataset, train: Sequence[Row]) -> dict[str, Contender]:
    """The commonest answer; and flagging everything, where a metric may reward that.

    The answer is the same in every fold: one that followed each fold's majority would score below chance.
    """
    task, protocol, commonest = dataset.task, dataset.protocol, _commonest(train or dataset.rows)
    if kinds := [conflict.label for row in train for conflict in row.conflicts]:
        pairs = round(len(kinds) / len(train)) + SPARE_PAIRS
        return {f"the {pairs} most alike pairs": MostAlike(pairs, (Counter(kinds).most_common(1)[0][0],))}
    if (over := protocol.average_over) is not None:
        parts = defaultdict(list)
        for row in train:
            parts[row.fields[over]].append(row)
        majorities = {value: _commonest(rows) for value, rows in parts.items()}
        return {f"majority by {task.inputs[over]}": Constant(commonest, majorities, over)}
    answers = [commonest, *([(protocol.positive,)] if protocol.positive else [])]
    baselines: dict[str, Contender] = {f"always {', '.join(labels) or NONE}": Constant(labels) for labels in answers}
    if task.multi_label and not protocol.none_column:
        baselines["always every label"] = Constant(tuple(task.labels))
    return baselines


def _commonest(rows: Sequence[Row]) -> Labels:
    return Counter(row.labels for row in rows).most_common(1)[0][0]
