"""promptclf bench"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from promptclf.cli.terminal import complain, one_line, running, say, warn
from promptclf.errors import SettingError

if TYPE_CHECKING:
    from promptclf.evaluation import Comparison, Runner
    from promptclf.evaluation.search import SearchComparison, SearchRunner


def bench(
    config: Annotated[Path, Argument(help="A YAML config; or a folder of results, to score again.", metavar="CONFIG")],
    output: Annotated[Path | None, Option("--output", "-o", help="By default, benchmarks/NAME.")] = None,
    only: Annotated[list[str] | None, Option(metavar="SYSTEM", help="Run just this system. May be repeated.")] = None,
    fresh: Annotated[bool, Option("--fresh", help="Run the systems again, even if their runs are saved.")] = False,
    metrics: Annotated[str, Option(help="Metrics in place of the config's, with commas between.")] = "",
) -> None:
    """Compare prompted and trained systems on a data set, or ways to search a collection.

    Writes report.html, report.md, CSV tables and results.json. Run it again to go on where it stopped.
    """
    from promptclf.reports.benchmark import REPORT, rescore, write_bench

    names = [name.strip() for name in metrics.split(",") if name.strip()]
    if config.is_dir() or config.suffix == ".json":
        if only or fresh:
            raise SettingError("--only and --fresh need a config, not saved results.")
        output = output or (config if config.is_dir() else config.parent)
        with running():
            comparison = rescore(config, output, metrics=names)
    else:
        output = output or Path("benchmarks", config.stem)
        again = "name the other systems with --only" if fresh else "run the same command"
        with running("What is finished is saved", again) as progress:
            comparison = write_bench(_runner(config, output, names).run(only or None, fresh, progress), output)
    _show(comparison)
    say(f"Report: {output / REPORT}")
    for system, reason in comparison.results.unfinished.items():
        complain(f"{system} did not finish: {reason}")
    failed = [standing.system for standing in comparison.standings if standing.failed]
    if failed:
        complain(f"Some rows failed, and count as wrong, for {', '.join(failed)}.")
    raise typer.Exit(int(bool(failed or comparison.results.unfinished)))


def _runner(path: Path, output: Path, metrics: list[str]) -> Runner | SearchRunner:
    from promptclf.evaluation import Config, Runner
    from promptclf.reports.benchmark import runner_for

    config = Config.load(path)
    config.metrics = metrics or config.metrics
    runner = runner_for(config, output)
    for warning in (*runner.cautions(), *(runner.design.doubts() if isinstance(runner, Runner) else ())):
        warn(warning)
    return runner


def _show(comparison: Comparison | SearchComparison) -> None:
    from promptclf.evaluation import Comparison
    from promptclf.reports.benchmark import search, tables
    from promptclf.reports.benchmark.sheets import shown

    if isinstance(comparison, Comparison):
        sheet, counts, crossings = tables.leaderboard(comparison), ["Rows", "Failed"], comparison.crossings
    else:
        sheet, counts, crossings = search.leaderboard(comparison), ["Queries"], []
    columns = ["System", comparison.metric, *counts]
    lines = [columns, *([one_line(shown(row[name])) for name in columns] for row in sheet.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for place, line in enumerate(lines, -1):
        if place in sheet.headings:
            say(one_line(f"-- {sheet.headings[place]}"))
        say("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
    for crossing in crossings:
        say(one_line(crossing))
    if comparison.results.pending:
        say(one_line(f"Not run yet: {', '.join(comparison.results.pending)}."))
