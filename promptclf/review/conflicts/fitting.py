"""Fits the scorer on whole contracts whose conflicts are known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from promptclf.documents import Clause, Contract
from promptclf.review.conflicts.features import features
from promptclf.review.conflicts.norms import read_norms
from promptclf.review.conflicts.pairs import differing_pairs
from promptclf.review.conflicts.scorer import Scorer

FOLDS = 5


@dataclass(frozen=True)
class Example:
    """One contract's pairs. Any that is not a known conflict is presumed to be none."""

    name: str
    features: list[dict[str, float]]
    labels: list[bool]

    @classmethod
    def of(cls, contract: Contract, conflict: Callable[[Clause, Clause], bool]) -> Example:
        """It takes every pair, not only those that retrieval would find."""
        pairs = differing_pairs(combinations(read_norms(contract), 2))
        labels = [conflict(pair.short.clause, pair.long.clause) for pair in pairs]
        return cls(contract.name, [features(pair) for pair in pairs], labels)


def fit_scorer(sets: Sequence[tuple[Sequence[Example], float]]) -> Scorer:
    """Each set comes with the mean number of other pairs that may be flagged in one of its contracts.

    The threshold is the lowest that keeps to all of those, on scores that are held out by contract name.
    """
    examples = [(number, example) for number, (found, _) in enumerate(sets) for example in found]
    rows = [row for _, example in examples for row in example.features]
    x = np.array([list(row.values()) for row in rows])
    y = np.array([label for _, example in examples for label in example.labels])
    numbers, names = map(np.array, zip(*((n, e.name) for n, e in examples for _ in e.labels), strict=True))
    model = make_pipeline(StandardScaler(), LogisticRegression(alpha=1 / 0.03))
    held_out = cross_val_predict(model, x, y, groups=names, cv=GroupKFold(FOLDS), method="predict_proba")[:, 1]
    threshold = 0.0
    for number, (found, allowed) in enumerate(sets):
        others = np.sort(held_out[(numbers == number) & ~y])[::-1]
        threshold = max(threshold, others[int(allowed * len(found)) :].max(initial=0))
    scaler, linear = model.fit(x, y)
    weights = linear.coef_[0] / scaler.scale_
    bias = linear.intercept_[0] - weights @ scaler.mean_
    return Scorer(dict(zip(rows[0], weights.tolist(), strict=True)), float(bias), float(threshold))
