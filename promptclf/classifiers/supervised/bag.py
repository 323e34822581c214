"""TF-IDF vectors of stemmed word n-grams and of character n-grams. Each input has its own vocabulary."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any, Self

import Stemmer
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.preprocessing import normalize

from promptclf.classifiers.supervised import mentions
from promptclf.classifiers.supervised.archive import Archive
from promptclf.task import Fields

MANY_ROWS = 500  # from here on, a term must be in two rows
PAIR_REACH, OPENING = 5, 25  # words
_FILLERS = ENGLISH_STOP_WORDS - {"not", "no", "we", "us", "our", "you", "your", "may", "will", "by", "any", "without"}


def _stems(text: str) -> list[str]:
    return list(Stemmer.Stemmer("english", 0).stemWords(re.findall(r"\w+", text) or [text]))


def _pairs(text: str) -> list[str]:
    """The telling words, and each with the few after it, so that "may terminate" matches "may at once terminate"."""
    stems = _stems(" ".join(word for word in text.lower().split() if word not in _FILLERS))
    return stems + [f"{stem} {later}" for i, stem in enumerate(stems) for later in stems[i + 1 : i + 1 + PAIR_REACH]]


def _opening(text: str) -> list[str]:
    return _stems(text)[:OPENING]


_KINDS: dict[str, dict[str, Any]] = {
    "words": {"tokenizer": _stems, "token_pattern": None, "ngram_range": (1, 2), "max_features": 30_000},
    "phrases": {"tokenizer": _stems, "token_pattern": None, "ngram_range": (1, 3), "max_features": 150_000},
    "characters": {"analyzer": "char_wb", "ngram_range": (3, 5), "max_features": 50_000},
    "stems": {"tokenizer": _stems, "token_pattern": None},
    "pairs": {"analyzer": _pairs, "max_features": 50_000},
    "opening": {"tokenizer": _opening, "token_pattern": None, "ngram_range": (1, 2), "max_features": 10_000},
}
# For an input that names something in the first. These count terms of the first input, with the names marked.
_MARKED_KINDS: dict[str, dict[str, Any]] = {
    "around": {"analyzer": mentions.around, "max_features": 50_000},
    "soon_after": {"analyzer": mentions.soon_after, "max_features": 50_000},
    "after": {"analyzer": mentions.after, "max_features": 50_000},
}


@dataclass(frozen=True)
class Bag:
    parts: list[tuple[int, str, TfidfVectorizer]]
    """An input's position, a kind of term, and what counts those."""
    names: dict[int, list[str]] = field(default_factory=dict)
    """The usual values of each input that names something in the first, by its position."""

    @classmethod
    def learn(cls, rows: Sequence[Fields], kinds: Sequence[str]) -> tuple[Self, sparse.csr_matrix]:
        """The bag, and these rows' vectors."""
        columns = list(zip(*rows, strict=True))
        learned = [(i, kind, *_learn(texts, kind)) for i, texts in enumerate(columns) for kind in kinds]
        names = {i: found for i in range(1, len(columns)) if (found := mentions.find_names(columns[0], columns[i]))}
        for i, texts in _marked(rows, names).items():
            for kind in _MARKED_KINDS:
                with suppress(ValueError):  # no word follows a name
                    learned.append((i, kind, *_learn(texts, kind)))
        return cls([part[:3] for part in learned], names), sparse.hstack([part[3] for part in learned], format="csr")

    @property
    def size(self) -> int:
        return sum(len(counter.idf_) for _, _, counter in self.parts)

    def vectors(self, rows: Sequence[Fields]) -> sparse.csr_matrix:
        marked = _marked(rows, self.names)
        blocks = [
            counter.transform(marked[i] if kind in _MARKED_KINDS else [row[i] for row in rows])
            for i, kind, counter in self.parts
        ]
        return sparse.hstack(blocks, format="csr")

    def as_new(self, vectors: sparse.csr_matrix) -> sparse.csr_matrix:
        """The vectors of the rows that it learned from, each as if the bag had learned from the others only.

        A new row's unknown terms are dropped. A held-out row's own would stay, and dilute those that count.
        """
        if vectors.shape[0] >= MANY_ROWS:  # no term is one row's own
            return vectors
        shared = vectors.multiply(vectors.getnnz(axis=0) > 1).tocsr()
        edges = accumulate((len(counter.idf_) for _, _, counter in self.parts), initial=0)
        return sparse.hstack([normalize(shared[:, start:end]) for start, end in pairwise(edges)], format="csr")

    def store(self, archive: Archive) -> None:
        archive.values["bag"] = [(i, kind, counter.get_feature_names_out()) for i, kind, counter in self.parts]
        archive.arrays |= {f"idf.{i}.{kind}": counter.idf_ for i, kind, counter in self.parts}
        if self.names:
            archive.values["names"] = list(self.names.items())

    @classmethod
    def restore(cls, archive: Archive) -> Self:
        parts = [(i, kind, _counter(kind, vocabulary=terms)) for i, kind, terms in archive.values["bag"]]
        for i, kind, counter in parts:
            counter.idf_ = archive.arrays[f"idf.{i}.{kind}"]
        return cls(parts, dict(archive.values.get("names", [])))


def _marked(rows: Sequence[Fields], names: dict[int, list[str]]) -> dict[int, list[str]]:
    return {i: [mentions.mark(row[0], row[i], known) for row in rows] for i, known in names.items()}


def _counter(kind: str, **settings: Any) -> TfidfVectorizer:
    return TfidfVectorizer(sublinear_tf=True, **(_KINDS | _MARKED_KINDS)[kind], **settings)


def _learn(texts: Sequence[str], kind: str) -> tuple[TfidfVectorizer, sparse.csr_matrix]:
    if len(texts) >= MANY_ROWS:
        with suppress(ValueError):  # no term is in two rows
            return (counter := _counter(kind, min_df=2)), counter.fit_transform(texts)
    return (counter := _counter(kind)), counter.fit_transform(texts)
