"""A user's labelled table as a data set."""

import re
from dataclasses import replace
from pathlib import Path

from pydantic import InstanceOf

from promptclf.classifiers.base import spelt_alike
from promptclf.classifiers.labelled import read_labelled_table
from promptclf.errors import TableError
from promptclf.evaluation.datasets.base import Dataset, Row, Split
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Task

_KEYS = {"--column": "columns", "--label-column": "label_column", "--group-column": "group_column", "--sheet": "sheet"}
_UNNAMED = re.compile(r"row \d+")  # the reader's name for an empty cell, which both tables may have
_OPTION = re.compile("|".join(_KEYS))


def user_table(
    table: Path,
    task: InstanceOf[Task] | str | Path | None = None,
    test: Path | None = None,
    columns: str | list[str] | None = None,
    label_column: str | None = None,
    group_column: str | None = None,
    sheet: str | None = None,
    positive: str | None = None,
) -> Dataset:
    """`test` is a second table, to test on. Without it, a benchmark splits the first by contract."""
    asked, rows = Task.load(task) if task else None, []
    columns = [columns] if isinstance(columns, str) else columns or []
    files: dict[Split, Path] = {"train": table, "test": test} if test else {"train": table}
    for split, path in files.items():
        try:
            read = read_labelled_table(
                path, asked, columns=columns, label_column=label_column, group_column=group_column, sheet=sheet
            )
        except TableError as error:  # it names options as the other commands spell them
            raise TableError(_OPTION.sub(lambda option: f"`{_KEYS[option[0]]}` under `data`", str(error))) from None
        asked = read.task if asked else read.task.model_copy(update={"name": table.stem})
        for n, (fields, labels) in enumerate(zip(read.rows, read.labels, strict=True)):
            contract, reasoning = read.groups[n] if read.groups else None, read.reasoning[n] if read.reasoning else ""
            rows.append(Row(fields, labels, None if _UNNAMED.fullmatch(contract or "") else contract, split, reasoning))
    names = spelt_alike(row.contract for row in rows)
    rows = [replace(row, contract=name) for row, name in zip(rows, names, strict=True)]
    assert asked is not None
    protocol = Protocol.usual(asked)
    if positive:
        protocol = protocol.model_copy(update={"positive": asked.label(positive)})
    return Dataset(table.stem, asked, rows, protocol, worded=task is not None)
