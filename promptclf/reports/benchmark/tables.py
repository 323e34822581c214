"""The comparison as tables."""

import math
from itertools import chain

import numpy as np

from promptclf.evaluation import METRICS, Comparison, Results
from promptclf.evaluation.leaderboard import Leaderboard
from promptclf.evaluation.metrics import known_mean, label_counts
from promptclf.evaluation.search import SearchResults
from promptclf.evaluation.statistics import FEW_ROWS
from promptclf.reports.benchmark.sheets import Amount, Cell, Sheet, markdown, shown


def leaderboard(comparison: Comparison) -> Sheet:
    rows: list[dict[str, Cell]] = [
        {"System": s.system, **s.estimates, "Rows": s.rows, "Failed": s.failed, "Labels given": s.labels}
        for s in comparison.standings
    ]
    about = "Brackets give 95% bootstrap intervals, clustered by contract. A failed row counts as wrong."
    if any(standing.kind == "check" and not standing.labels for standing in comparison.standings):
        about += " Labels given leaves out any that a check's shipped weights were fitted on."
    if headings := _samples(comparison):
        about += " Systems are ranked only among those that saw the same rows."
        about += " Samples are stratified by label and reweighted." * (comparison.results.sampling == "stratified")
    return Sheet("Leaderboard", about, rows, headings)


def _samples(comparison: Comparison) -> dict[int, str]:
    """A heading for each size of sample, with the scores that the leader and the trivial baseline get on it."""
    standings, everything = comparison.standings, len(comparison.results.rows)
    if all(standing.rows == everything for standing in standings):
        return {}
    firsts = {standing.rows: place for place, standing in reversed(list(enumerate(standings)))}
    yardsticks = [[s for s in standings if (s.kind == "trivial") == trivial][:1] for trivial in (False, True)]
    headings = {}
    for rows, place in firsts.items():
        heading = (
            f"All {rows:,} rows."
            if rows == everything
            else f"A sample of {rows:,} rows{', too few to rank by' * (rows < FEW_ROWS)}."
        )
        scores = [
            f"{other.system} has {shown(comparison.on_rows_of(standings[place].system, other.system))}"
            for other in chain(*yardsticks)
            if other.rows > rows
        ]
        headings[place] = heading + f" On these, {' and '.join(scores)}." * bool(scores)
    return headings


def costs(comparison: Comparison) -> Sheet:
    rows: list[dict[str, Cell]] = [
        {
            "System": s.system,
            "Seconds": Amount(1000 * s.per_row.seconds),
            "Tokens": round(1000 * s.per_row.tokens),
            "Dollars": Amount(1000 * s.per_row.price),
            "Set-up seconds": Amount(s.setup.seconds),
            "Set-up tokens": round(s.setup.tokens),
            "Set-up dollars": Amount(s.setup.price),
        }
        for s in comparison.standings
        if s.kind != "trivial"
    ]
    about = (
        "For 1,000 rows. Set-up is paid once: training, or measuring label bias. "
        "A stored answer counts at what it first cost."
    )
    return Sheet("Costs", about, rows)


def pairs(comparison: Leaderboard) -> Sheet:
    rows: list[dict[str, Cell]] = [
        {
            "First": pair.first,
            "Second": pair.second,
            "Difference": pair.difference,
            comparison.units.capitalize(): pair.rows,
            "p": Amount(pair.p),
            "Corrected p": Amount(pair.corrected_p),
        }
        for pair in comparison.pairs
    ]
    about = (
        f"The first system's {comparison.metric} less the second's, on the {comparison.units} that both saw, "
        f"resampled by {comparison.resampled}. The corrected p is Holm's, over all pairs; "
        "the intervals are not corrected."
    )
    return Sheet("Paired tests", about, rows)


def spread(comparison: Comparison) -> Sheet:
    rows: list[dict[str, Cell]] = []
    for standing in (standing for standing in comparison.standings if len(standing.runs) > 1):
        scores, ranked = [score for _, score in standing.runs], sorted(standing.runs, key=lambda run: run[1])
        row: dict[str, Cell] = {"System": standing.system, "Runs": len(scores), "Mean": float(np.mean(scores))}
        row |= {"Deviation": float(np.std(scores, ddof=1)), "Lowest": ranked[0][1], "Highest": ranked[-1][1]}
        rows.append({**row, "Worst run": ranked[0][0], "Best run": ranked[-1][0]})
    return Sheet(
        "Spread",
        f"{comparison.metric} over repeats. Every other figure is their mean, and each is a tick in the plot.",
        rows,
    )


def curves(comparison: Comparison) -> Sheet:
    rows: list[dict[str, Cell]] = [
        {"System": system, "Labels given": point.labels, comparison.metric: point.estimate}
        for system, points in comparison.curves.items()
        for point in points
    ]
    return Sheet("Learning curves", " ".join(map(str, comparison.crossings)), rows)


def all_metrics(comparison: Comparison) -> Sheet:
    """Without those that no system has, and without f1 where it is macro_f1."""
    scores = {standing.system: comparison.scores(standing.system) for standing in comparison.standings}
    tested = [scores[standing.system] for standing in comparison.standings if standing.kind != "trivial"]
    known = [name for name in METRICS if not all(math.isnan(values[name]) for values in tested or scores.values())]
    positive = comparison.results.protocol.positive
    about = f"Precision, recall, F1 and F2 are {f'those of {positive}' if positive else 'means over the labels'}."
    names = [name for name in known if positive or name != "f1"]
    rows: list[dict[str, Cell]] = [
        {"System": s.system, "Rows": s.rows, **{name: scores[s.system][name] for name in names}}
        for s in comparison.standings
    ]
    return Sheet("All metrics", about, rows)


def labels(comparison: Comparison) -> Sheet:
    rows: list[dict[str, Cell]] = []
    for standing in comparison.standings:
        runs = comparison.outcomes(standing.system)
        counts = [label_counts(run) for run in runs]
        scores = [known_mean(np.vstack([c.f(beta) for c in counts]).T).tolist() for beta in (0, np.inf, 1)]
        for label, gold, *values in zip(runs[0].labels, runs[0].truth.sum(axis=0).tolist(), *scores, strict=True):
            named = dict(zip(("precision", "recall", "f1"), values, strict=True))
            rows.append({"System": standing.system, "Label": label, "Gold rows": gold, **named})
    return Sheet("Scores by label", "", rows)


def summary(comparison: Comparison) -> dict[str, Sheet]:
    return {make.__name__: make(comparison) for make in (leaderboard, costs, spread, curves, pairs)}


def cautions(results: Results | SearchResults) -> list[str]:
    stopped = [f"{system} did not finish: {reason}" for system, reason in results.unfinished.items()]
    return [*stopped, *([f"Not run yet: {', '.join(results.pending)}."] * bool(results.pending)), *results.warnings]


def bench_markdown(comparison: Comparison) -> str:
    results = comparison.results
    return markdown(results.name, [*cautions(results), *results.notes], summary(comparison).values())
