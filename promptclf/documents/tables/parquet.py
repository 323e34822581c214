"""Parquet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from promptclf.documents.tables.arrow_types import conform, schema_of
from promptclf.documents.tables.table import Columns, Record, Sink, Table, checked
from promptclf.documents.tables.values import as_text
from promptclf.errors import TableError

_READ_ROWS = 256
_GROUP_ROWS = 4096


def read(path: Path, expected: Sequence[str], sheet: str | None) -> Table:
    def records() -> Iterator[Record]:
        with _open(path) as file:
            batches = file.iter_batches(_READ_ROWS, use_threads=False)
            rows = (row for batch in batches for row in zip(*map(_values, batch), strict=True))
            yield from (checked(path, record) for record in enumerate(rows, 1))

    with _open(path) as file:
        schema = file.schema_arrow
    if not schema.names:
        raise TableError(f"{path} is empty.")
    table = Table(path, schema.names, sum(1 for _ in records()), records)
    table.arrow_types = schema.types
    return table


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    with path.open("rb") as source:
        try:
            yield pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            cause = " ".join(str(error).split()).rstrip(".")
            raise TableError(f"{path} cannot be read as Parquet ({cause}): export it again.") from None


def _values(column: Any) -> list[Any]:
    values: list[Any] = column.to_pylist()
    if pa.types.is_map(column.type) and pa.types.is_string(column.type.key_type):
        return [None if pairs is None else dict(pairs) for pairs in values]
    return values


@contextmanager
def write(path: Path, file: BinaryIO, columns: Columns, like: Table | None) -> Iterator[Sink]:
    types = schema_of(columns, like)
    schema = pa.schema([(as_text(name), kind) for name, kind in types.items()])
    group: list[list[object]] = []

    def flush() -> None:
        if group:
            arrays = map(pa.array, zip(*group, strict=True), schema.types, strict=True)
            writer.write_table(pa.table(list(arrays), schema=schema))
            group.clear()

    def append(cells: list[object]) -> None:
        group.append(cells)
        if len(group) == _GROUP_ROWS:
            flush()

    with pq.ParquetWriter(file, schema) as writer:
        yield Sink(lambda column, value: conform(value, types[column]), append)
        flush()
