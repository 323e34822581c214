"""Dense search in Chroma and BM25 search over the same passages, in memory. `stored` keeps both on disk."""

import uuid
import weakref
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from promptclf.retrieval.embedding import Vectors, embedder
from promptclf.retrieval.lexicon import Lexicon, best, encode, stems
from promptclf.retrieval.neighbours import Neighbours, local_chroma

if TYPE_CHECKING:
    from chromadb.api import ServerAPI

__all__ = ["PassageIndex", "Ranking", "fuse", "stems"]

Ranking = list[int]
"""Positions of passages, the best first."""

_FUSION_OFFSET = 10  # in reciprocal rank fusion: small, because only the first few passages are read


class PassageIndex:
    """Nothing is written to disk, and no other index sees these passages."""

    def __init__(self, passages: Sequence[str]) -> None:
        self._size = len(passages)
        self.vectors = embedder().embed(passages)
        chroma, name = _chroma(), uuid.uuid4().hex
        self._neighbours = Neighbours(chroma, name, create=True)
        weakref.finalize(self, chroma.delete_collection, name).atexit = False
        self._neighbours.add(range(self._size), self.vectors)
        self._lexicon = Lexicon.of((position, 0, encode(text)) for position, text in enumerate(passages))

    def dense(self, queries: Sequence[str], top: int) -> list[Ranking]:
        return self.nearest(embedder().embed(queries), top)

    def nearest(self, vectors: Vectors, top: int) -> list[Ranking]:
        if not (len(vectors) and self._size):
            return [[] for _ in vectors]
        return self._neighbours.nearest(vectors, min(top, self._size))

    def lexical(self, queries: Sequence[str], top: int) -> list[Ranking]:
        return [best(self._lexicon.scores(encode(query), self._lexicon.passages), top).tolist() for query in queries]


@cache
def _chroma() -> ServerAPI:
    return local_chroma()


def fuse(rankings: Iterable[Ranking]) -> Ranking:
    """Reciprocal rank fusion."""
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, position in enumerate(ranking):
            scores[position] += 1 / (_FUSION_OFFSET + rank)
    return sorted(scores, key=lambda position: -scores[position])
