"""Dense search in Chroma and BM25 search over the same passages, in memory."""

import uuid
import weakref
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from promptclf.retrieval.embedding import embedder

Ranking = list[int]
"""Positions of passages, the best first."""

_FUSION_OFFSET = 10  # in reciprocal rank fusion: small, because only the first few passages are read


class PassageIndex:
    """Nothing is written to disk, and no other index sees these passages."""

    def __init__(self, passages: Sequence[str]) -> None:
        import bm25s
        import chromadb

        self._size = len(passages)
        self.vectors = embedder().embed(passages)
        # The explicit settings keep CHROMA_* variables from pointing the client at a server.
        settings = chromadb.Settings(anonymized_telemetry=False, chroma_api_impl="chromadb.api.rust.RustBindingsAPI")
        client = chromadb.EphemeralClient(settings)
        name = uuid.uuid4().hex  # ephemeral clients share one store
        self._collection = client.create_collection(
            name, embedding_function=None, configuration={"hnsw": {"space": "cosine", "ef_search": 400}}
        )
        weakref.finalize(self, client.delete_collection, name).atexit = False
        step = client.get_max_batch_size()
        for start in range(0, self._size, step):
            batch = self.vectors[start : start + step]
            self._collection.add([str(start + row) for row in range(len(batch))], batch)

        terms = stems(passages)
        self._bm25 = bm25s.BM25() if any(terms) else None
        if self._bm25:
            self._bm25.index(terms, show_progress=False)

    def dense(self, queries: Sequence[str], top: int) -> list[Ranking]:
        if not (queries and self._size):
            return [[] for _ in queries]
        found = self._collection.query(embedder().embed(queries), n_results=min(top, self._size), include=[])
        return [[int(position) for position in ids] for ids in found["ids"]]

    def lexical(self, queries: Sequence[str], top: int) -> list[Ranking]:
        rankings = []
        for terms in stems(queries):
            scores = self._bm25.get_scores(terms) if self._bm25 and terms else np.empty(0)
            rankings.append([int(i) for i in np.argsort(-scores, kind="stable")[:top] if scores[i] > 0])
        return rankings


def fuse(rankings: Iterable[Ranking]) -> Ranking:
    """Reciprocal rank fusion."""
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, position in enumerate(ranking):
            scores[position] += 1 / (_FUSION_OFFSET + rank)
    return sorted(scores, key=lambda position: -scores[position])


def stems(texts: Sequence[str]) -> list[list[str]]:
    """Each text's stemmed words, without stop words."""
    import bm25s
    import Stemmer

    stemmer = Stemmer.Stemmer("english")
    return list(
        bm25s.tokenize(list(texts), stopwords="en_plus", stemmer=stemmer, return_ids=False, show_progress=False)
    )
