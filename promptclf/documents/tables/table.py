"""What every format gives: rows under named columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from promptclf.documents.limits import MAX_CHARACTERS, MAX_COLUMNS, TOO_LONG
from promptclf.errors import TableError

Columns = Mapping[str, type | None]
Record = tuple[int, Sequence[object]]  # a row's number and cells


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it; for JSONL, the line
    values: dict[str, object]


class Sink(NamedTuple):
    """A file that is being written."""

    convert: Callable[[str, object], object]  # a column's value as a cell; ValueError if the format cannot hold it
    append: Callable[[list[Any]], object]  # a row of converted cells


class Table:
    """A file that has been checked to its end. Each iteration reads it again."""

    separator: str | None = None  # of a CSV or TSV file with several columns
    arrow_types: Sequence[Any] = ()  # of a Parquet file's columns

    def __init__(self, path: Path, header: Sequence[str], length: int, records: Callable[[], Iterable[Record]]) -> None:
        check_width(path, header)
        self.path = path
        self.columns = _unique(header)
        self._header = dict(zip(self.columns, header, strict=True))
        self._length = length
        self._records = records
        self._version = _version(path)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Row]:
        with reading(self.path):
            if _version(self.path) != self._version:
                raise TableError(f"{self.path} has changed since it was opened: run again.")
            for number, cells in self._records():
                yield Row(number, dict(zip(self.columns, cells, strict=True)))

    def find(self, *names: str) -> str | None:
        """The column that has the first of these names, ignoring letter case, spacing and underscores."""
        for name in names:
            exact = [column for column, given in self._header.items() if name in (column, given)]
            found = exact or [column for column, given in self._header.items() if fold(name) == fold(given)]
            if len(found) > 1:
                listed = ", ".join(repr(self._header[column]) for column in found)
                raise TableError(f"{self.path} has {len(found)} columns that could be {name!r} ({listed}): rename one.")
            if found:
                return found[0]
        return None


def check_width(path: Path, header: Sequence[object]) -> None:
    if len(header) > MAX_COLUMNS:
        raise TableError(f"{path} is over the limit of {MAX_COLUMNS:,} columns.")


def checked(path: Path, record: Record) -> Record:
    """For a format that has no lines, whose limit would be that of its cells too."""
    if any(isinstance(cell, str) and len(cell) > MAX_CHARACTERS for cell in record[1]):
        raise TableError(f"{path}, row {record[0]} has a cell {TOO_LONG}.")
    return record


def fold(name: str) -> str:
    return re.sub(r"[\s_\u200b\ufeff]+", "", name).casefold()


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report the system's errors as the table's."""
    try:
        yield
    except FileNotFoundError:
        raise TableError(f"{path} does not exist.") from None
    except OSError as error:
        raise TableError(f"{path} cannot be read: {error.strerror or error}.") from None


def _unique(header: Sequence[str]) -> list[str]:
    """Name a blank column by its place, and number a repeated name."""
    given, counts = set(header), Counter[str]()
    columns: dict[str, None] = {}
    for place, name in enumerate(header, 1):
        stem = column = name if name.strip() else f"column_{place}"
        while column in columns or (column != name and column in given):
            counts[stem] += 1
            column = f"{stem}_{counts[stem] + 1}"
        columns[column] = None
    return list(columns)


def _version(path: Path) -> tuple[int, int]:
    info = path.stat()
    return info.st_size, info.st_mtime_ns
