"""Reads y in the forms that scikit-learn's users give it, and writes predictions back in the same form."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from promptclf.classifiers.rows import is_missing
from promptclf.errors import SettingError
from promptclf.task import NONE, Task, fold, listed

Labels = tuple[str, ...]

UNSTATED_QUESTION = "Which label applies?"  # of a task that was inferred from its labels

_TRUTHS = {"0": 0, "n": 0, "false": 0, "1": 1, "y": 1, "true": 1}


@dataclass(frozen=True)
class Coding:
    """The order of predict_proba's columns, as the task's labels and as the caller's values."""

    labels: list[str]
    classes: NDArray[Any]
    multi_label: bool

    @classmethod
    def of(cls, task: Task, values: dict[str, Any] | None = None) -> Coding:
        """Single labels are sorted, because scikit-learn's metrics take them to be."""
        classes = {label: (values or {}).get(label, label) for label in task.labels}
        labels = task.labels if task.multi_label else sorted(classes, key=classes.__getitem__)
        return cls(labels, np.array([classes[label] for label in labels]), task.multi_label)

    def encode(self, rows: Sequence[Sequence[str]]) -> NDArray[Any]:
        has = indicators(rows, self.labels)
        return has.astype(int) if self.multi_label else self.classes[has.argmax(axis=1)]


def indicators(rows: Sequence[Sequence[str]], labels: Sequence[str]) -> NDArray[np.bool_]:
    return np.array([[label in row for label in labels] for row in rows], bool).reshape(len(rows), len(labels))


def names_of(flags: NDArray[Any], labels: Sequence[str]) -> list[list[str]]:
    """The inverse of `indicators`."""
    return [[labels[column] for column in np.flatnonzero(row).tolist()] for row in flags]


def read_targets(y: Any, task: Task) -> tuple[list[Labels], Coding]:
    """Each row's labels in the task's spelling."""
    values = _values(y)
    if task.multi_label and _is_matrix(values):
        return _from_matrix(values, list(getattr(y, "columns", ())), task), Coding.of(task)
    if not task.multi_label:
        values = [value[0] if _is_list(value) and len(value) == 1 else value for value in values]
        if values and all(_is_number(value) for value in values):
            return _from_numbers(values, task)
    rows, spellings = [], dict[str, str]()
    for position, value in enumerate(values):
        try:
            rows.append(parse_labels(value, task))
        except SettingError as error:
            raise SettingError(f"Row {position}: {error}") from None
        if not task.multi_label:
            spellings.setdefault(rows[-1][0], str(value))
    return rows, Coding.of(task, spellings)


def read_some_labels(y: Any, task: Task) -> list[Labels | None]:
    """As `read_targets`, where a blank stands for a row that nobody has labelled."""
    values = _values(y)
    if not any(map(is_blank, values)):
        return [*read_targets(values if isinstance(y, Iterator) else y, task)[0]]
    if all(map(is_blank, values)):
        return [None] * len(values)
    filler = next(value for value in values if not is_blank(value))  # so that a mistake keeps its row's number
    labels = read_targets([filler if is_blank(value) else value for value in values], task)[0]
    return [None if is_blank(value) else found for value, found in zip(values, labels, strict=True)]


def is_blank(value: object) -> bool:
    """An empty list is no blank: it says that no label applies."""
    return is_missing(value) or (isinstance(value, str) and not value.strip())


def is_positional(y: Any) -> bool:
    """Whether `y` tells labels by their places, not by their names."""
    values = _values(y)
    named = any(isinstance(column, str) for column in getattr(y, "columns", ()))
    return (_is_matrix(values) and not named) or all(map(_is_number, values))


def parse_labels(value: object, task: Task) -> Labels:
    """A cell's labels: a name, a list of names, or names with semicolons, commas or bars between."""
    names = _names(value, task)
    if task.multi_label:
        found = {task.label(name) for name in names if fold(name) != fold(NONE)}
        return tuple(label for label in task.labels if label in found)
    if len(names) != 1:
        raise SettingError(f"it has {len(names)} labels, and the task takes one.")
    if task.yes_no and fold(names[0]) in _TRUTHS:
        return (sorted(task.labels, key=fold)[_TRUTHS[fold(names[0])]],)
    if fold(names[0]) == fold(NONE) and task.fallback and fold(NONE) not in map(fold, task.labels):
        return (task.fallback,)
    return (task.label(names[0]),)


