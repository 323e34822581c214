"""Writes a review for people and for programs."""

import os
from pathlib import Path

from promptclf.files import DATA, OBLIGATIONS, PAGE, write_private
from promptclf.reports.obligations import obligations_workbook, replace_obligations
from promptclf.reports.page import review_html
from promptclf.reports.word import write_docx
from promptclf.review import Review

__all__ = ["REPORT_FILES", "report_files", "review_html", "write_docx", "write_report_files", "write_review"]

REPORT_FILES = (DATA, PAGE, OBLIGATIONS)
"""What `write_review` may replace or remove."""


def write_review(review: Review, folder: str | os.PathLike[str]) -> Path:
    """Write review.json, review.html and, if that check ran, obligations.xlsx. Returns the page's path."""
    return write_report_files(report_files(review), Path(folder))


def report_files(review: Review) -> dict[str, bytes]:
    """Each file's content, by its name."""
    files = {DATA: review.model_dump_json(indent=1).encode(), PAGE: review_html(review).encode()}
    if any(run.name == "obligations" for run in review.checks):
        files[OBLIGATIONS] = obligations_workbook(review)
    return files


def write_report_files(files: dict[str, bytes], folder: Path) -> Path:
    for name in (DATA, PAGE):
        write_private(folder / name, files[name])
    replace_obligations(folder / OBLIGATIONS, files.get(OBLIGATIONS))
    return folder / PAGE
