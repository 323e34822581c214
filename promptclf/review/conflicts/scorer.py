"""Scores a pair of norms: logistic regression on `features`, with the threshold from which a pair is reported."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file
from scipy.special import expit

from promptclf.errors import ModelError
from promptclf.review.conflicts.features import features
from promptclf.review.conflicts.pairs import Pair

FORMAT_VERSION = 2  # covers the features too
SHIPPED = Path(__file__).with_name("scorer.safetensors")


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

    def save(self, path: Path) -> None:
        arrays = {"weights": list(self.weights.values()), "bias": [self.bias], "threshold": [self.threshold]}
        header = {"format_version": str(FORMAT_VERSION), "features": json.dumps(list(self.weights))}
        save_file({name: np.array(values) for name, values in arrays.items()}, path, header)

    @classmethod
    def load(cls, path: Path) -> Scorer:
        with safe_open(path, "numpy") as file:
            header = file.metadata()
            if (version := header["format_version"]) != str(FORMAT_VERSION):
                raise ModelError(f"The scorer {path} has format {version}: reinstall promptclf.")
            weights, (bias,), (threshold,) = (file.get_tensor(n).tolist() for n in ("weights", "bias", "threshold"))
        return cls(dict(zip(json.loads(header["features"]), weights, strict=True)), bias, threshold)


@cache
def shipped_scorer() -> Scorer:
    return Scorer.load(SHIPPED)
