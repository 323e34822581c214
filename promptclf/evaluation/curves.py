"""Where on a learning curve training overtakes prompting."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from promptclf.evaluation.statistics import FEW_ROWS, Estimate


@dataclass(frozen=True)
class Point:
    labels: int
    estimate: Estimate


@dataclass(frozen=True)
class Crossing:
    system: str
    rival: str
    labels: int | None
    """From this many labels the system stays ahead. None if it is behind at its largest size."""
    clearly: int | None
    """The size from which the interval of its lead stays above zero."""
    sizes: list[int]
    rival_labels: int
    rows: int
    """How many both were tested on."""

    def __str__(self) -> str:
        rival = f"{self.rival} (given {f'{self.rival_labels:,}' if self.rival_labels else 'no'} labels)"
        rows = f"on {self.rows:,} test rows" + ", which are too few to rely on" * (self.rows < FEW_ROWS)
        if self.labels is None:
            return f"{self.system} has not overtaken {rival} with {self.sizes[-1]:,} labels, {rows}."
        when = (
            f"{self.labels:,} labels, the fewest tried"
            if self.labels == self.sizes[0]
            else f"about {self.labels:,} labels"
        )
        sure = f"clear from {self.clearly:,}" if self.clearly else "within the noise at the largest size"
        return f"{self.system} is ahead of {rival} from {when}, {rows}. Its lead is {sure}."


def crossing(system: str, rival: str, leads: Sequence[Point], rival_labels: int, rows: int) -> Crossing:
    """`leads` are the system's scores less the rival's, by rising size. Between two sizes the scale is logarithmic."""
    sizes, values = [point.labels for point in leads], [point.estimate.value for point in leads]
    ahead, clear = _stays_positive(values), _stays_positive([point.estimate.low for point in leads])
    labels = None if ahead is None else sizes[ahead]
    if ahead and not np.isnan(values[ahead - 1]):
        around = slice(ahead - 1, ahead + 1)
        between = np.exp(np.interp(0, values[around], np.log(np.maximum(sizes[around], 1))))
        labels = int(np.clip(float(f"{between:.2g}"), sizes[ahead - 1], sizes[ahead]))
    return Crossing(system, rival, labels, None if clear is None else sizes[clear], sizes, rival_labels, rows)


def _stays_positive(values: Sequence[float]) -> int | None:
    return next((first for first in range(len(values)) if all(value > 0 for value in values[first:])), None)
