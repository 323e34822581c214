"""The fast scorer: logistic regression on word and character n-grams and on drafting cues."""

import json
import os
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from promptclf.errors import SettingError
from promptclf.files import write_private
from promptclf.review.ambiguity.cues import KINDS, find_cues

FORMAT_VERSION = 1  # covers the features too: a change to them or to the cues needs a new version
SHIPPED = Path(__file__).with_name("scorer.safetensors")
FOLDS = 5

_GRAMS: dict[str, dict[str, Any]] = {
    "words": {"ngram_range": (1, 2)},
    "characters": {"analyzer": "char_wb", "ngram_range": (2, 5)},
}
_SIGNS = [
    re.compile(p, re.I) for p in (r"\d", r"\b(?:section|exhibit|article|schedule|annex|appendix|clause)\b", '["“]')
]
_CUE_WEIGHT = 0.4  # of the cue features, beside n-gram vectors of length one

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Scorer:
    vectorisers: dict[str, TfidfVectorizer]
    weights: Scores
    bias: float
    held_out: Scores
    """The scores that ambiguous sentences got while they were held out, in rising order."""

    def threshold(self, recall: float | None) -> float:
        """The least score to flag, so that a new ambiguous sentence is flagged with a chance of at least `recall`."""
        if recall is None:
            return 0.5
        if isinstance(recall, bool) or not isinstance(recall, int | float) or not 0 < recall <= 1:
            raise SettingError(f"recall must be above 0 and at most 1, such as 0.9, not {recall!r}.")
        if not len(self.held_out):
            raise SettingError("This scorer was saved without held-out scores, which recall needs: fit it again.")
        missed = int((1 - recall) * (len(self.held_out) + 1))
        return float(self.held_out[missed - 1]) if missed else 0.0

    def score(self, sentences: Sequence[str]) -> Scores:
        """The probability that each sentence is ambiguous."""
        if not len(sentences):
            return np.empty(0)
        return np.asarray(expit(_features(self.vectorisers, sentences) @ self.weights + self.bias))

    @classmethod
    def fit(cls, sentences: Sequence[str], labels: Sequence[bool], groups: Sequence[Hashable] | None) -> "Scorer":
        """Fit the weights, and calibrate them on held-out predictions (Platt scaling)."""
        y = np.array(labels)
        if min(y.sum(), (~y).sum()) < FOLDS:
            raise SettingError(f"Fitting needs at least {FOLDS} ambiguous and {FOLDS} clear sentences.")
        try:
            vectorisers = {
                name: TfidfVectorizer(sublinear_tf=True, min_df=2, **options).fit(sentences)
                for name, options in _GRAMS.items()
            }
        except ValueError as error:
            raise SettingError("Fitting needs sentences that have some words in common.") from error
        x = _features(vectorisers, sentences)
        model = LogisticRegression(solver="liblinear", random_state=0)
        held_out = np.zeros(len(y))
        by_contract = groups is not None and len(set(groups)) >= FOLDS
        for train, test in StratifiedGroupKFold(FOLDS).split(x, y, groups if by_contract else np.arange(len(y))):
            if y[train].any() and not y[train].all():
                held_out[test] = model.fit(x[train], y[train]).decision_function(x[test])
        platt = LogisticRegression().fit(held_out[:, None], y)
        slope, offset = platt.coef_[0, 0], platt.intercept_[0]
        if slope <= 0:  # too few rows to calibrate on; a negative slope would reverse the ranking
            slope, offset = 1.0, 0.0
        model.fit(x, y)
        bias = float(slope * model.intercept_[0] + offset)
        return cls(vectorisers, slope * model.coef_[0], bias, np.sort(expit(slope * held_out[y] + offset)))

    def save(self, path: str | os.PathLike[str]) -> None:
        tensors = {name: vectoriser.idf_ for name, vectoriser in self.vectorisers.items()}
        tensors |= {"weights": self.weights, "bias": np.array([self.bias]), "held_out": self.held_out}
        metadata = {name: json.dumps(list(v.get_feature_names_out())) for name, v in self.vectorisers.items()}
        write_private(Path(path), save(tensors, {"format_version": str(FORMAT_VERSION), **metadata}))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Scorer":
        try:
            with safe_open(path, "numpy") as file:
                metadata = file.metadata() or {}
                if (version := metadata["format_version"]) != str(FORMAT_VERSION):
                    raise SettingError(f"The scorer {path} has format {version}: upgrade promptclf.")
                vectorisers = {}
                for name, options in _GRAMS.items():
                    vocabulary = json.loads(metadata[name])
                    vectorisers[name] = TfidfVectorizer(sublinear_tf=True, vocabulary=vocabulary, **options)
                    vectorisers[name].idf_ = file.get_tensor(name)
                held_out = file.get_tensor("held_out") if "held_out" in file.keys() else np.empty(0)  # noqa: SIM118
                return cls(vectorisers, file.get_tensor("weights"), float(file.get_tensor("bias")[0]), held_out)
        except (OSError, SafetensorError, KeyError) as error:
            raise SettingError(f"{path} is not a saved scorer: {error}") from error


@cache
def shipped_scorer() -> Scorer:
    return Scorer.load(SHIPPED)


def _features(vectorisers: dict[str, TfidfVectorizer], sentences: Sequence[str]) -> sparse.csr_matrix:
    texts = [" ".join(sentence.split()) for sentence in sentences]
    cues = sparse.csr_matrix(np.array([_cue_features(text) for text in texts]) * _CUE_WEIGHT)
    return sparse.hstack([*(vectoriser.transform(texts) for vectoriser in vectorisers.values()), cues], "csr")


def _cue_features(text: str) -> list[float]:
    """Which cues occur and how many; and signs of precision: figures, citations, quoted and capitalised terms."""
    cues, words = find_cues(text), text.split() or [" "]
    kinds = {cue.lastgroup for cue in cues}
    return [
        *(kind in kinds for kind in KINDS),
        np.log1p(len(cues)),
        *(bool(sign.search(text)) for sign in _SIGNS),
        np.log(len(words)) / 2,
        3 * sum(word[0].isupper() for word in words) / len(words),
    ]
