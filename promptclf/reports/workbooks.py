"""The sheet that every report's workbook has: a header that stays and filters, over cells that are never formulas."""

from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from promptclf.documents.tables.xlsx import plain_cell

AUTHOR = "promptclf"
MAX_CHARACTERS = 4_500  # of a cell: Excel's limit, even if each takes an escape of seven
WRAPPED = Alignment(wrap_text=True, vertical="top")


def new_sheet(title: str, widths: Sequence[tuple[str, int]], rows: int, frozen_at: str) -> Any:
    """A write-only sheet with its header. Its `parent` is the workbook to save."""
    book = Workbook(write_only=True)
    book.properties.creator = AUTHOR
    sheet = book.create_sheet(title)
    sheet.freeze_panes = frozen_at
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(widths))}{rows + 1}"
    header = []
    for position, (heading, width) in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(position)].width = width
        header.append(cell(sheet, heading))
        header[-1].font, header[-1].alignment = Font("Calibri", 11, bold=True), WRAPPED
    sheet.append(header)
    return sheet


def cell(sheet: Any, value: object) -> Any:
    """None if it would be empty."""
    if isinstance(value, str) and len(value) > MAX_CHARACTERS:
        value = f"{value[:MAX_CHARACTERS]} [cut short]"
    return plain_cell(sheet, value)