def parse_truth(value: object) -> bool:
    """A cell in a column of ticks."""
    names = [fold(name) for name in _names(value)]
    truths = _TRUTHS | {"no": 0, "yes": 1, "x": 1}
    if names and names[0] not in truths:
        raise SettingError(f"{names[0][:60]!r} is neither a tick (1, x, yes, true) nor a blank (0, no, false).")
    return bool(names and truths[names[0]])


def infer_task(y: Any, inputs: Sequence[str] = ("text",)) -> Task:
    """The task that `y` implies, for a classifier that needs no question."""
    values = _values(y)
    if multi_label := _is_matrix(values) and len(values[0]) > 1:
        labels = [str(name) for name in getattr(y, "columns", range(len(values[0])))]
    else:
        multi_label = any(len(found := _names(value)) > 1 or (_is_list(value) and not found) for value in values)
        names = [name for value in values for name in _names(value)]
        labels = sorted({fold(name): name.strip() for name in reversed(names)}.values())
        labels = [label for label in labels if not (multi_label and fold(label) == fold(NONE))]
    if len(labels) + multi_label < 2:
        raise SettingError(f"Training needs two labels or more, and these rows have {len(labels)}.")
    return Task(question=UNSTATED_QUESTION, labels=labels, multi_label=multi_label, inputs=list(inputs))


def _values(y: Any) -> list[Any]:
    if isinstance(y, str) or not isinstance(y, Iterable):
        raise SettingError("Give a label for each row, as a list.")
    y = y.toarray() if hasattr(y, "toarray") else y.to_numpy() if hasattr(y, "to_numpy") else y
    return list(y.tolist() if isinstance(y, np.ndarray) else y)


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _is_number(value: object) -> bool:
    return isinstance(value, Real | np.bool_) and not is_missing(value)


def _is_matrix(values: Sequence[Any]) -> bool:
    return bool(values) and all(_is_list(row) and len(row) and all(map(_is_number, row)) for row in values)


def _names(value: Any, task: Task | None = None) -> list[str]:
    if isinstance(value, str) and not (task and fold(value) in map(fold, task.labels)):
        if value.lstrip().startswith("["):  # as JSON or Python writes a list
            for text in (value, value.replace("'", '"')):
                with suppress(ValueError, RecursionError):
                    return _names(json.loads(text))
        if task and task.multi_label:
            value = value.split(next((mark for mark in ";|\n" if mark in value), ","))
    items = [item for item in (value if _is_list(value) else [value]) if not is_missing(item)]
    names = [str(int(item)) if isinstance(item, float) and item.is_integer() else str(item) for item in items]
    return [name for name in names if name.strip()]


def _from_matrix(rows: Sequence[Any], columns: Sequence[object], task: Task) -> list[Labels]:
    if any(len(row) != len(task.labels) or not set(row) <= {0, 1} for row in rows):
        raise SettingError(f"Give lists of names, or a 0/1 matrix with a column for each of {listed(task.labels)}.")
    names = [fold(str(column)) for column in columns]
    known = list(map(fold, task.labels))
    if any(name in known and name != label for name, label in zip(names, known, strict=False)):
        raise SettingError(f"Put y's columns in the order in which they are predicted: {listed(task.labels)}.")
    return [tuple(label for label, has in zip(task.labels, row, strict=True) if has) for row in rows]


def _from_numbers(values: Sequence[Any], task: Task) -> tuple[list[Labels], Coding]:
    """Numbers are the labels' names, if those are numbers, and else their positions."""
    kind = type(values[0])
    try:
        numbers = {label: kind(_number(label)) for label in task.labels}
    except ValueError:
        ordered = sorted(task.labels, key=fold) if task.yes_no else sorted(task.labels)
        numbers = {label: kind(position) for position, label in enumerate(ordered)}
    labels = {number: label for label, number in numbers.items()}
    if len(labels) < len(numbers):
        raise SettingError(f"The task {task.name} has {len(numbers)} labels: give their names.")
    for position, value in enumerate(values):
        if value not in labels:
            raise SettingError(f"Row {position}: {value} stands for none of the {len(labels)} labels of {task.name}.")
    return [(labels[value],) for value in values], Coding.of(task, numbers)


def _number(label: str) -> float:
    return float(_TRUTHS[fold(label)] if fold(label) in ("true", "false") else label)
