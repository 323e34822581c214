"""Runs a benchmark and writes its results, tables and report."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from promptclf.evaluation import Comparison, Config, Results, Runner
from promptclf.evaluation.metrics import with_metrics
from promptclf.evaluation.results import FILE
from promptclf.files import write_private
from promptclf.progress import Progress, no_progress
from promptclf.reports.benchmark.page import bench_html
from promptclf.reports.benchmark.tables import bench_markdown, write_tables

__all__ = ["bench", "bench_html", "bench_markdown", "rescore", "write_bench"]

REPORT = "report.html"


def bench(
    config: str | os.PathLike[str] | Mapping[str, Any],
    output: str | os.PathLike[str] | None = None,
    *,
    only: Sequence[str] | None = None,
    fresh: bool = False,
    progress: Progress = no_progress,
) -> Comparison:
    """Compare a config's systems. With `output`, write the report there, and reuse the runs that it holds.

    `only` names the systems to run now. `fresh` runs them again even if they are saved.
    """
    runner = Runner(Config.load(config), None if output is None else Path(output))
    for caution in runner.cautions():
        warnings.warn(caution, stacklevel=2)
    results = runner.run([only] if isinstance(only, str) else only, fresh, progress)
    for system, reason in results.unfinished.items():
        warnings.warn(f"{system} did not finish: {reason}", stacklevel=2)
    return Comparison(results) if output is None else write_bench(results, output)


def rescore(
    results: str | os.PathLike[str], output: str | os.PathLike[str] | None = None, *, metrics: Sequence[str] = ()
) -> Comparison:
    """Score a saved results.json again, perhaps by other metrics. It needs no model and no data set."""
    saved = Results.load(results)
    if metrics:
        saved.protocol = with_metrics(saved.protocol, metrics, saved.task)
    return Comparison(saved) if output is None else write_bench(saved, output)


def write_bench(results: Results, folder: str | os.PathLike[str]) -> Comparison:
    """Write results.json, report.html, report.md and the CSV tables."""
    results.save(Path(folder, FILE))
    comparison = Comparison(results)
    write_tables(comparison, Path(folder))
    write_private(Path(folder, "report.md"), bench_markdown(comparison).encode())
    write_private(Path(folder, REPORT), bench_html(comparison).encode())
    return comparison
