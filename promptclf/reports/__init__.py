"""Writes a review for people and for programs."""

import os
from pathlib import Path

from promptclf.files import write_private
from promptclf.reports.obligations import remove_obligations, write_obligations
from promptclf.reports.page import review_html
from promptclf.reports.word import write_docx
from promptclf.review import Review

__all__ = ["REPORT_FILES", "review_html", "write_docx", "write_review"]

REPORT_FILES = ("review.json", "review.html", "obligations.xlsx")
"""What `write_review` may replace or remove."""


def write_review(review: Review, folder: str | os.PathLike[str]) -> Path:
    """Write review.json, review.html and, if that check ran, obligations.xlsx. Returns the page's path."""
    data, page, obligations = (Path(folder, name) for name in REPORT_FILES)
    write_private(data, review.model_dump_json(indent=1).encode())
    write_private(page, review_html(review).encode())
    if any(run.name == "obligations" for run in review.checks):
        write_obligations(review, obligations)
    else:
        remove_obligations(obligations)
    return page
