"""Retrieves each norm's nearest others by their words, so that only a few pairs are compared for each."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from scipy import sparse

from promptclf.retrieval.lexicon import best
from promptclf.review.conflicts.norms import Norm

NEIGHBOURS = 24
_RUN = 500  # a word that more norms have links only those in one run of so many, which keeps the work linear
_ROWS = 200  # norms at a time


def candidates(norms: Sequence[Norm]) -> list[tuple[Norm, Norm]]:
    """Each pair once, the earlier norm first."""
    if len(norms) < 2:
        return []
    vectors, pairs = _vectors(norms), set[tuple[int, int]]()
    holders = vectors.T.tocsr()
    for first in range(0, len(norms), _ROWS):
        cosines = (vectors[first : first + _ROWS] @ holders).sorted_indices()
        for n, (start, end) in enumerate(pairwise(cosines.indptr), first):
            nearest = cosines.indices[start + best(cosines.data[start:end], 1 + NEIGHBOURS)].tolist()
            pairs.update((min(n, other), max(n, other)) for other in nearest if other != n)
    return [(norms[first], norms[second]) for first, second in sorted(pairs)]


def _vectors(norms: Sequence[Norm]) -> sparse.csr_array:
    """The product of two rows is the similarity that the scorer sees."""
    seen, columns, cells = Counter[str](), dict[tuple[str, int], int](), []
    for row, norm in enumerate(norms):
        for stem in sorted(norm.words):
            column = columns.setdefault((stem, seen[stem] // _RUN), len(columns))
            cells.append((math.sqrt(norm.vocabulary.rarity[stem] / norm.weight), row, column))
        seen.update(norm.words)
    values, *places = zip(*cells, strict=True)
    return sparse.csr_array((values, tuple(places)), (len(norms), len(columns)))
