"""BM25 over words and pairs of words, for passages and for the documents that they make up."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Any, Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from promptclf.files import open_private

Words = NDArray[np.uint32]
"""A text's stems, as checksums. That of a stop word is odd."""
Scores = NDArray[np.float64]
Rows = NDArray[np.int32]
Terms = NDArray[np.uint64]
"""A word's checksum in the upper half and, for a pair, the next word's in the lower."""

_WORD = re.compile(r"\b\w\w+\b")
_K1, _B = 1.5, 0.75
_STOP_WORD = 1 << 32 | 1  # in either half of a term
_SORTED = 5_000_000  # words at a time, which bounds the memory that sorting takes


def stems(texts: Sequence[str]) -> list[list[str]]:
    """Each text's stemmed words, without stop words."""
    return [[stem for stem, code in _words(text) if not code & 1] for text in texts]


def encode(text: str) -> Words:
    return np.array([code for _, code in _words(text)], "<u4")


def _words(text: str) -> Iterator[tuple[str, int]]:
    return map(_stemmed, _WORD.findall(normalize("NFC", text.lower())))


@lru_cache(maxsize=200_000)
def _stemmed(word: str) -> tuple[str, int]:
    import Stemmer
    from bm25s.stopwords import STOPWORDS_EN_PLUS

    word = normalize("NFKC", word)  # a PDF's ligatures. On a whole text, this would join "™" to its word
    stem = Stemmer.Stemmer("english").stemWord(word)  # one of its own, since threads may not share one
    return stem, zlib.crc32(stem.encode()) & ~1 | (word in STOPWORDS_EN_PLUS)


def rarity(holders: Any, texts: int) -> Any:
    """BM25's inverse document frequency."""
    return np.log1p((texts - holders + 0.5) / (holders + 0.5))


def saturation(count: Any, relative_length: Any, k1: float = _K1, b: float = _B) -> Any:
    """BM25's term frequency, from 0 to 1."""
    return count / (count + k1 * (1 - b + b * relative_length))


def best(scores: Scores, top: int) -> NDArray[np.intp]:
    """The positions of the highest scores above zero. Of equals, the earlier comes first."""
    floor = np.partition(scores, -top)[-top] if 0 < top < len(scores) else 0
    positions = np.flatnonzero((scores >= floor) & (scores > 0))
    return positions[np.argsort(-scores[positions], kind="stable")[:top]]


@dataclass(frozen=True)
class Weighting:
    """The defaults are plain BM25."""

    pairs: float = 0.0
    """What two words count for, beside one, if only stop words are between them."""
    idioms: float = 0.0
    """The same for two neighbours of which either is a stop word, as in "at will"."""
    rarity: float = 1.0
    """The power of the inverse document frequency."""
    k1: float = _K1
    b: float = _B
    damped: bool = False
    """A word that the query repeats counts by the logarithm."""


@dataclass(frozen=True)
class Postings:
    """Term i is in the texts `rows[starts[i]:starts[i + 1]]`, as many times as `counts` says there."""

    starts: NDArray[np.int64]
    rows: Rows
    counts: NDArray[np.uint16]
    lengths: NDArray[np.float32]
    """Of each text, over the mean."""

    @classmethod
    def of(cls, holding: NDArray[Any], rows: Rows, counts: NDArray[np.uint16], sizes: NDArray[Any]) -> Self:
        """`holding` says how many texts have each term, and `sizes` how many words each text has."""
        lengths = (sizes * len(sizes) / max(int(sizes.sum()), 1)).astype(np.float32)
        return cls(np.r_[0, np.cumsum(holding)], rows, counts, lengths)

    def scores(self, terms: NDArray[np.intp], weights: Scores, weighting: Weighting) -> Scores:
        scores, firsts, ends = np.zeros(len(self.lengths)), self.starts[terms], self.starts[terms + 1]
        weights = weights * rarity(ends - firsts, len(scores)) ** weighting.rarity
        for first, end, weight in zip(firsts.tolist(), ends.tolist(), weights.tolist(), strict=True):
            rows = self.rows[first:end].astype(np.intp)
            scores[rows] += weight * saturation(self.counts[first:end], self.lengths[rows], weighting.k1, weighting.b)
        return scores


