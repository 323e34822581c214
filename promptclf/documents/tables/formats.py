"""Pick a table's format by its extension, and do what all formats share."""

import shutil
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, Protocol

from promptclf.documents.tables.table import Columns, Sink, Table, reading
from promptclf.errors import TableError
from promptclf.files import open_private

_WRITTEN = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], "delimited"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}
_READ = _WRITTEN | {".xlsm": "xlsx"}
_SAVE_AS = {".xls": ".xlsx or .csv", ".ods": ".xlsx or .csv", ".json": ".jsonl, with one object a line"}
_NAMES = ".csv, .tsv, .jsonl, .parquet or .xlsx"
# Leading bytes, the format that has them, and what to say if the extension names another.
_SIGNATURES = [
    (b"PK\x03\x04", "xlsx", "a workbook or a ZIP archive: rename it to .xlsx, or unpack it"),
    (b"PAR1\x15", "parquet", "a Parquet file: rename it to .parquet"),
    (b"\xd0\xcf\x11\xe0", None, "an encrypted or old Excel file: save it as .xlsx without a password"),
    (b"\x1f\x8b", None, "compressed: unpack it"),
    (b"%PDF-", None, f"a PDF file: save the table as {_NAMES}"),
]


class _Format(Protocol):
    """A module of this package. It is imported on first use, and its library with it."""

    def read(self, path: Path, expected: Sequence[str], sheet: str | None) -> Table: ...

    def write(
        self, path: Path, file: BinaryIO, columns: Columns, like: Table | None
    ) -> AbstractContextManager[Sink]: ...


def _load(name: str) -> _Format:
    return import_module(f"{__package__}.{name}")


def is_table(path: str | Path) -> bool:
    return Path(path).suffix.lower() in _READ | _SAVE_AS


def read_table(path: str | Path, *, expected: Sequence[str] = (), sheet: str | None = None) -> Table:
    """Check a whole file and return its table, or raise TableError with the row and the cause.

    `expected` are names that the header may have, which help to find it. `sheet` applies to workbooks only.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    with reading(path):
        if not stat.S_ISREG(path.stat().st_mode):
            raise TableError(f"{path} is a folder or a pipe: name a table's file.")
        if suffix not in _READ:
            raise TableError(f"{path} cannot be read as a table: save it as {_SAVE_AS.get(suffix, _NAMES)}.")
        with path.open("rb") as file:
            head = file.read(8)
        if not head:
            raise TableError(f"{path} is empty.")
        for signature, name, advice in _SIGNATURES:
            if head.startswith(signature) and name != _READ[suffix]:
                raise TableError(f"{path} is {advice}.")
        return _load(_READ[suffix]).read(path, expected, sheet)


def check_writable(path: str | Path) -> None:
    """Raise TableError unless a table can be written there. Makes the folder, but no file."""
    path = Path(path)
    with _writing(path):
        if path.suffix.lower() not in _WRITTEN:
            raise ValueError(f"end its name with {_NAMES}")
        if path.exists() and not path.is_file():
            raise ValueError("it is a folder or a pipe")
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()


@contextmanager
def write_table(
    path: str | Path, columns: Columns, like: Table | None = None
) -> Iterator[Callable[[Iterable[Mapping[str, object]]], None]]:
    """Give a function that adds rows. The file appears whole when the block ends, or not at all.

    `columns` maps each name to `str`, `int`, `float`, `list` (of labels) or `dict` (label to float), or to None if
    the column comes from `like`. A value of `like` that the format cannot hold raises TableError on entry.
    """
    path = Path(path)
    check_writable(path)
    written = 0

    def convert(values: Mapping[str, object], names: Iterable[str], place: str) -> list[object]:
        cells = []
        for name in names:
            try:
                cells.append(sink.convert(name, values.get(name)))
            except ValueError as error:
                raise TableError(f"{path} cannot hold column {name!r} of {place}: {error}. Use .jsonl.") from None
        return cells

    def write(rows: Iterable[Mapping[str, object]]) -> None:
        nonlocal written
        for values in rows:
            written += 1
            try:  # quicker than _writing, for each of many rows
                sink.append(convert(values, columns, f"data row {written}"))
            except (OSError, ValueError) as error:
                raise _unwritten(path, error) from None

    with ExitStack() as stack:
        with _writing(path):
            file = stack.enter_context(_nameless(path))
            sink = stack.enter_context(_load(_WRITTEN[path.suffix.lower()]).write(path, file, columns, like))
        if like is not None:
            kept = [name for name, kind in columns.items() if kind is None]
            for row in like:
                convert(row.values, kept, f"{like.path}, row {row.number}")
        yield write  # outside _writing: the caller's own errors pass unchanged
        with _writing(path):
            stack.close()


@contextmanager
def _nameless(path: Path) -> Iterator[BinaryIO]:
    """A run may take hours. Until its end the rows are in a file with no name, so a kill leaves none of them."""
    rows = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115
    try:
        yield rows
        rows.seek(0)
        with open_private(path) as file:
            shutil.copyfileobj(rows, file)
    finally:
        with suppress(OSError):  # a full disk fails again here, which would hide the first error
            rows.close()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise _unwritten(path, error) from None


def _unwritten(path: Path, error: Exception) -> TableError:
    return TableError(f"{path} cannot be written: {getattr(error, 'strerror', None) or error}.")
