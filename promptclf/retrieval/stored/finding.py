"""Scores an index's passages for a query."""

import re

import numpy as np
from numpy.typing import NDArray

from promptclf.retrieval.embedding import Vectors
from promptclf.retrieval.lexicon import Lexicon, Scores, Weighting, Words, best, encode
from promptclf.retrieval.ranking import Hit
from promptclf.retrieval.stored.catalogue import Catalogue
from promptclf.retrieval.stored.derived import Derived
from promptclf.retrieval.stored.recipe import SHORT, meaning_and_feedback, weighting_for
from promptclf.retrieval.stored.trust import may_connect

Positions = NDArray[np.intp]

_CANDIDATES = 200  # from each of the lexicon and Chroma, at least
_EXACT = 2000  # candidates, from which comparing every vector is better than asking Chroma
_DOCUMENT = 0.75  # the most of a passage's lexical score that is its document's
_PASSAGES_A_WORD = 0.4  # a document of more passages for each word of the query has less of that share
_FEEDBACK, _TEMPERATURE = 10, 0.15
_QUOTED = re.compile('["“]([^"“”]+)["”]')
_CLAUSE = re.compile(r"(?i)\bclauses?\b(?! \d)")  # as in "audit clause", which need not hold that word


class Finder:
    """One search. Without `derived` it works from the catalogue alone, which is slower."""

    def __init__(self, catalogue: Catalogue, derived: Derived | None, documents: bool, top: int) -> None:
        self._catalogue, self._derived, self._documents, self._top = catalogue, derived, documents, top
        self._lexicon = derived.lexicon if derived else Lexicon.of(catalogue.codes())

    def find(self, query: str, vector: Vectors | None, ranking: str) -> list[Hit]:
        if not len(self._lexicon.numbers):
            return []
        words = encode(query)
        if vector is None:
            scores, offset = self._plain(words) if ranking == "bm25" else self._lexical(query, words), 0.0
        elif ranking == "fused":
            scores, offset = self._with_meaning(vector, self._lexical(query, words), *meaning_and_feedback(words))
        else:
            scores, offset = self._with_meaning(vector, np.zeros(len(self._lexicon.numbers)), 1, 0)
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

    def _lexical(self, query: str, words: Words) -> Scores:
        """In a short query, the phrases in quotation marks count as much again."""
        if len(words) > SHORT:
            return self._in_context(words)
        lexicon, quoted = self._lexicon, " ".join(_QUOTED.findall(query))
        scores = self._in_context(subject if len(subject := encode(_CLAUSE.sub("", query))) else words)
        if quoted:
            phrases = lexicon.scores(encode(quoted), lexicon.passages, Weighting(pairs=1, idioms=1))
            scores += phrases / (phrases.max() or 1)
        return scores

    def _in_context(self, words: Words) -> Scores:
        """From 0 to 1. The mean is geometric, so a passage with none of the words gets nothing from its document."""
        lexicon, weighting = self._lexicon, weighting_for(words, self._lexicon)
        own, documents = (lexicon.scores(words, level, weighting) for level in (lexicon.passages, lexicon.documents))
        if len(some := np.flatnonzero(own)):
            shares = _DOCUMENT * np.minimum(_PASSAGES_A_WORD * max(len(words), SHORT) / np.diff(lexicon.firsts), 1)
            context, owners = (documents / documents.max()) ** shares, lexicon.owners[some]
            own[some] = (own[some] / own.max()) ** (1 - shares[owners]) * context[owners]
        return own

    def _with_meaning(self, vector: Vectors, lexical: Scores, meaning: float, feedback: float) -> tuple[Scores, float]:
        """The candidates' scores, and the offset that keeps them above zero."""
        vector = self._fed_back(vector, lexical, meaning, feedback) if feedback else vector
        depth, scores, offset = max(_CANDIDATES, self._top), np.zeros(len(lexical)), 2 * meaning
        positions = np.union1d(self._leaders(lexical, depth), self._enough_nearest(vector, depth))
        cosines = (self._vectors(positions, len(vector)) * vector).sum(axis=1)  # equal rows give equal sums
        scores[positions] = lexical[positions] + meaning * cosines + offset
        return scores, offset

    def _fed_back(self, query: Vectors, lexical: Scores, meaning: float, feedback: float) -> Vectors:
        """Moves the query towards the best passages, which are in the corpus's own language.

        They are weighted by score: where one stands out, as for a rare name, the others must not pull the query away.
        """
        positions = np.union1d(best(lexical, _CANDIDATES), self._nearest(query, _CANDIDATES))
        vectors, moved = self._vectors(positions, len(query)), query
        for weight in (meaning / 3, meaning):  # a bare query's cosines say less
            scores = lexical[positions] + weight * (vectors @ moved)
            top = np.argsort(-scores, kind="stable")[:_FEEDBACK]
            moved = _unit(query + feedback * _unit(np.exp(scores[top] / _TEMPERATURE) @ vectors[top]))
        return moved

    def _vectors(self, positions: Positions, dimensions: int) -> Vectors:
        return self._catalogue.vectors_of(self._lexicon.numbers[positions].tolist(), dimensions)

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
        if self._derived and depth < _EXACT and may_connect(self._derived.state):
            nearest = self._derived.nearest(vector, depth)
        else:
            numbers = sorted(catalogue.vector_numbers())
            parts = (catalogue.vectors(numbers[i : i + _EXACT]) @ vector for i in range(0, len(numbers), _EXACT))
            nearest = [numbers[i] for i in np.argsort(-np.concatenate([[], *parts]), kind="stable")[:depth]]
        return self._lexicon.numbers.searchsorted(catalogue.passages_of(nearest, 2 * depth))


def _unit(vector: NDArray[np.floating]) -> Vectors:
    return np.asarray(vector / (np.linalg.norm(vector) or 1), np.float32)
