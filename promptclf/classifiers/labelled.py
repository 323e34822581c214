"""Finds the text and the labels in a user's table."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from promptclf.classifiers.rows import as_text
from promptclf.classifiers.targets import Labels, infer_task, is_blank, parse_labels, parse_truth
from promptclf.documents.tables import Row, Table, read_table
from promptclf.documents.tables.columns import GROUP_COLUMNS, TEXT_COLUMNS, find_column
from promptclf.errors import SettingError, TableError
from promptclf.task import Fields, Task, listed

MAX_LABELLED = 1_000_000  # rows
LABEL_COLUMNS = ("label", "labels", "answer", "category", "class")
INPUT_SUFFIX = " (input)"  # a column named "party (input)" is the input "party"


@dataclass(frozen=True)
class LabelledTable:
    task: Task
    rows: list[Fields]
    labels: list[Labels]
    groups: list[str] | None
    reasoning: list[str] | None


@dataclass(frozen=True)
class Inputs:
    """Where each of a task's inputs comes from: a column, or one value for all rows."""

    names: Sequence[str]
    columns: Mapping[str, str]
    constants: Mapping[str, str]

    @classmethod
    def of(
        cls, table: Table, names: Sequence[str], given: Sequence[str] = (), constants: Mapping[str, str] | None = None
    ) -> Inputs:
        """`given` names the columns of the inputs that are not constant, in order."""
        constants = constants or {}
        wanted = [name for name in names if name not in constants]
        if len(given) > len(wanted):
            raise SettingError(f"{len(given)} columns are named, but the task takes {listed(wanted)}.")
        columns = {}
        for position, name in enumerate(wanted):
            usual = [name, *TEXT_COLUMNS] if name == "text" else [name, name + INPUT_SUFFIX]
            if position == 0 and _marked_inputs(table):  # they follow the text, whatever the task calls it
                usual += TEXT_COLUMNS
            columns[name] = find_column(table, given[position : position + 1] or usual, "--column")
        return cls(names, columns, constants)

    def read(self, row: Row) -> Fields:
        return tuple(as_text(self.constants.get(name) or row.values[self.columns[name]]) for name in self.names)


@dataclass(frozen=True)
class LabelCells:
    """Where a row's labels are: in one column, or ticked in a column for each label."""

    column: str
    ticks: Mapping[str, str]

    @classmethod
    def of(cls, table: Table, task: Task | None, given: str | None, optional: bool = False) -> LabelCells:
        """With `optional`, a table may have no labels, and then every row is blank."""
        ticks = _tick_columns(table, task) if task and task.multi_label and not given else {}
        if ticks or (optional and not (given or table.find(*LABEL_COLUMNS))):
            return cls("", ticks)
        return cls(find_column(table, [given] if given else LABEL_COLUMNS, "--label-column"), {})

    def blank(self, row: Row) -> bool:
        return all(is_blank(row.values[column]) for column in (self.column, *self.ticks.values()) if column)

    def read(self, row: Row, task: Task) -> Labels:
        ticked = [label for label, tick in self.ticks.items() if parse_truth(row.values[tick])]
        return parse_labels(ticked if self.ticks else row.values[self.column], task)


def read_training_table(path: Path, expected: Sequence[str], sheet: str | None) -> Table:
    """One that is to be held in memory."""
    table = read_table(path, expected=expected, sheet=sheet)
    if not len(table):
        raise TableError(f"{table.path} has no rows.")
    if len(table) > MAX_LABELLED:
        raise TableError(f"{table.path} is over the limit of {MAX_LABELLED:,} labelled rows: give a sample.")
    return table


def find_group_column(table: Table, given: str | None) -> str | None:
    return find_column(table, [given], "--group-column") if given else table.find(*GROUP_COLUMNS)


def read_labelled_table(
    path: str | os.PathLike[str],
    task: Task | None,
    *,
    columns: Sequence[str] = (),
    label_column: str | None = None,
    group_column: str | None = None,
    sheet: str | None = None,
    constants: Mapping[str, str] | None = None,
) -> LabelledTable:
    """Without a task, the labels that occur make one. It is multi-label if a cell holds a list or a semicolon."""
    names = task.inputs if task else list(columns) if len(columns) > 1 else ["text"]
    expected = [*columns, *names, *TEXT_COLUMNS, *filter(None, [label_column, group_column]), *LABEL_COLUMNS]
    table = read_training_table(Path(path), expected, sheet)
    if table.find("model_label") and table.find("labelled_by") and not label_column:
        raise TableError(f"{table.path} is model-labelled: give it a --teacher, or choose with --label-column.")
    if not (task or columns):
        names = [*names, *_marked_inputs(table)]
    constants = {name: value for name, value in (constants or {}).items() if not table.find(name, name + INPUT_SUFFIX)}
    inputs = Inputs.of(table, names, columns, constants)

    cells = LabelCells.of(table, task, label_column)
    records = list(table)  # each pass over a table parses its file again
    task = task or infer_task([_split(row.values[cells.column]) for row in records], names)

    rows, labels = [], []
    for row in records:
        try:
            rows.append(inputs.read(row))
            if not all(rows[-1]):
                raise SettingError(f"its {names[rows[-1].index('')]} is empty.")
            labels.append(cells.read(row, task))
        except SettingError as error:
            raise TableError(f"{table.path}, row {row.number}: {error}") from None

    group = find_group_column(table, group_column)
    groups = [as_text(row.values[group]) or f"row {row.number}" for row in records] if group else None
    working = table.find("reasoning")
    reasoning = [as_text(row.values[working]) for row in records] if working else None
    return LabelledTable(task, rows, labels, groups, reasoning)


def _marked_inputs(table: Table) -> list[str]:
    return [column[: -len(INPUT_SUFFIX)] for column in table.columns if column.lower().endswith(INPUT_SUFFIX)]


def _tick_columns(table: Table, task: Task) -> dict[str, str]:
    """A multi-label task's labels may each have a column of ticks. Then all must, or a misspelt one would be lost."""
    ticks = {label: column for label in task.labels if (column := table.find(label))}
    named, missing = table.find(*LABEL_COLUMNS), [label for label in task.labels if label not in ticks]
    if ticks and named:
        raise TableError(
            f"{table.path} has a column {named!r}, and columns named after labels. "
            "Give --label-column to read the one, or rename it to read the others."
        )
    if ticks and missing:
        raise TableError(f"{table.path} has a column for some labels, but none for {listed(missing)}.")
    return ticks


def _split(cell: object) -> object:
    if isinstance(cell, str) and ";" in cell and not cell.lstrip().startswith("["):
        return cell.split(";")
    return cell
