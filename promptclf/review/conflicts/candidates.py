"""Retrieves each norm's nearest others, so that only a few pairs are compared for each."""

from collections.abc import Sequence

from promptclf.documents.parts import overlapping
from promptclf.review.conflicts.norms import Norm
from promptclf.review.context import ReviewContext

NEIGHBOURS = 12  # by meaning, and as many by words


def candidates(context: ReviewContext, norms: Sequence[Norm]) -> list[tuple[Norm, Norm]]:
    """Each pair once, the earlier norm first. An attachment's passages are passed over."""
    if len(norms) < 2:
        return []
    own = [passage for passage in context.passages if passage.document is None]
    owners = {at: n for n, norm in enumerate(norms) for at in overlapping(own, norm.clause.start, norm.clause.end)}
    top = 1 + NEIGHBOURS * (1 + len(context.attachments))
    dense = zip(owners.values(), context.index.nearest(context.index.vectors[list(owners)], top), strict=True)
    lexical = enumerate(context.index.lexical([norm.text for norm in norms], top))
    pairs = {
        (min(n, owners[at]), max(n, owners[at]))
        for n, ranking in (*dense, *lexical)
        for at in ranking
        if owners.get(at, n) != n
    }
    return [(norms[first], norms[second]) for first, second in sorted(pairs)]
