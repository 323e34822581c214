"""Reads a user's table of queries, passages and how relevant each is."""

import math
from pathlib import Path

from promptclf.classifiers.labelled import read_training_table
from promptclf.classifiers.rerankers.trained import Judgement
from promptclf.classifiers.rows import as_text
from promptclf.classifiers.targets import parse_truth
from promptclf.documents.tables.columns import TEXT_COLUMNS
from promptclf.errors import SettingError, TableError
from promptclf.task import listed

_COLUMNS = (("query", "question", "search"), TEXT_COLUMNS, ("grade", "relevance", "relevant", "score", "label"))


def read_judgements(path: Path, sheet: str | None = None) -> list[Judgement]:
    table = read_training_table(path, [name for names in _COLUMNS for name in names], sheet)
    columns = [column for names in _COLUMNS if (column := table.find(*names))]
    if len(columns) < len(_COLUMNS):
        found = listed(repr(column[:40]) for column in table.columns)
        raise TableError(f"{path} needs the columns query, text and grade. Its header has {found}.")
    judgements = []
    for row in table:
        query, passage, grade = cells = [as_text(row.values[column]) for column in columns]
        if not all(cells):
            raise TableError(f"{path}, row {row.number}: its {columns[cells.index('')]} is empty.")
        try:
            judgements.append(Judgement(query, passage, _grade(grade)))
        except SettingError:
            raise TableError(f"{path}, row {row.number}: {grade[:40]!r} is not a number, yes or no.") from None
    return judgements


def _grade(cell: str) -> float:
    try:
        grade = float(cell.replace(",", "."))
    except ValueError:
        grade = math.nan
    return grade if math.isfinite(grade) else float(parse_truth(cell))
