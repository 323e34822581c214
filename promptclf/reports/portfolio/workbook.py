"""The portfolio as a workbook: a row for each contract, and a column for each kind of finding."""

from collections.abc import Iterable
from typing import BinaryIO

from promptclf.files import printable
from promptclf.reports.portfolio.rows import Line, Survey

WIDTHS = {"Contract": 45, "Status": 13, "Reviewed": 12, "Sentences": 11}
LAST_WIDTHS = {"Report": 45, "Problem": 80}
MAX_LINKS = 65_530  # of a sheet, in Excel


def write_workbook(file: BinaryIO, survey: Survey, lines: Iterable[Line]) -> None:
    from openpyxl.styles import Font

    from promptclf.reports.workbooks import cell, new_sheet

    found = [(f"{column.check}: {column.heading}", 15 if column.counts else 24) for column in survey.columns]
    widths = [*WIDTHS.items(), *found, *LAST_WIDTHS.items()]
    sheet = new_sheet("Contracts", widths, survey.reviewed + survey.failed, frozen_at="B2")
    linked = Font("Calibri", 11, color="1F3A68", underline="single")
    for number, line in enumerate(lines, 1):
        name = cell(sheet, line.name)
        if line.row and number <= MAX_LINKS:
            name.row, name.column = number + 1, 1  # a link takes its place from the cell
            name.hyperlink, name.font = line.link, linked
        values = _values(line, survey)
        sheet.append([name, *(cell(sheet, value) if isinstance(value, str) else value for value in values)])
    sheet.parent.save(file)


def _values(line: Line, survey: Survey) -> list[object]:
    if (row := line.row) is None:
        return ["Not reviewed", None, None, *[None] * len(survey.columns), None, line.error]
    found = [cell and cell.value for cell in (column.cell(row) for column in survey.columns)]
    status = "Incomplete" if row.failed else "Reviewed"
    return [status, row.reviewed, row.sentences, *found, printable(line.report), line.error]
