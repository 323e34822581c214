"""Embeddings, search over passages, and a reader that finds an answer in one."""

from promptclf.retrieval.embedding import Vectors, embedder
from promptclf.retrieval.index import PassageIndex, fuse
from promptclf.retrieval.lexicon import stems
from promptclf.retrieval.reader import Reading, reader

__all__ = ["PassageIndex", "Reading", "Vectors", "embedder", "fuse", "reader", "stems"]
