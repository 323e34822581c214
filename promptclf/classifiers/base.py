"""The interface that every classifier has, over scikit-learn's."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from promptclf.classifiers.ordering import check_order
from promptclf.classifiers.rows import MAX_CHARACTERS, read_rows
from promptclf.classifiers.targets import Coding, is_positional, read_targets
from promptclf.errors import ModelError, SettingError
from promptclf.prediction import FailedRowsError, Prediction
from promptclf.progress import Progress, no_progress
from promptclf.prompting.examples import Labelled
from promptclf.task import Fields, Task, fold


class Classifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """A subclass implements `fit`, which sets `task_` and `coding_`, and `_classify`."""

    task_: Task
    coding_: Coding

    @abstractmethod
    def _classify(self, rows: Sequence[Fields], progress: Progress) -> list[Prediction]:
        """One prediction for each row. No field is empty."""

    def _ready(self) -> Classifier:
        """The fitted classifier that answers for this one."""
        check_is_fitted(self)
        return self

    @property
    def classes_(self) -> NDArray[Any]:
        return self._ready().coding_.classes

    def classify(self, X: Any, *, progress: Progress = no_progress) -> list[Prediction]:
        """Every row's outcome, in order. A row that fails has a status and no labels, and stops no other."""
        ready = self._ready()
        rows = read_rows(X, ready.task_.inputs)
        faults = [fault_in(row, ready.task_) for row in rows]
        usable = [row for row, fault in zip(rows, faults, strict=True) if not fault]
        answers = iter(ready._classify(usable, progress) if usable else [])
        return [fault or next(answers) for fault in faults]

    def predict(self, X: Any) -> NDArray[Any]:
        """A label for each row or, for a multi-label task, a 0/1 matrix. Raises FailedRowsError if any row fails."""
        ready = self._ready()
        return ready.coding_.encode([prediction.labels or [] for prediction in ready._answered(X)])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A column for each of `classes_`."""
        ready = self._ready()
        scores = []
        for prediction in ready._answered(X, "abstained"):
            if prediction.probabilities is None:
                raise ModelError("This model gives no token scores. Use predict, or vote with self_consistency.")
            scores.append([prediction.probabilities[label] for label in ready.coding_.labels])
        return np.array(scores, float).reshape(len(scores), len(ready.coding_.labels))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows whose labels are exactly right. `y` may be in any form that `fit` takes."""
        ready = self._ready()
        truth = ready.coding_.encode(read_targets(y, ready.task_)[0])
        return float(accuracy_score(truth, ready.predict(X), sample_weight=sample_weight))

    def __getstate__(self) -> dict[str, Any]:
        """A URL's password or query may be a key, which no pickle holds."""
        state = dict(super().__getstate__())
        if state.get("base_url"):
            from promptclf.models.hosted.endpoint import Endpoint

            state["base_url"] = Endpoint(state["base_url"]).public_url
        return state

    def __copy__(self) -> Self:
        """Unlike a pickle, it keeps all."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.classifier_tags.multi_label = True
        return tags

    def _answered(self, X: Any, *allowed: str) -> list[Prediction]:
        predictions = self.classify(X)
        if any(prediction.status not in ("ok", *allowed) for prediction in predictions):
            raise FailedRowsError(predictions)
        return predictions


def read_labelled(
    X: Any, y: Any, task: Task, groups: Any = None, reasoning: Any = None
) -> tuple[list[Labelled], Coding]:
    """What `fit` was given, checked."""
    rows = read_rows(X, task.inputs)
    y = list(y) if isinstance(y, Iterator) else y
    labels, coding = read_targets(y, task)
    owners = [None] * len(rows) if groups is None else spelt_alike(groups)
    workings = [("",)] * len(rows) if reasoning is None else read_rows(reasoning, ["reasoning"])
    for name, column in (("labels", labels), ("groups", owners), ("reasonings", workings)):
        if len(column) != len(rows):
            raise SettingError(f"There are {len(rows)} rows and {len(column)} {name}.")
    for position, row in enumerate(rows):
        if fault := fault_in(row, task):
            raise SettingError(f"Row {position}: {fault.error}")
    if is_positional(y):
        check_order(rows, labels, task, coding.labels)
    columns = zip(rows, labels, workings, owners, strict=True)
    return [Labelled(row, names, working or None, owner) for row, names, (working,), owner in columns], coding


def spelt_alike[Name](groups: Iterable[Name]) -> list[Name]:
    """Each name in its first spelling, since two would put one contract on both sides of a split."""
    first: dict[object, Name] = {}
    return [first.setdefault(fold(name), name) if isinstance(name, str) else name for name in groups]


def check_alike(own: Task, task: Task) -> None:
    """A classifier may word a task in its own way, but must take the same rows and give the same labels."""
    if (set(own.labels), own.multi_label, len(own.inputs)) != (set(task.labels), task.multi_label, len(task.inputs)):
        raise SettingError(f"The model's task must have the labels and inputs of {task.name}.")


def fault_in(row: Fields, task: Task) -> Prediction | None:
    """The outcome of a row that no classifier can take."""
    if not all(row):
        return Prediction("invalid", error=f"The row's {task.inputs[row.index('')]} is empty.")
    if sum(map(len, row)) > MAX_CHARACTERS:
        return Prediction("too_long", error=f"The row is over the limit of {MAX_CHARACTERS:,} characters.")
    return None
