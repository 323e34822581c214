"""CSV and TSV."""

import csv
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from typing import BinaryIO

from promptclf.documents.limits import MAX_CHARACTERS, TOO_LONG
from promptclf.documents.tables.grid import count_expected, filled, grid_table, top_of_table
from promptclf.documents.tables.lines import Lines
from promptclf.documents.tables.table import Columns, Record, Sink, Table
from promptclf.documents.tables.values import as_text
from promptclf.errors import TableError

_TAB_SUFFIXES = {".tsv", ".tab"}
_ONE_COLUMN = "\udc80"  # a separator that no line holds
_DECLARATION = re.compile(r'(?i)"?sep=([^"\r\n])"?[,;\t ]*[\r\n]*')
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-+=@－＋＝＠])")  # in East Asia, Excel takes the wide forms too
_NUMBER = re.compile(r"'*[-+](?:\d+(?:[.,]\d+)*\.?|\.\d+)(?:[eE][-+]?\d+)?%?")


def read(path: Path, expected: Sequence[str], sheet: str | None) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    lines = Lines(path)
    declared = _DECLARATION.fullmatch(next(iter(lines), ""))
    skip = 1 if declared else 0
    choices = declared[1] if declared else "\t,;|" if path.suffix.lower() in _TAB_SUFFIXES else ",;\t|"
    tops = {choice: top_of_table(_until_fault(_records(lines, choice, skip)), expected) for choice in choices}
    separator = max(tops, key=lambda choice: _fit(tops[choice], expected))
    if not tops[separator] or len(tops[separator][0][1]) == 1:
        separator = _ONE_COLUMN
    top = tops.get(separator) or top_of_table(_records(lines, separator, skip), expected)
    if not top or not any(line.strip(f'{choices}"\r\n ') for line in lines):
        raise TableError(f"{path} is empty.")
    start, names = top[0]
    spaced = len(names) > 1 and all(str(name).startswith(" ") for name in names[1:])  # typed as: id, text, label

    def records() -> Iterator[Record]:
        for number, cells in _records(lines, separator, skip, spaced):
            # Empty cells at the end are padding, unless a ", " in the text has pushed them there.
            surplus = cells[len(names) :]
            if number > start and surplus and (filled(surplus) or any(re.match(r" \S", cell) for cell in cells[1:])):
                raise TableError(
                    f"{path}, row {number} has {len(cells)} cells, but the header has {len(names)}: "
                    f"put double quotes around text that holds {separator!r}, or name every column."
                )
            yield number, cells

    table = grid_table(path, next(islice(records(), start - 1, None)), records, "")
    table.separator = None if separator == _ONE_COLUMN else separator
    return table


def _fit(top: list[Record], expected: Sequence[str]) -> tuple[int, bool, float, int]:
    """How well a separator has split the first rows."""
    if not top:
        return 0, False, 0, 0
    start, names = top[0]
    even = sum(len(cells) == len(names) for _, cells in top) / (start + len(top))  # rows above count against it
    return count_expected(names, expected), len(names) > 1, even, len(names)


def _until_fault(records: Iterator[Record]) -> Iterator[Record]:
    with suppress(TableError):  # if the separator is the right one, the full pass reports it
        yield from records


def _records(lines: Lines, separator: str, skip: int, spaced: bool = False) -> Iterator[tuple[int, list[str]]]:
    line = ""
    source = ((line := text) for text in islice(lines, skip, None))
    reader = csv.reader(source, delimiter=separator, skipinitialspace=spaced, strict=True)
    for number in count(1):
        first = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if separator not in ("\t", _ONE_COLUMN) or reader.line_num > first or "expected after" not in str(error):
                place = f"row {number}" if first + skip == number else f"row {number} (line {first + skip})"
                raise TableError(f"{lines.path}, {place} has {_fault(error)}.") from None
            cells = line.rstrip("\r\n").split(separator)  # these files are often written unquoted: "Fee" means...
        yield number, [cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell for cell in cells]


def _fault(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"an unclosed quote, or a cell {TOO_LONG}"
    return 'an unclosed or stray quote: put the whole cell in quotes, and write each quote inside it as ""'


def _needs_guard(text: str) -> bool:
    """Whether a spreadsheet might run the text. Leading apostrophes are looked past, so a guard can be undone."""
    return bool(_FORMULA.match(text)) and not _NUMBER.fullmatch(text)


def guarded(text: str) -> str:
    """The text as a cell that no spreadsheet runs, and that reads back as it was."""
    return f"'{text}" if _needs_guard(text) else text


def _cell(value: object) -> str:
    text = as_text(value)
    if "\0" in text:
        raise ValueError("it has a NUL character")
    return guarded(text)


@contextmanager
def write(path: Path, file: BinaryIO, columns: Columns, like: Table | None) -> Iterator[Sink]:
    separator = ","
    if path.suffix.lower() in _TAB_SUFFIXES:
        separator = "\t"
    elif like is not None and like.separator and like.path.suffix.lower() not in _TAB_SUFFIXES:
        separator = like.separator
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=path.parent) as body:
        writer = csv.writer(body, delimiter=separator)
        writer.writerow(map(_cell, columns))
        yield Sink(lambda column, value: _cell(value), writer.writerow)
        # Excel needs a byte order mark to read UTF-8, but `csv` takes it for part of a name: so only where it matters.
        body.seek(0)
        if not all(line.isascii() for line in body):
            file.write(b"\xef\xbb\xbf")
        body.seek(0)
        file.writelines(line.encode() for line in body)
