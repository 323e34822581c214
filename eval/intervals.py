"""Bootstrap intervals, clustered by contract, for a measure that the package's metrics lack."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from promptclf.evaluation.statistics import resamples


def with_interval(measure: Callable[[NDArray[np.intp]], float], contracts: Sequence[str], digits: int = 2) -> str:
    """`measure` takes row numbers. Gives its value on all rows, and its 95% interval."""
    rows, (names, owners) = np.arange(len(contracts)), np.unique(contracts, return_inverse=True)
    draws = [measure(rows.repeat(drawn[owners].astype(int))) for block in resamples(len(names)) for drawn in block]
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return f"{measure(rows):.{digits}f} ({low:.{digits}f}{' to ' if low < 0 else '-'}{high:.{digits}f})"
