"""Dense search in Chroma and BM25 search over the same passages, in memory. `stored` keeps both on disk."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from promptclf.retrieval.embedding import Vectors, embedder
from promptclf.retrieval.lexicon import Lexicon, best, encode
from promptclf.retrieval.neighbours import Neighbours, local_chroma

Ranking = list[int]
"""Positions of passages, the best first."""

_FUSION_OFFSET = 10  # in reciprocal rank fusion: small, because only the first few passages are read


class PassageIndex:
    """Nothing is written to disk, and no other index sees these passages."""

    def __init__(self, passages: Sequence[str]) -> None:
        self._size = len(passages)
        self.vectors = embedder().embed(passages)
        self._neighbours = Neighbours(local_chroma(), "passages", create=True)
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


def fuse(rankings: Iterable[Ranking]) -> Ranking:
    """Reciprocal rank fusion."""
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, position in enumerate(ranking):
            scores[position] += 1 / (_FUSION_OFFSET + rank)
    return sorted(scores, key=lambda position: -scores[position])
