"""The shipped scorer: a linear SVM on each unit's words, then a logistic regression on what stands around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from promptclf.classifiers.supervised.archive import Archive
from promptclf.documents import Contract
from promptclf.review.risks.features import hashed
from promptclf.review.risks.signals import Floats, Signals, find_signals
from promptclf.review.risks.units import Unit, find_units

PACKAGE = Path(__file__).parent
TYPICAL_LENGTH = 70.0  # of a sentence's vector


@dataclass(frozen=True)
class Scorer:
    labels: list[str]
    vocabulary: NDArray[np.int32]
    """The features' hashes, sorted."""
    idf: NDArray[np.float16]
    weights: NDArray[np.int8]
    """A row for each feature and a column for each type, in units of `steps`."""
    steps: Floats
    biases: Floats
    signal_weights: Floats
    """A row for each type."""
    thresholds: Floats
    """The evidence from which a contract has each type."""

    def score(self, contract: Contract) -> dict[str, list[tuple[Unit, float]]]:
        """Each type's candidates, with their probabilities."""
        if not (units := find_units(contract)):
            return {label: [] for label in self.labels}
        x = vectors(hashed(contract, units), self.vocabulary, self.idf)
        used = np.unique(x.indices)
        signals = find_signals(units, x[:, used] @ self.weights[used] * self.steps + self.biases, self.labels)
        return by_label(self.labels, units, signals, probabilities(signals, self.signal_weights))

    def archive(self) -> Archive:
        arrays: dict[str, Any] = vars(self).copy()
        return Archive({"labels": arrays.pop("labels")}, arrays)


@cache
def shipped_scorer() -> Scorer:
    archive = Archive.read(PACKAGE)
    return Scorer(archive.values["labels"], **archive.arrays)


def vectors(rows: sparse.csr_matrix, vocabulary: NDArray[np.int32], idf: NDArray[np.float16]) -> sparse.csr_matrix:
    """TF-IDF, only partly scaled to one length: a clause type shows in a few words, however long the sentence."""
    columns = np.searchsorted(vocabulary, rows.indices).clip(max=len(vocabulary) - 1)
    values = rows.data * (vocabulary[columns] == rows.indices) * idf[columns]
    x = sparse.csr_matrix((values, columns, rows.indptr.copy()), shape=(rows.shape[0], len(vocabulary)))
    x.eliminate_zeros()
    squares = np.asarray(x.power(2).sum(axis=1)).ravel() / TYPICAL_LENGTH**2
    return sparse.diags((squares + 0.3) ** -0.3 / TYPICAL_LENGTH) @ x


def probabilities(signals: Signals, weights: Floats) -> Floats:
    return np.asarray(expit((signals.matrix * weights[signals.types]).sum(axis=1)))


def by_label(
    labels: Sequence[str], units: Sequence[Unit], signals: Signals, scores: Floats
) -> dict[str, list[tuple[Unit, float]]]:
    candidates: dict[str, list[tuple[Unit, float]]] = {label: [] for label in labels}
    for row, kind, score in zip(signals.units, signals.types, scores.tolist(), strict=True):
        candidates[labels[kind]].append((units[row], score))
    return candidates
