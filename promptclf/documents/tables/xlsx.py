"""Excel workbooks."""

import math
import pickle
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any, BinaryIO

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.read_only import EMPTY_CELL

from promptclf.documents.limits import MAX_COLUMNS, MAX_UNPACKED_BYTES
from promptclf.documents.tables.grid import count_expected, grid_table, top_of_table
from promptclf.documents.tables.table import Columns, Record, Sink, Table, checked, fold
from promptclf.documents.tables.values import as_text
from promptclf.errors import TableError

MAX_ROWS, MAX_CELL = 1_048_576, 32_767  # Excel's own
# The format spells a character that XML cannot hold as _x000D_, and a literal _x000D_ as _x005F_x000D_.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile(r"_x((?i:00[01][0-9A-F]|005F|FFF[EF]))_")


def read(path: Path, expected: Sequence[str], sheet: str | None) -> Table:
    with _open(path) as book:
        title, header = _choose(path, book, expected, sheet)
    return grid_table(path, header, lambda: _records(path, title), None)


@contextmanager
def _open(path: Path, formulas: bool = False) -> Iterator[Any]:
    # openpyxl warns of styles and extensions that it would drop on saving, and nothing that is read here is saved.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                    limit = MAX_UNPACKED_BYTES // 1_000_000
                    raise TableError(f"{path} is over the limit of {limit} MB unpacked: save it as CSV.")
            with closing(load_workbook(file, read_only=True, data_only=not formulas, keep_links=False)) as book:
                yield book
        except TableError:
            raise
        except Exception as error:  # openpyxl passes on whatever zipfile, the XML parser or its own checks raise
            raise TableError(f"{path} is damaged or is not an XLSX workbook: save it again as .xlsx.") from error


def _choose(path: Path, book: Any, expected: Sequence[str], name: str | None) -> tuple[str, Record]:
    """The title and the header of the sheet to read."""
    titles = ", ".join(repr(sheet.title) for sheet in book.worksheets)
    if name is None:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    else:
        exact = [sheet for sheet in book.worksheets if sheet.title == name]
        sheets = exact or [sheet for sheet in book.worksheets if fold(sheet.title) == fold(name)]
        if not sheets:
            raise TableError(f"{path} has no sheet {name!r}: give --sheet one of {titles}.")
    headers = {}
    for sheet in sheets:
        if top := top_of_table(((number, _values(cells)) for number, cells in _cells(path, sheet)), expected):
            headers[sheet.title] = top[0]
    if not headers:
        others = f": name one of {titles} with --sheet" if len(sheets) < len(book.worksheets) else ""
        raise TableError(f"{path}, sheet {sheets[0].title!r} is empty{others}." if sheets else f"{path} is empty.")
    fitting = [title for title, (_, names) in headers.items() if count_expected(names, expected)] or list(headers)
    if len(fitting) > 1:
        raise TableError(
            f"{path} has data on several sheets: name one of {', '.join(map(repr, fitting))} with --sheet."
        )
    return fitting[0], headers[fitting[0]]


def _cells(path: Path, sheet: Any) -> Iterator[tuple[int, Sequence[Any]]]:
    sheet.reset_dimensions()  # some programs store wrong ones
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > MAX_ROWS:
            raise TableError(f"{path} is over the limit of {MAX_ROWS:,} rows.")
        yield number, cells


def _values(cells: Sequence[Any]) -> list[object]:
    values = (cell.value for cell in cells)
    return [_ESCAPED.sub(lambda code: chr(int(code[1], 16)), v) if isinstance(v, str) else v for v in values]


def _records(path: Path, title: str) -> Iterator[Record]:
    def formula_rows() -> Iterator[tuple[int, Sequence[Any]]]:
        with _open(path, formulas=True) as book:
            yield from _cells(path, book[title])

    # A formula with no saved value looks like a blank cell with a style. Only a second reading tells them apart.
    formulas = formula_rows()
    with _open(path) as book:
        for number, cells in _cells(path, book[title]):
            blanks = [cell for cell in cells if cell is not EMPTY_CELL and cell.value is None and cell.data_type == "n"]
            twins = next(row for at, row in formulas if at == number) if blanks else ()
            for cell in blanks:
                if twins[cell.column - 1].data_type == "f":
                    raise TableError(
                        f"{path}, row {number} has a formula with no saved value in cell {cell.coordinate}: "
                        "open the file in a spreadsheet and save it."
                    )
            yield checked(path, (number, _values(cells)))


@contextmanager
def write(path: Path, file: BinaryIO, columns: Columns, like: Table | None) -> Iterator[Sink]:
    too_big = ValueError(f"a sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns at most. Use .csv or .jsonl")
    if len(columns) > MAX_COLUMNS or (like is not None and len(like) >= MAX_ROWS):
        raise too_big
    rows = 0

    def append(values: list[object]) -> None:
        nonlocal rows
        if (rows := rows + 1) > MAX_ROWS:
            raise too_big
        pickle.dump(values, waiting)

    # openpyxl would keep the rows in a named temporary file, which a kill leaves behind. So it gets them last.
    with tempfile.TemporaryFile(dir=path.parent) as waiting:
        append([_convert(name) for name in columns])
        yield Sink(lambda column, value: _convert(value), append)
        waiting.seek(0)
        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        try:
            for _ in range(rows):
                sheet.append([_cell(sheet, value) for value in pickle.load(waiting)])
        except BaseException:
            with suppress(Exception):
                book.save(file)  # the only way to have openpyxl delete its temporary copy of the rows
            raise
        book.save(file)


def plain_cell(sheet: Any, value: object) -> Any:
    """A cell for a write-only sheet that is never a formula, or None if it would be empty."""
    return _cell(sheet, _convert(value))


def _convert(value: object) -> object:
    """The value itself if Excel holds it exactly, or else its text."""
    match value:
        case None | bool():
            return value
        case int() if abs(value) < 10**15:
            return value
        case float() if math.isfinite(value):
            return float(value)
        case datetime() | time() if value.tzinfo or value.microsecond % 1000:
            pass
        case date() if value.year > 1900:
            return value
        case time():
            return value
        case timedelta() if value.days >= 0 and not value % timedelta(milliseconds=1):
            return value
    text = _TO_ESCAPE.sub(lambda character: f"_x{ord(character[0]):04X}_", as_text(value))
    if len(text.encode("utf-16-le")) > 2 * MAX_CELL:
        raise ValueError(f"it is over Excel's limit of {MAX_CELL:,} characters")
    return text or None


def _cell(sheet: Any, value: Any) -> object:
    if not isinstance(value, str | float):
        return None if value is None else WriteOnlyCell(sheet, value)
    # Left to itself, openpyxl makes a formula of "=A1" and drops the last digit of a float.
    cell = WriteOnlyCell(sheet, str(value))
    cell.data_type = "s" if isinstance(value, str) else "n"
    return cell
