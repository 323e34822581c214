"""Bootstrap intervals, clustered by contract."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

DRAWS = 1000


def with_interval(measure: Callable[[NDArray[np.intp]], float], contracts: Sequence[str]) -> str:
    """`measure` takes row numbers. Gives its value on all rows, and its 95% interval."""
    groups = [np.flatnonzero(np.array(contracts) == contract) for contract in sorted(set(contracts))]
    picks = np.random.default_rng(0).integers(len(groups), size=(DRAWS, len(groups)))
    low, high = np.nanpercentile([measure(np.concatenate([groups[i] for i in pick])) for pick in picks], [2.5, 97.5])
    return f"{measure(np.arange(len(contracts))):.2f} ({low:.2f}-{high:.2f})"
