"""Finds the passages of the contract itself that bear most on each statement."""

from collections.abc import Sequence

from promptclf.retrieval import fuse
from promptclf.review.context import ReviewContext

DEPTH = 20  # of each ranking that is fused


def search(context: ReviewContext, statements: Sequence[str]) -> list[list[int]]:
    """Positions in `context.passages`, the best first. Those of attachments, which come last there, are left out."""
    own = sum(passage.document is None for passage in context.passages)
    if not (own and statements):
        return [[] for _ in statements]
    top = DEPTH + len(context.passages) - own
    pairs = zip(context.index.dense(statements, top), context.index.lexical(statements, top), strict=True)
    return [fuse([position for position in ranking if position < own][:DEPTH] for ranking in pair) for pair in pairs]
