"""Scores saved results: the leaderboard, the paired tests, and learning curves."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from promptclf.evaluation.curves import Crossing, Point, crossing
from promptclf.evaluation.leaderboard import Cost, Leaderboard, Standing
from promptclf.evaluation.metrics import LOWER_IS_BETTER, METRICS, score
from promptclf.evaluation.outcomes import Outcomes
from promptclf.evaluation.results import Results, Run
from promptclf.evaluation.statistics import ALPHA, Bootstrap, Estimate, holm

Key = tuple[str, int | None]  # a system, and a size of its learning curve
Positions = tuple[int, ...]


class Comparison(Leaderboard):
    def __init__(self, results: Results) -> None:
        self.results, metric = results, results.protocol.metrics[0]
        super().__init__(results.dataset, len(results.rows), metric, -1 if metric.endswith(LOWER_IS_BETTER) else 1)
        self._runs: dict[Key, list[Run]] = {}
        for run in results.runs:
            self._runs.setdefault((run.system, run.curve_size), []).append(run)
        self._outcomes: dict[tuple[Key, Positions], list[Outcomes]] = {}
        self._bootstraps: dict[tuple[Key, Positions, str], Bootstrap] = {}

    @cached_property
    def curves(self) -> dict[str, list[Point]]:
        """For each system that was run at several training sizes."""
        systems = dict.fromkeys(system for system, size in self._runs if size is not None)
        return {
            system: [Point(labels, self._bootstrap(k, self._shared(k), self.metric).estimate()) for labels, k in points]
            for system in systems
            for points in [self._points(system)]
        }

    @cached_property
    def rival(self) -> Standing | None:
        """The best of the prompts that had the fewest labels.

        The highest of several small samples' scores is mostly luck, so a prompt on fewer rows must be clearly ahead.
        """
        prompted = [standing for standing in self.standings if standing.kind == "prompted"]
        if not prompted:
            return None
        fewest = min(standing.labels for standing in prompted)
        best, *others = [standing for standing in prompted if standing.labels == fewest]
        tests = [self._test((other.system, None), (best.system, None)) for other in others]
        corrected = holm([p for _, p in tests])
        leads = zip(others, tests, corrected, strict=True)
        return next((other for other, (lead, _), p in leads if self._sign * lead.value > 0 and p < ALPHA), best)

    @cached_property
    def crossings(self) -> list[Crossing]:
        """Where each trained system's curve passes the rival."""
        if not self.rival:
            return []
        found, prompt = [], (self.rival.system, None)
        for system in self.curves:
            points = self._points(system)
            if self._runs[points[0][1]][0].kind != "prompted":
                leads = [Point(n, self._test(*(key, prompt)[:: self._sign])[0]) for n, key in points]
                rows = len(self._shared(points[0][1], prompt))
                found.append(crossing(system, self.rival.system, leads, self.rival.labels, rows))
        return found

    def on_rows_of(self, sampled: str, system: str) -> float:
        """A system's first metric on the rows that it shares with another."""
        key = (system, None)
        return float(
            np.mean([score(self.metric, run) for run in self._outcomes_on(key, self._shared(key, (sampled, None)))])
        )

    def runs(self, system: str) -> list[Run]:
        return self._runs[system, None]

    def outcomes(self, system: str) -> list[Outcomes]:
        """For each run, on the system's own rows in order."""
        return self._outcomes_on((system, None), self._shared((system, None)))

    def scores(self, system: str, metrics: Sequence[str] = METRICS) -> dict[str, float]:
        """Without intervals."""
        return {name: float(np.mean([score(name, run) for run in self.outcomes(system)])) for name in metrics}

    def _standings(self) -> list[Standing]:
        return [self._standing(key) for key in self._runs if key[1] is None]

    def _paired(self, first: str, second: str) -> tuple[int, Estimate, float]:
        keys = (first, None), (second, None)
        return len(self._shared(*keys)), *self._test(*keys)

    def _standing(self, key: Key) -> Standing:
        runs, positions, outcomes = self._runs[key], self._shared(key), self.outcomes(key[0])
        answers = [run.answers[position] for run in runs for position in positions]
        costs = []
        for usages, weights in (
            ([answer.usage for answer in answers], np.tile(outcomes[0].weights, len(runs))),
            ([fit.usage for run in runs for fit in run.fits.values()], None),
        ):
            amounts = np.array([(u.seconds, u.prompt_tokens + u.output_tokens, u.price) for u in usages], float)
            costs.append(Cost(*np.average(amounts, axis=0, weights=weights).tolist()))
        return Standing(
            system=key[0],
            kind=runs[0].kind,
            rows=len(positions),
            contracts=int(outcomes[0].contracts.max()) + 1,
            labels=runs[0].labels,
            failed=sum(answer.status != "ok" for answer in answers),
            estimates={
                name: self._bootstrap(key, positions, name).estimate() for name in self.results.protocol.metrics
            },
            runs=[(run.variant, score(self.metric, outcome)) for run, outcome in zip(runs, outcomes, strict=True)],
            per_row=costs[0],
            setup=costs[1],
        )

    def _points(self, system: str) -> list[tuple[int, Key]]:
        return sorted({runs[0].labels: key for key, runs in self._runs.items() if key[0] == system}.items())

    def _test(self, first: Key, second: Key) -> tuple[Estimate, float]:
        shared = self._shared(first, second)
        return self._bootstrap(first, shared, self.metric).against(self._bootstrap(second, shared, self.metric))

    def _shared(self, *keys: Key) -> Positions:
        return tuple(sorted(set.intersection(*(set(run.answers) for key in keys for run in self._runs[key]))))

    def _outcomes_on(self, key: Key, positions: Positions) -> list[Outcomes]:
        if (key, positions) not in self._outcomes:
            self._outcomes[key, positions] = [self.results.outcomes(run, positions) for run in self._runs[key]]
        return self._outcomes[key, positions]

    def _bootstrap(self, key: Key, positions: Positions, metric: str) -> Bootstrap:
        if (key, positions, metric) not in self._bootstraps:
            runs = self._outcomes_on(key, positions)
            self._bootstraps[key, positions, metric] = Bootstrap.of(metric, runs, self.results.seed)
        return self._bootstraps[key, positions, metric]
