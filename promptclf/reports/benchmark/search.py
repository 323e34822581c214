"""A search benchmark's tables and page."""

import numpy as np

from promptclf.evaluation.search import SearchComparison
from promptclf.evaluation.statistics import ALPHA
from promptclf.reports.benchmark import plots, tables
from promptclf.reports.benchmark.page import templates
from promptclf.reports.benchmark.sheets import Amount, Cell, Sheet


def leaderboard(comparison: SearchComparison) -> Sheet:
    results, standings = comparison.results, comparison.standings
    rows: list[dict[str, Cell]] = [
        {"System": s.system, **s.estimates, "Queries": s.rows, "Labels given": s.labels} for s in standings
    ]
    about = f"{len(results.queries):,} {results.split} queries over the {results.documents:,} documents of "
    about += f"{results.dataset}. " + "A ranking holds only the documents judged for its query. " * results.judged_only
    about += "Brackets give 95% bootstrap intervals over queries."
    headings = {}
    for place, standing in enumerate(standings):
        if place and standing.rows < standings[place - 1].rows:
            leader, seen = standings[0].system, comparison.by_query[standing.system][comparison.metric]
            score = np.mean([comparison.by_query[leader][comparison.metric][query] for query in seen])
            headings[place] = f"A sample of {standing.rows:,} queries. On these, {leader} has {score:.3f}."
    return Sheet("Leaderboard", about, rows, headings)


def costs(comparison: SearchComparison) -> Sheet:
    rows: list[dict[str, Cell]] = [
        {"System": s.system, "Seconds a query": Amount(s.per_row.seconds), "Training seconds": Amount(s.setup.seconds)}
        for s in comparison.standings
        if s.kind != "trivial"
    ]
    about = "The median query, ranking a thousand documents or more. Indexing is left out, and a stored answer is free."
    return Sheet("Time", about, rows)


def queries(comparison: SearchComparison) -> Sheet:
    rows: list[dict[str, Cell]] = [
        {"System": system, "Query": query, **{measure: scores[measure][query] for measure in scores}}
        for system, scores in comparison.by_query.items()
        for query in scores[comparison.metric]
    ]
    return Sheet("Scores by query", "", rows)


def summary(comparison: SearchComparison) -> dict[str, Sheet]:
    return {"leaderboard": leaderboard(comparison), "costs": costs(comparison), "pairs": tables.pairs(comparison)}


def search_html(comparison: SearchComparison) -> str:
    best = comparison.by_query[comparison.standings[0].system][comparison.metric]
    return templates.get_template("search.html.j2").render(
        comparison=comparison,
        results=comparison.results,
        sheets=summary(comparison),
        cautions=tables.cautions(comparison.results),
        queries=sorted(comparison.results.queries, key=lambda query: best.get(query, 0)),
        ranking=plots.ranking(comparison),
        alpha=ALPHA,
    )
