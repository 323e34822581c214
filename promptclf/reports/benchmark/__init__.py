"""Runs a benchmark and writes its results, tables and report."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from promptclf.evaluation import Comparison, Config, Results, Runner
from promptclf.evaluation.results import FILE, Saved
from promptclf.evaluation.search import SearchComparison, SearchResults, SearchRunner
from promptclf.files import write_private
from promptclf.progress import Progress, no_progress
from promptclf.reports.benchmark import search, tables
from promptclf.reports.benchmark.folder import MARKDOWN, REPORT, check_folder
from promptclf.reports.benchmark.page import bench_html
from promptclf.reports.benchmark.sheets import markdown, write_sheets
from promptclf.reports.benchmark.tables import bench_markdown

__all__ = ["REPORT", "bench", "bench_html", "bench_markdown", "rescore", "runner_for", "write_bench"]


def bench(
    config: str | os.PathLike[str] | Mapping[str, Any],
    output: str | os.PathLike[str] | None = None,
    *,
    only: Sequence[str] | None = None,
    fresh: bool = False,
    progress: Progress = no_progress,
) -> Comparison | SearchComparison:
    """Compare a config's systems. With `output`, write the report there, and reuse the runs that it holds.

    `only` names the systems to run now. `fresh` runs them again even if they are saved.
    """
    runner = runner_for(Config.load(config), None if output is None else Path(output))
    for caution in runner.cautions():
        warnings.warn(caution, stacklevel=2)
    results = runner.run([only] if isinstance(only, str) else only, fresh, progress)
    for system, reason in results.unfinished.items():
        warnings.warn(f"{system} did not finish: {reason}", stacklevel=2)
    return write_bench(results, output)


def rescore(
    results: str | os.PathLike[str], output: str | os.PathLike[str] | None = None, *, metrics: Sequence[str] = ()
) -> Comparison | SearchComparison:
    """Score a saved results.json again, perhaps by other metrics. It needs no model and no data set."""
    saved = (SearchResults if _Sort.load(results).queries is not None else Results).load(results)
    return write_bench(saved.with_metrics(metrics) if metrics else saved, output)


def runner_for(config: Config, folder: Path | None) -> Runner | SearchRunner:
    if folder is not None:
        check_folder(folder)  # now, and not after the runs
    return (SearchRunner if config.is_search else Runner)(config, folder)


def write_bench(
    results: Results | SearchResults, folder: str | os.PathLike[str] | None
) -> Comparison | SearchComparison:
    """Score the results. Given a folder, write results.json, report.html, report.md and the CSV tables there."""
    comparison = Comparison(results) if isinstance(results, Results) else SearchComparison(results)
    if folder is None:
        return comparison
    check_folder(folder := Path(folder))
    results.save(folder / FILE)
    if isinstance(comparison, Comparison):
        details = {"all_metrics": tables.all_metrics(comparison), "labels": tables.labels(comparison)}
        sheets, text, page = tables.summary(comparison), bench_markdown(comparison), bench_html(comparison)
    else:
        details, sheets = {"queries": search.queries(comparison)}, search.summary(comparison)
        text, page = markdown(results.name, tables.cautions(results), sheets.values()), search.search_html(comparison)
    write_private(folder / REPORT, page.encode())  # first, since it marks the other files as a benchmark's
    write_private(folder / MARKDOWN, text.encode())
    write_sheets(sheets | details, folder)
    return comparison


class _Sort(Saved):
    """Only a search's results have queries."""

    queries: object = None
