"""The files of a benchmark's folder."""

from pathlib import Path

from promptclf.errors import SettingError
from promptclf.evaluation.results import FILE

REPORT, MARKDOWN = "report.html", "report.md"
_SHEETS = ("leaderboard", "costs", "spread", "curves", "pairs", "all_metrics", "labels", "queries")
_WRITTEN = (FILE, REPORT, MARKDOWN, "documents.jsonl", *(f"{stem}.csv" for stem in _SHEETS))


def check_folder(folder: Path) -> None:
    """Raise SettingError if a benchmark would replace or remove a file there that no benchmark wrote."""
    there = {name for name in _WRITTEN if (folder / name).exists()}
    if FILE in there and _is_results(folder / FILE):
        there = set() if REPORT in there else there - {FILE}  # alone, it may have been sent by someone
    if (folder / "index").is_dir():  # a search that has no results yet
        there.discard("documents.jsonl")
    if there:
        raise SettingError(f"{folder / min(there)} is not from a benchmark and would be replaced: name another folder.")


def _is_results(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"format_version"' in file.read(40)
