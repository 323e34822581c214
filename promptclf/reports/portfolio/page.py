"""The portfolio as one page that loads nothing. Its script sorts, filters and pages; the rest needs none."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from promptclf.reports.portfolio.rows import ABSENT, TOTAL, Line, Survey
from promptclf.reports.standalone import environment, inlined
from promptclf.reports.wording import count

_FOLDER = Path(__file__).parent
_environment = environment(_FOLDER)
_environment.globals |= {"count": count, "ABSENT": ABSENT, "TOTAL": TOTAL}


def write_page(file: BinaryIO, title: str, survey: Survey, lines: Callable[[], Iterable[Line]], workbook: str) -> None:
    """Counts that concern no contract are left to the workbook, which the page links to."""
    columns = [column for column in survey.columns if column.concerns or column.heading == TOTAL or not column.counts]
    pieces = _environment.get_template("portfolio.html.j2").generate(
        title=title,
        survey=survey,
        columns=columns,
        lines=lines,
        workbook=workbook,
        **inlined(_FOLDER, ("../base.css", "portfolio.css"), ("table.js",)),
    )
    file.writelines(piece.encode() for piece in pieces)
