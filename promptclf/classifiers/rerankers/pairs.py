"""A query and a passage as the CNN-BiLSTM reads them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from promptclf.classifiers.supervised.tokens import VOCABULARY, Windows
from promptclf.retrieval import stems
from promptclf.retrieval.lexicon import rarity, saturation

FLAGS = 3
_QUERY_WORDS = 48  # a longer query is stood for by its weightiest words. All its words still flag the passage's


@dataclass
class Pairs:
    """The training texts' statistics."""

    words: dict[str, tuple[int, int]]
    """A word's number, from 1, and how many texts have it."""
    texts: int
    length: float

    @classmethod
    def learn(cls, texts: Sequence[str]) -> Self:
        stemmed = stems(list(dict.fromkeys(texts)))
        counts = Counter(word for words in stemmed for word in sorted(set(words))).most_common(VOCABULARY)
        words = {word: (number, count) for number, (word, count) in enumerate(counts, 1) if count > 1}
        return cls(words, len(stemmed), max(sum(map(len, stemmed)) / len(stemmed), 1))

    def read(self, queries: Sequence[str], passages: Sequence[str]) -> list[Windows]:
        """One sequence a pair: the query's words, an empty line, and the passage's."""
        rows = []
        for query, passage in zip(stems(queries), stems(passages), strict=True):
            asked = self._lines(query, passage, is_query=True)
            asked = asked[np.sort(np.argsort(-asked[:, 1], kind="stable")[:_QUERY_WORDS])]
            gap = np.zeros((1, 2 + FLAGS), np.float32)
            rows.append([np.concatenate([asked, gap, self._lines(passage, query, is_query=False)])])
        return rows

    def _lines(self, words: list[str], others: list[str], is_query: bool) -> NDArray[np.float32]:
        """For each word: its number and weight; whether it is the query's; whether the other has it, and its pair."""
        counts, there, pairs_there = Counter(words), set(others), set(pairwise(others))
        lines = [
            (*self.words.get(word, (0, 1)), counts[word], is_query, word in there, (before, word) in pairs_there)
            for before, word in pairwise(["", *words])
        ]
        number, texts, count, *flags = np.array(lines, np.float32).reshape(-1, 3 + FLAGS).T
        weight = rarity(texts, self.texts) * saturation(count, 1.0 if is_query else len(words) / self.length)
        return np.column_stack([number, weight, *flags]).astype(np.float32)
