"""The portfolio as a workbook: a row for each contract, and a column for each kind of finding."""

from collections.abc import Iterable
from typing import Any, BinaryIO

from promptclf.files import printable
from promptclf.reports.portfolio.rows import Line, Survey

WIDTHS = {"Contract": 45, "Status": 13, "Reviewed": 12, "Sentences": 11}
LAST_WIDTHS = {"Report": 45, "Problem": 80}
MAX_LINKS = 65_530  # of a sheet, in Excel
MAX_CHARACTERS = 1_000  # of a cell


def write_workbook(file: BinaryIO, survey: Survey, lines: Iterable[Line]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    from promptclf.documents.tables.xlsx import plain_cell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Contracts")
    found = [(f"{column.check}: {column.heading}", 15 if column.counts else 24) for column in survey.columns]
    widths = [*WIDTHS.items(), *found, *LAST_WIDTHS.items()]
    for position, (_, width) in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(position)].width = width
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(widths))}{survey.reviewed + survey.failed + 1}"

    def cell(value: object) -> Any:
        return plain_cell(sheet, value[:MAX_CHARACTERS]) if isinstance(value, str) else value

    header = [cell(heading) for heading, _ in widths]
    for heading in header:
        heading.font, heading.alignment = Font("Calibri", 11, bold=True), Alignment(wrap_text=True, vertical="top")
    sheet.append(header)
    linked = Font("Calibri", 11, color="1F3A68", underline="single")
    for number, line in enumerate(lines, 1):
        name = cell(line.name)
        if line.row and number <= MAX_LINKS:
            name.row, name.column = number + 1, 1  # a link takes its place from the cell
            name.hyperlink, name.font = line.link, linked
        sheet.append([name, *map(cell, _values(line, survey))])
    book.save(file)


def _values(line: Line, survey: Survey) -> list[object]:
    if (row := line.row) is None:
        return ["Not reviewed", None, None, *[None] * len(survey.columns), None, line.error]
    found = [cell and cell.value for cell in (column.cell(row) for column in survey.columns)]
    status = "Incomplete" if row.failed else "Reviewed"
    return [status, row.reviewed, row.sentences, *found, printable(line.report), line.error]