@dataclass(frozen=True)
class Lexicon:
    terms: Terms
    numbers: NDArray[np.int64]
    """Of the passages, rising."""
    owners: Rows
    """The position of each passage's document."""
    firsts: NDArray[np.intp]
    """The position of each document's first passage, and then the number of passages."""
    passages: Postings
    documents: Postings

    @classmethod
    def of(cls, passages: Iterable[tuple[int, int, Words]]) -> Self:
        """From each passage's number, its document's and its words. A document's passages must come together."""
        given = list(passages)
        table = [(number, document, len(w), len(w) - np.count_nonzero(w & 1)) for number, document, w in given]
        numbers, documents, spans, sizes = np.array(table, np.int64).reshape(-1, 4).T
        owners = (np.cumsum(_changes(documents)) - 1).astype(np.int32)
        words, rows = np.concatenate([np.empty(0, "<u4"), *(w for _, _, w in given)]), np.arange(len(given), dtype="i4")
        terms, parts = [], []
        for found, holders in _sorted_uses(words, np.repeat(rows, spans)):
            new = _changes(found)
            terms.append(found[new])
            parts.append((_counted(new, holders), _counted(new, owners[holders])))
        levels = []
        for level, lengths in zip(zip(*parts, strict=True), (sizes, np.bincount(owners, sizes)), strict=True):
            holding, texts, counts = map(np.concatenate, zip(*level, strict=True))
            levels.append(Postings.of(holding, texts, counts, lengths))
        return cls(np.concatenate(terms), numbers, owners, _firsts(owners), *levels)

    def changed(self, kept: NDArray[np.bool_], added: Self) -> Self:
        """The `kept` passages, and then the `added` ones, with no sorting. A document stays or goes as a whole."""
        kept_documents = kept[self.firsts[:-1]]
        owners = np.r_[_renumbered(kept_documents)[self.owners[kept]], added.owners + int(kept_documents.sum())]
        sizes = np.r_[self._sizes()[kept], added._sizes()]
        before, after = (self.terms.searchsorted(added.terms, side) for side in ("left", "right"))
        terms = np.insert(self.terms, before[before == after], added.terms[before == after])
        passages = _merged(self.passages, kept, added.passages, before, after)
        documents = _merged(self.documents, kept_documents, added.documents, before, after)
        used = passages[0] > 0
        levels = [
            Postings.of(holding[used], rows, counts, lengths)
            for (holding, rows, counts), lengths in ((passages, sizes), (documents, np.bincount(owners, sizes)))
        ]
        return type(self)(terms[used], np.r_[self.numbers[kept], added.numbers], owners, _firsts(owners), *levels)

    def _sizes(self) -> NDArray[np.int64]:
        """Each passage's words, but for stop words."""
        single = np.repeat(self.terms << 32 == 0, np.diff(self.passages.starts))
        mean = self.passages.counts.sum(dtype=np.int64, where=single) / max(len(self.numbers), 1)
        return np.asarray(np.rint(self.passages.lengths * mean), np.int64)

    def scores(self, query: Words, level: Postings, weighting: Weighting = Weighting()) -> Scores:
        """For each of `passages` or of `documents`."""
        kinds = _uses(query, np.zeros(len(query), np.int32))
        terms, counts = np.unique(
            np.concatenate([_terms(first, second) for first, second, _ in kinds]), return_counts=True
        )
        worth = np.select([terms & _STOP_WORD > 0, terms << 32 > 0], [weighting.idioms, weighting.pairs], 1.0)
        weights = worth * (1 + np.log(counts) if weighting.damped else counts)
        places = self.terms.searchsorted(terms)
        known = (self.terms.searchsorted(terms, "right") > places) & (worth > 0)
        return level.scores(places[known], weights[known], weighting)

    def save(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        levels = {f"{level}.{name}": array for level in _LEVELS for name, array in vars(getattr(self, level)).items()}
        for name, array in ({name: getattr(self, name) for name in _ARRAYS} | levels).items():
            with open_private(folder / f"{name}.npy") as file:
                np.save(file, array)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The files are mapped, so opening takes no longer for a larger index. Windows could not replace them then."""

        def mapped(name: str) -> Any:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode=None if os.name == "nt" else "r"))

        parts = {name: mapped(name) for name in _ARRAYS}
        for level in _LEVELS:
            parts[level] = Postings(*(mapped(f"{level}.{f.name}") for f in fields(Postings)))
        return cls(**parts)


_ARRAYS, _LEVELS = ("terms", "numbers", "owners", "firsts"), ("passages", "documents")


def _uses(words: Words, rows: Rows) -> list[tuple[Words, Words, Rows]]:
    """The first word, second word and passage of each single word, each pair, and each idiom."""
    stop = (words & 1).astype(bool)
    kept, kept_rows = words[~stop], rows[~stop]
    pair, idiom = kept_rows[1:] == kept_rows[:-1], (rows[1:] == rows[:-1]) & (stop[1:] | stop[:-1])
    return [
        (kept, np.zeros_like(kept), kept_rows),
        (kept[:-1][pair], kept[1:][pair], kept_rows[1:][pair]),
        (words[:-1][idiom], words[1:][idiom], rows[1:][idiom]),
    ]


def _terms(first: Words, second: Words) -> Terms:
    return first.astype(np.uint64) << 32 | second


def _sorted_uses(words: Words, rows: Rows) -> Iterator[tuple[Terms, Rows]]:
    """Each use of a term with its passage, in order of both, a range of terms at a time."""
    kinds, step = _uses(words, rows), 2**32 // (len(words) // _SORTED + 1) + 1
    for low in range(0, 2**32, step):
        chosen = [np.flatnonzero((first >= low) & (first <= min(low + step, 2**32) - 1)) for first, _, _ in kinds]
        parts = [[array[places] for array in kind] for kind, places in zip(kinds, chosen, strict=True)]
        first, second, holders = map(np.concatenate, zip(*parts, strict=True))
        order = (terms := _terms(first, second)).argsort(kind="stable")
        yield terms[order], holders[order]


def _counted(new_term: NDArray[np.bool_], holders: Rows) -> tuple[NDArray[Any], ...]:
    """How many texts hold each term, those texts, and how often each does."""
    firsts = np.flatnonzero(new_term | _changes(holders))
    counts = np.diff(firsts, append=len(holders)).clip(max=2**16 - 1).astype(np.uint16)
    return np.diff(np.flatnonzero(new_term[firsts]), append=len(firsts)), holders[firsts], counts


def _merged(
    old: Postings, kept: NDArray[np.bool_], new: Postings, before: NDArray[np.intp], after: NDArray[np.intp]
) -> tuple[NDArray[Any], ...]:
    """As from `_counted`. Each new term sorts between `before` and `after` among the old: these differ if it is one."""
    holding, rows, counts = np.diff(old.starts), old.rows, old.counts
    if not kept.all():
        stays = kept[rows]
        holding -= np.bincount(old.starts.searchsorted(np.flatnonzero(~stays), "right") - 1, minlength=len(holding))
        rows, counts = _renumbered(kept)[rows[stays]], counts[stays]
    more, known = np.diff(new.starts), before < after
    places = np.repeat(np.r_[0, np.cumsum(holding)][after], more)
    holding[before[known]] += more[known]
    holding = np.insert(holding, before[~known], more[~known])
    return holding, np.insert(rows, places, new.rows + int(kept.sum())), np.insert(counts, places, new.counts)


def _renumbered(kept: NDArray[np.bool_]) -> Rows:
    return np.cumsum(kept, dtype=np.int32) - 1


def _firsts(owners: Rows) -> NDArray[np.intp]:
    return np.flatnonzero(np.r_[_changes(owners), True])


def _changes(values: NDArray[Any]) -> NDArray[np.bool_]:
    return np.r_[True, values[1:] != values[:-1]][: len(values)]
