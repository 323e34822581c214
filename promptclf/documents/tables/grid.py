"""Find the table in a grid of cells, such as a sheet or a CSV file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from promptclf.documents.limits import MAX_COLUMNS
from promptclf.documents.tables.table import Record, Table, check_width, fold
from promptclf.documents.tables.values import as_text

_HEAD = 30  # rows in which the header is looked for
_NOT_A_NAME = re.compile(r"(?s)[\W\d]*|\s.*|.{80,}|\S+ \S+ .*[.;]")  # a number, part of a sentence, a sentence


def filled(cells: Sequence[object]) -> list[int]:
    """The places of the cells that hold something."""
    return [place for place, cell in enumerate(cells) if (cell.strip() if isinstance(cell, str) else cell is not None)]


def count_expected(cells: Sequence[object], expected: Sequence[str]) -> int:
    return len({fold(cell) for cell in cells if isinstance(cell, str)} & {fold(name) for name in expected})


def top_of_table(records: Iterable[Record], expected: Sequence[str]) -> list[Record]:
    """The header and the first rows under it, without titles and empty rows. Empty if the grid is."""
    narrow = ((number, cells[: MAX_COLUMNS + 1]) for number, cells in records)  # enough to be refused
    head = list(islice((record for record in narrow if filled(record[1])), _HEAD))
    shapes = [filled(cells) for _, cells in head]
    return head[max(range(len(head)), key=lambda index: _evidence(head, shapes, index, expected), default=0) :]


def _evidence(head: list[Record], shapes: list[list[int]], index: int, expected: Sequence[str]) -> tuple[int, int]:
    """How surely a row is the header: by its expected names, then by its shape. The first row wins a tie."""
    number, cells = head[index]
    known = count_expected(cells, expected)
    if index == 0:
        return known, 0
    above, places, below = shapes[:index], shapes[index], shapes[index + 1 :]
    title_width = max(map(len, above))
    all_names = all(isinstance(cell := cells[place], str) and not _NOT_A_NAME.fullmatch(cell) for place in places)
    set_apart = all_names and (2 * title_width <= len(places) or head[index - 1][0] < number - 1)
    shaped = (
        set_apart
        and title_width < len(places)
        and all(title[-1] < places[-1] for title in above)  # or that is a header whose first names are blank
        and 2 * sum(len(row) > 1 for row in below) > len(below)
    )
    # One expected name, under a row as full as its own, is more likely a value: "clause" in a column of kinds.
    return known if known > 1 or title_width == 1 or set_apart else 0, len(places) if shaped else 0


def grid_table(path: Path, header: Record, records: Callable[[], Iterable[Record]], blank: object) -> Table:
    """The table under a header. Empty rows and columns are left out, and `blank` fills short rows."""
    start, names = header
    check_width(path, names)

    def body() -> Iterator[Record]:
        return (record for record in records() if record[0] > start and filled(record[1]))

    used, length = set(filled(names)), 0
    for _, cells in body():
        used.update(filled(cells))
        length += 1
    places = sorted(used)

    def pick(cells: Sequence[object]) -> list[object]:
        return [cells[place] if place < len(cells) else blank for place in places]

    columns = [name if isinstance(name, str) else as_text(name) for name in pick(names)]
    return Table(path, columns, length, lambda: ((number, pick(cells)) for number, cells in body()))
