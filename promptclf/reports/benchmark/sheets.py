"""A table whose one definition serves the page, Markdown, CSV and the terminal."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from promptclf.documents.tables import write_table
from promptclf.evaluation.statistics import Estimate

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Anywhere: a cell's edge, code, emphasis, a link, HTML or a formula. At the start: a heading, a quotation or a list.
_MARKUP = re.compile(r"[\\|`*~$\[\]&]|<(?! )|(?<![^\W_])_|^[#>+]|^-(?!\d)")


@dataclass(frozen=True)
class Amount:
    """A cost or a p value, shown to two significant digits."""

    value: float


Cell = str | int | float | Amount | Estimate


@dataclass(frozen=True)
class Sheet:
    title: str
    about: str
    rows: list[dict[str, Cell]]
    headings: dict[int, str] = field(default_factory=dict)
    """By the position of the first row that each is about."""

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0])


def shown(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        return shown(cell.value) + ("" if math.isnan(cell.low) else f" ({cell.low:.3f} to {cell.high:.3f})")
    if isinstance(cell, Amount):
        if math.isnan(cell.value):
            return "unknown"
        if 0 < cell.value < 1e-4:
            return "< 0.0001"
        return f"{cell.value:,.0f}" if cell.value >= 10 else f"{cell.value:.2g}"
    if isinstance(cell, float):
        return "–" if math.isnan(cell) else f"{cell:z.3f}"
    return f"{cell:,}" if isinstance(cell, int) else cell


def markdown(title: str, notes: Iterable[str], sheets: Iterable[Sheet]) -> str:
    blocks = [f"# {_escaped(title)}", *map(_escaped, notes)]
    for sheet in (sheet for sheet in sheets if sheet.rows):
        blocks += [f"## {sheet.title}", _escaped(sheet.about)]
        for start, end in pairwise(sorted({0, *sheet.headings, len(sheet.rows)})):
            body = (map(_escaped, map(shown, row.values())) for row in sheet.rows[start:end])
            cells = [map(_escaped, sheet.columns), ["---"] * len(sheet.columns), *body]
            table = "\n".join(f"| {' | '.join(line)} |" for line in cells)
            blocks += [_escaped(sheet.headings.get(start, "")), table]
    return "\n\n".join(filter(None, blocks)) + "\n"


def write_sheets(sheets: Mapping[str, Sheet], folder: Path) -> None:
    for stem, sheet in sheets.items():
        path, rows = folder / f"{stem}.csv", [dict(_plain(row)) for row in sheet.rows]
        if not rows:
            path.unlink(missing_ok=True)  # an earlier run's
            continue
        with write_table(path, {name: type(value) for name, value in rows[0].items()}) as write:
            write({name: value if value == value else None for name, value in row.items()} for row in rows)


def _plain(row: dict[str, Cell]) -> Iterator[tuple[str, object]]:
    for name, cell in row.items():
        yield name, cell.value if isinstance(cell, Amount | Estimate) else cell
        if isinstance(cell, Estimate):
            yield from ((f"{name} low", cell.low), (f"{name} high", cell.high))


def _escaped(text: str) -> str:
    text = _MARKUP.sub(r"\\\g<0>", " ".join(_CONTROL.sub(" ", text).split()))
    return re.sub(r"^(\d+)(?=[.)] )", r"\1\\", text)
