"""The fast scorer: logistic regression on word and character n-grams and on drafting cues."""

import json
import os
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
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

from promptclf.errors import SettingError
from promptclf.files import write_private
from promptclf.review.ambiguity.cues import KINDS, find_cues

FORMAT_VERSION = 2  # covers the features too: a change to them or to the cues needs a new version
SHIPPED = Path(__file__).with_name("scorer.safetensors")
BASE = SHIPPED.with_name("base.safetensors")
"""The shipped scorer before it met the public labelled sentences: fitted on model-labelled ones alone."""
THRESHOLD = 0.5

_NAME = re.compile(r"(?<=\S )[A-Z][\w&'’-]*(?: [A-Z][\w&'’-]*)*")
_FIGURE = re.compile(r"\d[\d,.]*")


def _masked(text: str) -> str:
    """With one word for every name or defined term and one for every figure, which differ from contract to contract."""
    shouting = 2 * sum(map(str.isupper, text)) > len(text)
    return _FIGURE.sub("00", text if shouting else _NAME.sub("zterm", text)).lower()


GRAMS: dict[str, dict[str, Any]] = {
    "words": {"ngram_range": (1, 2)},
    "masked words": {"ngram_range": (1, 2), "preprocessor": _masked, "token_pattern": r"\w+|[$%*\"“;:(]"},
    "characters": {"analyzer": "char_wb", "ngram_range": (2, 5)},
}
_SIGNS = [
    re.compile(p, re.I) for p in (r"\d", r"\b(?:section|exhibit|article|schedule|annex|appendix|clause)\b", '["“]')
]
_CUE_WEIGHT = 0.4  # of the cue features, beside n-gram vectors of length one
CUE_FEATURES = len(KINDS) + len(_SIGNS) + 3  # the last columns, which begin with the kinds

Scores = NDArray[np.float64]
Vectorisers = list[tuple[str, TfidfVectorizer]]
"""Each with its kind of n-gram."""


@dataclass(frozen=True)
class Scorer:
    vectorisers: Vectorisers
    weights: Scores
    bias: float
    held_out: Scores = field(default_factory=lambda: np.empty(0))
    """The scores that ambiguous sentences got while they were held out, in rising order."""
    seen: NDArray[np.uint32] = field(default_factory=lambda: np.empty(0, np.uint32))
    """The `checksums` of the sentences that it was adapted to."""

    def score(self, sentences: Sequence[str]) -> Scores:
        """The probability that each sentence is ambiguous."""
        if not len(sentences):
            return np.empty(0)
        return np.asarray(expit(features(self.vectorisers, sentences) @ self.weights + self.bias))

    def threshold(self, recall: float | None) -> float:
        """The least score to flag, so that a new ambiguous sentence is flagged with a chance of at least `recall`."""
        if recall is None:
            return THRESHOLD
        if isinstance(recall, bool) or not isinstance(recall, int | float) or not 0 < recall <= 1:
            raise SettingError(f"recall must be above 0 and at most 1, such as 0.9, not {recall!r}.")
        if not len(self.held_out):
            raise SettingError("This scorer was saved without held-out scores, which recall needs: fit it again.")
        missed = min(int((1 - recall) * (len(self.held_out) + 1)), len(self.held_out))
        return float(self.held_out[missed - 1]) if missed else 0.0

    def save(self, path: str | os.PathLike[str]) -> None:
        tensors = {f"idf {number}": vectoriser.idf_ for number, (_, vectoriser) in enumerate(self.vectorisers)}
        tensors |= {"weights": self.weights, "bias": np.array([self.bias])}
        tensors |= {"held_out": self.held_out, "seen": self.seen}
        grams = json.dumps([(kind, list(vectoriser.get_feature_names_out())) for kind, vectoriser in self.vectorisers])
        write_private(Path(path), save(tensors, {"format_version": str(FORMAT_VERSION), "grams": grams}))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Scorer:
        try:
            with safe_open(path, "numpy") as file:
                metadata = file.metadata() or {}
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            weights, bias = tensors["weights"], float(tensors["bias"][0])
            if (version := metadata["format_version"]) == "1":
                kinds = ("words", "characters")
                return cls([_vectoriser(k, json.loads(metadata[k]), tensors[k]) for k in kinds], weights, bias)
            if version != str(FORMAT_VERSION):
                raise SettingError(f"The scorer {path} has format {version}: upgrade promptclf.")
            grams = enumerate(json.loads(metadata["grams"]))
            vectorisers = [_vectoriser(kind, vocabulary, tensors[f"idf {n}"]) for n, (kind, vocabulary) in grams]
            return cls(vectorisers, weights, bias, tensors["held_out"], tensors["seen"])
        except (OSError, SafetensorError, KeyError, ValueError) as error:
            raise SettingError(f"{path} is not a saved scorer: {error}") from error


@cache
def shipped_scorer(path: Path = SHIPPED) -> Scorer:
    return Scorer.load(path)


def features(vectorisers: Vectorisers, sentences: Sequence[str]) -> sparse.csr_matrix:
    texts = [" ".join(sentence.split()) for sentence in sentences]
    cues = sparse.csr_matrix(np.array([_cue_features(text) for text in texts]) * _CUE_WEIGHT)
    return sparse.hstack([*(vectoriser.transform(texts) for _, vectoriser in vectorisers), cues], "csr")


def checksums(sentences: Iterable[str]) -> NDArray[np.uint32]:
    """Of each sentence's letters and digits, whatever its case, spacing and punctuation."""
    return np.array([zlib.crc32(re.sub(r"\W", "", text.lower()).encode()) for text in sentences], np.uint32)


def _vectoriser(kind: str, vocabulary: list[str], idf: Scores) -> tuple[str, TfidfVectorizer]:
    vectoriser = TfidfVectorizer(sublinear_tf=True, vocabulary=vocabulary, **GRAMS[kind])
    vectoriser.idf_ = idf
    return kind, vectoriser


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
