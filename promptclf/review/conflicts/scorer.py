"""Scores a pair of norms: logistic regression on `features`, with the threshold from which a pair is reported."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from promptclf.review import weights
from promptclf.review.conflicts.features import features
from promptclf.review.conflicts.pairs import Pair

_NAME = "conflicts/scorer"


@dataclass(frozen=True)
class Scorer:
    weights: dict[str, float]
    """By feature."""
    bias: float
    threshold: float

    def score(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """The probability that each pair is a conflict."""
        sums = [sum(self.weights[name] * value for name, value in features(pair).items()) for pair in pairs]
        return np.asarray(expit(np.array(sums) + self.bias))

    def ship(self) -> None:
        weights.write(_NAME, {}, **vars(self))


@cache
def shipped_scorer() -> Scorer:
    return Scorer(**weights.read(_NAME)[1])
