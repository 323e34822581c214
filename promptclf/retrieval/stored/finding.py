"""Scores an index's passages for a query. The weights were chosen on training queries: see docs/search.md."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from promptclf.retrieval.embedding import Vectors
from promptclf.retrieval.lexicon import Lexicon, Scores, Weighting, Words, best, encode
from promptclf.retrieval.ranking import Hit
from promptclf.retrieval.stored.catalogue import Catalogue
from promptclf.retrieval.stored.derived import Derived

Positions = NDArray[np.intp]

_CANDIDATES = 200  # from each of the lexicon and Chroma, at least
_EXACT = 2000  # candidates, from which comparing every vector is better than asking Chroma
_SHORT, _LONG = 10, 100  # words of a query, without stop words
_DOCUMENT = 0.8  # the share of a passage's lexical score that is its document's
_FEEDBACK = 10  # passages that the query's vector is moved towards


@dataclass(frozen=True)
class Recipe:
    """Each word of a short query was chosen, while most words of a long one are incidental, and blur its vector."""

    weighting: Weighting
    meaning: float
    """What the cosine counts for, beside a lexical score of at most 1."""
    feedback: float

    @classmethod
    def of(cls, words: int) -> Self:
        length = math.log(min(max(words, _SHORT), _LONG) / _SHORT) / math.log(_LONG / _SHORT)
        rarity, pairs, meaning, feedback = np.array([[0.5, 2], [0.3, 0.5], [2, 0.5], [1, 0]]) @ [1 - length, length]
        return cls(Weighting(pairs, rarity, b=0.6, damped=True), meaning, feedback)


class Finder:
    """One search. Without `derived` it works from the catalogue alone, which is slower."""

    def __init__(self, catalogue: Catalogue, derived: Derived | None, documents: bool, top: int) -> None:
        self._catalogue, self._derived, self._documents, self._top = catalogue, derived, documents, top
        self._lexicon = derived.lexicon if derived else Lexicon.of(catalogue.codes())

    def find(self, query: str, vector: Vectors | None, ranking: str) -> list[Hit]:
        if not len(self._lexicon.numbers):
            return []
        words, offset = encode(query), 0.0
        if vector is None:
            scores = self._plain(words) if ranking == "bm25" else self._lexical(words, Recipe.of(len(words)).weighting)
        else:
            scores, offset = self._with_meaning(words, vector, ranking == "fused")
        positions = self._leaders(scores, self._top)
        numbers = self._lexicon.numbers[positions].tolist()
        return self._catalogue.hits(numbers, (scores[positions] - offset).tolist(), self._documents)

    def _plain(self, words: Words) -> Scores:
        """A document's own score goes to its best passage."""
        lexicon = self._lexicon
        scores = lexicon.scores(words, lexicon.passages)
        if self._documents:
            peaks = np.maximum.reduceat(scores, lexicon.firsts[:-1])
            scores *= (lexicon.scores(words, lexicon.documents) / np.where(peaks, peaks, 1))[lexicon.owners]
        return scores

    def _lexical(self, words: Words, weighting: Weighting) -> Scores:
        """From 0 to 1. The mean is geometric, so a passage with none of the words gets nothing from its document."""
        lexicon = self._lexicon
        own, documents = (lexicon.scores(words, level, weighting) for level in (lexicon.passages, lexicon.documents))
        if len(some := np.flatnonzero(own)):
            context = (documents / documents.max()) ** _DOCUMENT
            own[some] = (own[some] / own.max()) ** (1 - _DOCUMENT) * context[lexicon.owners[some]]
        return own

    def _with_meaning(self, words: Words, vector: Vectors, fused: bool) -> tuple[Scores, float]:
        """The candidates' scores, and the offset that keeps them above zero."""
        recipe = Recipe.of(len(words)) if fused else Recipe(Weighting(), meaning=1, feedback=0)
        lexical = self._lexical(words, recipe.weighting) if fused else np.zeros(len(self._lexicon.numbers))

        def compare(towards: Vectors, positions: Positions) -> tuple[Scores, Vectors]:
            vectors = self._catalogue.vectors_of(self._lexicon.numbers[positions].tolist(), len(towards))
            return lexical[positions] + recipe.meaning * (vectors * towards).sum(axis=1), vectors

        if recipe.feedback:
            first, vectors = compare(vector, np.union1d(best(lexical, _CANDIDATES), self._nearest(vector, _CANDIDATES)))
            vector = _unit(
                vector + recipe.feedback * _unit(vectors[np.argsort(-first, kind="stable")[:_FEEDBACK]].sum(0))
            )
        depth, scores = max(_CANDIDATES, self._top), np.zeros(len(lexical))
        positions = np.union1d(self._leaders(lexical, depth), self._enough_nearest(vector, depth))
        scores[positions] = compare(vector, positions)[0] + 2 * recipe.meaning
        return scores, 2 * recipe.meaning

    def _leaders(self, scores: Scores, count: int) -> Positions:
        """The best passages, or the best passage of each of the best documents."""
        if not self._documents:
            return best(scores, count)
        firsts = self._lexicon.firsts
        leaders = best(np.maximum.reduceat(scores, firsts[:-1]), count)
        return np.array([firsts[d] + scores[firsts[d] : firsts[d + 1]].argmax() for d in leaders], np.intp)

    def _enough_nearest(self, vector: Vectors, depth: int) -> Positions:
        """The nearest passages may all be of a few documents."""
        while True:
            positions = self._nearest(vector, depth)
            found = len(np.unique(self._lexicon.owners[positions]))
            if not self._documents or found >= self._top or depth >= len(self._lexicon.numbers):
                return positions
            depth *= 4

    def _nearest(self, vector: Vectors, depth: int) -> Positions:
        catalogue = self._catalogue
        if self._derived and depth < _EXACT:
            nearest = self._derived.nearest(vector, depth)
        else:
            numbers = sorted(catalogue.vector_numbers())
            parts = (catalogue.vectors(numbers[i : i + _EXACT]) @ vector for i in range(0, len(numbers), _EXACT))
            nearest = [numbers[i] for i in np.argsort(-np.concatenate([[], *parts]), kind="stable")[:depth]]
        return self._lexicon.numbers.searchsorted(catalogue.passages_of(nearest, 2 * depth))


def _unit(vector: Vectors) -> Vectors:
    return np.asarray(vector / (np.linalg.norm(vector) or 1), np.float32)
