"""The words and word pairs of a contract's pieces, as the trained heads read them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import Stemmer
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from promptclf.review.checklist.pieces import Piece
from promptclf.review.lead_ins import abridged
from promptclf.review.weights import Array

_USUAL_NORM = 30


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(Stemmer.Stemmer("english").stemWord(word))


def grams(text: str) -> list[str]:
    """Small words stay, since "not" and "only" decide the answer."""
    words = [_stem(word) for word in re.findall(r"[a-z]+", text.lower())]
    return words + [f"{one} {other}" for one, other in pairwise(words)]


@dataclass(frozen=True)
class Bags:
    """A row for each piece."""

    present: sparse.csr_matrix
    own: sparse.csr_matrix
    led: sparse.csr_matrix
    """With the words of its lead-ins."""
    heading: sparse.csr_matrix


class Vocabulary:
    def __init__(self, terms: Sequence[str], idf: Array) -> None:
        self._counter = CountVectorizer(analyzer=grams, binary=True, vocabulary=terms, dtype=float)
        self._idf = sparse.diags(idf)

    def bags(self, pieces: Sequence[Piece]) -> Bags:
        present = self._counter.transform([piece.text for piece in pieces])
        links = [(row, column) for row, piece in enumerate(pieces) for column in piece.leads]
        linked = sparse.csr_matrix((np.ones(len(links)), np.array(links, int).reshape(-1, 2).T), (len(pieces),) * 2)
        leads = {column for _, column in links}
        led = present + linked @ self._counter.transform(abridged(p.text) * (n in leads) for n, p in enumerate(pieces))
        headings = self._counter.transform([piece.heading for piece in pieces])
        return Bags(present, *(self._weigh(x.sign(), 0.5) for x in (present, led, headings)))

    def pooled(self, bags: Bags, logits: Array) -> sparse.csr_matrix:
        """For each point, a column of `logits`, one bag of the pieces that score near its best."""
        chances = 1 / (1 + np.exp(-logits.T))
        shares = chances / chances.max(axis=1, keepdims=True)
        return self._weigh((sparse.csr_matrix(shares * (shares > 0.15)) @ bags.present).minimum(1), 1)

    def _weigh(self, x: sparse.csr_matrix, power: float) -> sparse.csr_matrix:
        """A power under 1 evens lengths out only in part: a long sentence often makes several points."""
        x = x @ self._idf
        norms = np.sqrt(x.multiply(x).sum(axis=1)).A1 + 1e-9
        return sparse.diags(1 / (norms**power * _USUAL_NORM ** (1 - power))) @ x
