"""A search's results, and how a reranker changes their order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from promptclf.errors import ModelError, SettingError

RANKINGS = ("auto", "bm25", "lexical", "dense", "fused")
DEPTH = 20  # results that a reranker reads
MAX_RERANKED_QUERY = 20_000  # characters: a reranker reads the query again for each result

Reranker = Callable[[str, Sequence[str]], Sequence[float]]
"""Scores each passage for a query. Higher is better."""


@dataclass(frozen=True)
class Hit:
    """`start` and `end` are offsets in the text that `read_contract` gives, or in a table's cell."""

    document: str
    """The file's stem, or the name of a table's row."""
    score: float
    start: int
    end: int
    text: str
    path: Path
    section: str | None
    page: int | None
    row: int | None
    passage: str = field(repr=False)
    """The words that were searched. For a whole document, they and the section and page are its best passage's."""


def check_ranking(name: str) -> str:
    if name.lower() not in RANKINGS:
        raise SettingError(f"There is no ranking {name!r}. Name {', '.join(RANKINGS)}.")
    return name.lower()


def rerank(query: str, hits: Sequence[Hit], reranker: Reranker, depth: int = DEPTH) -> list[Hit]:
    """The first `depth` hits take the reranker's order. Each place keeps its score, so scores still fall."""
    if len(query) > MAX_RERANKED_QUERY:
        raise SettingError(f"A reranker takes a query of up to {MAX_RERANKED_QUERY:,} characters.")
    if not (first := hits[:depth]):
        return []
    judged = np.array(reranker(query, [hit.passage for hit in first]), float)
    if judged.shape != (len(first),) or not np.isfinite(judged).all():
        raise ModelError("A reranker must give one finite number for each passage.")
    order = np.argsort(-judged, kind="stable")
    return [*(replace(first[i], score=place.score) for i, place in zip(order, first, strict=True)), *hits[depth:]]
