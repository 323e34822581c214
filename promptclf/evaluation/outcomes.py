"""One system's answers beside the gold labels, as arrays."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from promptclf.classifiers.targets import indicators
from promptclf.evaluation.marks import Marked
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Task

Array = NDArray[np.float64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.intp]


@dataclass(frozen=True)
class Outcomes:
    """Each array has a row for a text, and each matrix a column for a label of the task."""

    task: Task
    protocol: Protocol
    gold: Flags
    given: Flags
    failed: Flags
    probabilities: Array | None
    weights: Array
    contracts: Codes
    parts: Codes
    """Rows of one part are scored together, and the parts are averaged."""
    marked: Sequence[Marked] | None = None
    """None if the system points at no places."""
    _counted: dict[object, Array] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        task: Task,
        protocol: Protocol,
        gold: Sequence[Sequence[str]],
        predicted: Sequence[Sequence[str] | None],
        probabilities: Any = None,
        *,
        weights: Any = None,
        contracts: Sequence[Hashable] | None = None,
        parts: Sequence[Hashable] | None = None,
        marked: Sequence[Marked] | None = None,
    ) -> Outcomes:
        """A row that failed is predicted as None."""
        return cls(
            task,
            protocol,
            indicators(gold, task.labels),
            indicators([labels or () for labels in predicted], task.labels),
            np.array([labels is None for labels in predicted]),
            None if probabilities is None else np.asarray(probabilities, float),
            np.ones(len(gold)) if weights is None else np.asarray(weights, float),
            codes(range(len(gold)) if contracts is None else contracts),
            codes([0] * len(gold) if parts is None else parts),
            marked,
        )

    @property
    def labels(self) -> list[str]:
        """The columns of `truth` and `predicted`."""
        return self.task.options if self.protocol.none_column else self.task.labels

    @cached_property
    def truth(self) -> Flags:
        return self._with_none(self.gold)

    @cached_property
    def predicted(self) -> Flags:
        """A failed row is wrong on every label. Where one of many must be chosen, it has none."""
        wrong = ~self.truth if self.task.multi_label or len(self.labels) == 2 else False
        return np.where(self.failed[:, None], wrong, self._with_none(self.given))

    @cached_property
    def scores(self) -> Array | None:
        """A failed row is ranked as wrongly as can be."""
        return None if self.probabilities is None else np.where(self.failed[:, None], ~self.gold, self.probabilities)

    @cached_property
    def tallies(self) -> list[Array]:
        """For each part, a row for each contract: hits, false alarms and misses by label, then three counts of rows."""
        truth, predicted = self.truth, self.predicted
        unlabelled = ~predicted.any(axis=1) & (not self.task.multi_label)
        rows = [(truth == predicted).all(axis=1), unlabelled, np.ones(len(truth), bool)]
        flags = np.column_stack([truth & predicted, ~truth & predicted, truth & ~predicted, *rows])
        place = (self.contracts, np.arange(len(truth)))
        return [sparse.csr_array((self.weights * (self.parts == p), place)) @ flags for p in np.unique(self.parts)]

    def span_tally(self, count: Callable[[Marked], Array]) -> Array:
        """For each contract, the sum of its rows' counts."""
        if count not in self._counted:
            weights = sparse.csr_array((self.weights, (self.contracts, np.arange(len(self.weights)))))
            self._counted[count] = weights @ np.array([count(row) for row in self.marked or ()])
        return self._counted[count]

    @cached_property
    def by_contract(self) -> Outcomes:
        """A row for each contract, which takes its strongest row for each label and fails if any row did."""
        count = self.contracts.max() + 1

        def pooled(values: NDArray[Any]) -> NDArray[Any]:
            strongest = np.zeros((count, *values.shape[1:]), values.dtype)
            np.maximum.at(strongest, self.contracts, values)
            return strongest

        labels = pooled(self.gold), pooled(self.given), pooled(self.failed)
        scores = None if self.probabilities is None else pooled(self.probabilities)
        return Outcomes(
            self.task, self.protocol, *labels, scores, np.ones(count), np.arange(count), np.zeros(count, np.intp)
        )

    def _with_none(self, flags: Flags) -> Flags:
        return np.column_stack([flags, ~flags.any(axis=1)]) if len(self.labels) > flags.shape[1] else flags


def codes(values: Sequence[Hashable]) -> Codes:
    """Numbers the values from 0, in order of first use."""
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(value, len(seen)) for value in values], np.intp)
