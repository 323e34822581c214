"""Intervals and paired tests, from a bootstrap that resamples whole contracts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from promptclf.evaluation.metrics import measure, score
from promptclf.evaluation.outcomes import Array, Outcomes

DRAWS = 1000
ALPHA = 0.05
FEW_ROWS = 50  # below which an accuracy is known to no better than about 0.14 either way
_ROUNDING = 1e-9
_CELLS = 4_000_000  # of resamples held at once


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Bootstrap:
    value: float
    draws: Array
    contracts: int

    @classmethod
    def of(cls, metric: str, runs: Sequence[Outcomes], seed: int = 0) -> Bootstrap:
        """Of the mean over runs on the same rows. The same rows and seed give the same resamples, so draws pair up."""
        contracts = int(runs[0].contracts.max()) + 1
        draws = [np.mean([measure(metric, run, some) for run in runs], axis=0) for some in resamples(contracts, seed)]
        return cls(float(np.mean([score(metric, run) for run in runs])), np.concatenate(draws), contracts)

    def estimate(self) -> Estimate:
        """The percentile interval, widened as a t interval is, since with few contracts it is too narrow.

        There is none if every resample agrees: twelve right answers out of twelve do not prove a score of 1.
        """
        draws = self.draws[~np.isnan(self.draws)]
        if self.contracts < 2 or len(draws) < 2 or np.ptp(draws) < _ROUNDING:
            return Estimate(self.value, np.nan, np.nan)
        tail = stats.norm.sf(self._widening * self._critical)
        return Estimate(self.value, *np.quantile(draws, [tail, 1 - tail]).tolist())

    def against(self, other: Bootstrap) -> tuple[Estimate, float]:
        """The difference and its two-sided p: a t test on the bootstrap's error, with a degree for each contract."""
        difference, draws = self.value - other.value, self.draws - other.draws
        draws = draws[~np.isnan(draws)]
        if self.contracts < 2 or len(draws) < 2:
            return Estimate(difference, np.nan, np.nan), np.nan
        if np.ptp(draws) < _ROUNDING:  # every contract gives the same difference, so only a sign test is left
            p = 0.5 ** (self.contracts - 1) if abs(difference) > _ROUNDING else 1.0
            return Estimate(difference, np.nan, np.nan), p
        error = float(draws.std(ddof=1)) * self._widening
        p, margin = 2 * float(stats.t.sf(abs(difference) / error, self.contracts - 1)), self._critical * error
        return Estimate(difference, difference - margin, difference + margin), p

    @property
    def _widening(self) -> float:
        return float(np.sqrt(self.contracts / (self.contracts - 1)))

    @property
    def _critical(self) -> float:
        return float(stats.t.isf(ALPHA / 2, self.contracts - 1))


def resamples(contracts: int, seed: int = 0) -> Iterator[Array]:
    """Blocks of resamples. Each is a row that says how often it drew each contract."""
    random, block = np.random.default_rng(seed), max(_CELLS // contracts, 1)
    for done in range(0, DRAWS, block):
        count = min(block, DRAWS - done)
        picks = random.integers(contracts, size=(count, contracts)) + contracts * np.arange(count)[:, None]
        yield np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(float)


def holm(ps: Sequence[float]) -> list[float]:
    """Corrects for multiple comparisons: the chance of any false finding stays within the level. NaN is no test."""
    corrected = np.array(ps, float)
    order = np.argsort(corrected)[: (~np.isnan(corrected)).sum()]
    corrected[order] = np.minimum(np.maximum.accumulate(corrected[order] * np.arange(len(order), 0, -1)), 1)
    return list(corrected.tolist())
