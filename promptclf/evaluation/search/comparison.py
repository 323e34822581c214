"""Scores a search benchmark's results, with a bootstrap that resamples queries."""

from collections.abc import Iterable

import numpy as np

from promptclf.evaluation.leaderboard import Cost, Leaderboard, Standing
from promptclf.evaluation.search.results import SearchResults
from promptclf.evaluation.statistics import Bootstrap, Estimate, resamples


class SearchComparison(Leaderboard):
    units = "queries"
    resampled = "query"

    def __init__(self, results: SearchResults) -> None:
        super().__init__(results.dataset, len(results.queries), results.measures[0])
        self.results = results
        self.by_query = {run.system: results.scores(run) for run in results.runs}
        """By system, measure and query."""

    def _standings(self) -> list[Standing]:
        standings = []
        for run in self.results.runs:
            estimates = {m: self._bootstrap(run.system, m, run.rankings).estimate() for m in self.results.measures}
            seconds = float(np.median([ranked.seconds for ranked in run.rankings.values()]))
            standings.append(
                Standing(
                    system=run.system,
                    kind=run.kind,
                    rows=len(run.rankings),
                    contracts=len(run.rankings),
                    labels=run.labels,
                    failed=0,  # a query that fails stops its system
                    estimates=estimates,
                    runs=[("", estimates[self.metric].value)],
                    per_row=Cost(seconds, np.nan, np.nan),
                    setup=Cost(run.training_seconds, np.nan, np.nan),
                )
            )
        return standings

    def _paired(self, first: str, second: str) -> tuple[int, Estimate, float]:
        shared = self.by_query[first][self.metric].keys() & self.by_query[second][self.metric].keys()
        one, other = (self._bootstrap(system, self.metric, shared) for system in (first, second))
        return len(shared), *one.against(other)

    def _bootstrap(self, system: str, measure: str, queries: Iterable[str]) -> Bootstrap:
        scores = np.array([self.by_query[system][measure][query] for query in sorted(queries)])
        draws = [counts @ scores / len(scores) for counts in resamples(len(scores), self.results.seed)]
        return Bootstrap(float(scores.mean()), np.concatenate(draws), len(scores))
