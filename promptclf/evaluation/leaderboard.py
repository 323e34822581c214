"""What any comparison of systems has: their standings, and a test of each pair."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from promptclf.evaluation.results import Kind
from promptclf.evaluation.statistics import Estimate, holm


@dataclass(frozen=True)
class Cost:
    """A price is NaN where the model's is not known."""

    seconds: float
    tokens: float
    price: float


@dataclass(frozen=True)
class Standing:
    """A system's line on the leaderboard. Figures are means over its runs. In a search, a row is a query."""

    system: str
    kind: Kind
    rows: int
    contracts: int
    labels: int
    failed: int
    """Rows, over all its runs."""
    estimates: dict[str, Estimate]
    runs: list[tuple[str, float]]
    """Each variant, with its score on the first metric."""
    per_row: Cost
    setup: Cost
    """Of one fit, or one measurement of label bias."""


@dataclass(frozen=True)
class Pair:
    """The first system less the second, on the rows that both saw."""

    first: str
    second: str
    rows: int
    difference: Estimate
    p: float
    corrected_p: float


class Leaderboard(ABC):
    units = "rows"
    resampled = "contract"

    def __init__(self, dataset: str, rows: int, metric: str, sign: int = 1) -> None:
        """`sign` is -1 if less of the metric is better."""
        self._dataset, self._rows, self.metric, self._sign = dataset, rows, metric, sign

    @abstractmethod
    def _standings(self) -> list[Standing]: ...

    @abstractmethod
    def _paired(self, first: str, second: str) -> tuple[int, Estimate, float]:
        """How many rows both saw, the difference on them, and its p."""

    def __repr__(self) -> str:
        scores = ", ".join(f"{self.titled(s)} {s.estimates[self.metric].value:.3f}" for s in self.standings)
        return f"<Comparison of {self.metric} on {self._dataset}: {scores}>"

    def __getitem__(self, system: str) -> Standing:
        return {standing.system: standing for standing in self.standings}[system]

    @cached_property
    def standings(self) -> list[Standing]:
        """Those that were tested on the most rows first, and among those on the same rows the best first."""
        return sorted(
            self._standings(),
            key=lambda s: (-s.rows, np.nan_to_num(-self._sign * s.estimates[self.metric].value, nan=np.inf)),
        )

    @cached_property
    def pairs(self) -> list[Pair]:
        """Every pair of systems on the first metric, with Holm's correction over all of them."""
        names = list(combinations([standing.system for standing in self.standings], 2))
        tests = [self._paired(*pair) for pair in names]
        columns = zip(names, tests, holm([p for _, _, p in tests]), strict=True)
        return [Pair(first, second, *test, corrected) for (first, second), test, corrected in columns]

    def titled(self, standing: Standing) -> str:
        """Its name, with the size of its sample if it saw only one."""
        return standing.system + f" ({standing.rows:,} {self.units})" * (standing.rows < self._rows)
