"""JSON Lines: one object a line."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from promptclf.documents.tables.lines import Lines
from promptclf.documents.tables.table import Columns, Row, Sink, Table
from promptclf.documents.tables.values import as_json
from promptclf.errors import TableError


def read(path: Path, expected: Sequence[str], sheet: str | None) -> Table:
    lines = Lines(path)
    keys: dict[str, None] = {}
    length = 0
    for row in _rows(lines):
        keys |= dict.fromkeys(row.values)
        length += 1
    if not keys:
        raise TableError(f"{path} is empty.")
    return Table(path, list(keys), length, lambda: ((row.number, [*map(row.values.get, keys)]) for row in _rows(lines)))


def _rows(lines: Lines) -> Iterator[Row]:
    decoder = json.JSONDecoder(object_pairs_hook=_object, strict=False)
    for number, line in enumerate(lines, 1):
        if not (line := line.lstrip("\ufeff").rstrip()):  # joined files keep their byte order marks
            continue
        try:
            values = decoder.decode(line)
            if not isinstance(values, dict):
                raise ValueError("it is another kind of value")
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}, character {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            raise TableError(
                f'{lines.path}, line {number} is not a JSON object ({cause}): write one {{"name": value}} a line.'
            ) from None
        yield Row(number, values)


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    values = dict(pairs)
    if len(values) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is repeated")
    return values


@contextmanager
def write(path: Path, file: BinaryIO, columns: Columns, like: Table | None) -> Iterator[Sink]:
    encoder = json.JSONEncoder(ensure_ascii=False)

    def append(cells: list[object]) -> None:
        line = encoder.encode(dict(zip(columns, cells, strict=True)))
        for line_break in "\x85\u2028\u2029":  # some readers split at these
            line = line.replace(line_break, f"\\u{ord(line_break):04x}")
        file.write(f"{line}\n".encode(errors="backslashreplace"))  # a lone surrogate becomes its JSON escape

    yield Sink(lambda column, value: as_json(value), append)
