"""Labelled rows as arrays, and the ways to hold some of them out."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, GroupShuffleSplit

from promptclf.classifiers.base import read_labelled
from promptclf.classifiers.targets import Coding, indicators, infer_task
from promptclf.errors import SettingError
from promptclf.task import Fields, Task, fold

FOLDS = 5
HELD_OUT = 0.15  # of the groups
CANDIDATES = 30  # random splits, of which the fairest is taken

TaskSpec = str | os.PathLike[str] | Task | None
Floats = NDArray[np.float64]
Truth = NDArray[np.bool_]
Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Data:
    rows: list[Fields]
    truth: Truth
    """A column for each of the task's labels."""
    groups: NDArray[np.intp]

    @classmethod
    def read(cls, X: Any, y: Any, task: Task, groups: Any = None) -> tuple[Self, Coding]:
        """Without groups, the copies of a text make one."""
        labelled, coding = read_labelled(X, y, task, groups)
        if not labelled:
            raise SettingError("There are no labelled rows.")
        numbers: dict[Hashable, int] = {}
        owners = [fold(max(row.fields, key=len)) if row.group is None else row.group for row in labelled]
        truth = indicators([row.labels for row in labelled], task.labels)
        numbered = np.array([numbers.setdefault(owner, len(numbers)) for owner in owners])
        return cls([row.fields for row in labelled], truth, numbered), coding

    @classmethod
    def read_validation(cls, validation: Any, task: Task) -> Self:
        if not (isinstance(validation, tuple | list) and len(validation) == 2):
            raise SettingError("validation must be a pair: (X, y).")
        try:
            return cls.read(validation[0], validation[1], task)[0]
        except SettingError as error:
            raise SettingError(f"In the validation rows: {error}") from None

    def take(self, positions: Positions) -> Self:
        return type(self)([self.rows[i] for i in positions], self.truth[positions], self.groups[positions])

    def folds(self, seed: int) -> Iterator[tuple[Positions, Positions]]:
        groups = self._separable()
        if (folds := min(FOLDS, len(set(groups)))) > 1:
            yield from GroupKFold(folds, shuffle=True, random_state=seed).split(groups, groups=groups)

    def hold_out(self, seed: int) -> tuple[Positions, Positions]:
        """Rows to train on, and rows to check on. It tries to leave each label in training, and a fair share out."""
        groups = self._separable()
        if len(groups) < 2:
            raise SettingError("One row is too few to train on and to check on: give more, or give validation rows.")
        truth = np.c_[self.truth[:, self.truth.any(axis=0)], np.ones(len(groups), bool)]

        def unfairness(split: tuple[Positions, Positions]) -> tuple[int, float]:
            shares = truth[split[1]].sum(axis=0) / truth.sum(axis=0)
            return int((shares == 1).sum()), float(np.square(shares - HELD_OUT).sum())

        splitter = GroupShuffleSplit(CANDIDATES, test_size=HELD_OUT, random_state=seed)
        splits: Iterator[tuple[Positions, Positions]] = splitter.split(groups, groups=groups)
        return min(splits, key=unfairness)

    def _separable(self) -> NDArray[np.intp]:
        """The groups or, where all rows are of one, the rows."""
        return self.groups if len(set(self.groups)) > 1 else np.arange(len(self.rows))


def read_training(X: Any, y: Any, task: TaskSpec, groups: Any) -> tuple[Task, Coding, Data]:
    """Without a task, y gives the labels and X the inputs."""
    X, y = (list(given) if isinstance(given, Iterator) else given for given in (X, y))  # both are read twice
    loaded = infer_task(y, _inputs(X)) if task is None else Task.load(task)
    data, coding = Data.read(X, y, loaded, groups)
    return loaded, coding, data


def class_weights(counts: NDArray[Any], others: NDArray[Any] | float, balance: float) -> Floats:
    """How much a label's row counts against another row: the same at balance 0, and by its rarity at 1."""
    return np.asarray((np.maximum(others, 1) / np.maximum(counts, 1)) ** balance)


def _inputs(X: Any) -> Sequence[str]:
    if isinstance(X, Mapping) or hasattr(X, "columns"):
        return [str(name) for name in getattr(X, "columns", X)]
    first = next(iter(X), "") if isinstance(X, Iterable) else ""
    if isinstance(first, Mapping):
        return [str(name) for name in first]
    count = len(first) if isinstance(first, list | tuple | np.ndarray) else 1
    return ["text", *(f"text_{number}" for number in range(2, count + 1))]
