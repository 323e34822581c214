"""Fits and reads a scikit-learn estimator that knows nothing of tasks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from promptclf.classifiers.targets import indicators
from promptclf.task import Fields, Task


def plain(rows: Sequence[Fields]) -> Any:
    """Texts, as a vectoriser takes them; or for several inputs, a column for each."""
    return [row[0] for row in rows] if len(rows[0]) == 1 else np.array(rows, object)


def fit_estimator(estimator: Any, rows: Sequence[Fields], labels: Sequence[Sequence[str]], task: Task) -> Any:
    return estimator.fit(plain(rows), indicators(labels, task.labels) * 1 if task.multi_label else np.ravel(labels))


def estimated_probabilities(estimator: Any, rows: Sequence[Fields], task: Task) -> NDArray[np.float64]:
    """A column for each of the task's labels, and 0 for one that training lacked."""
    scores = estimator.predict_proba(plain(rows))
    if isinstance(scores, list):  # a forest's: each label has its own classes
        return np.column_stack([s @ (c == 1) for s, c in zip(scores, estimator.classes_, strict=True)])
    if task.multi_label:
        return np.asarray(scores[:, -len(task.labels) :])
    return np.asarray(scores @ indicators([[task.label(str(name))] for name in estimator.classes_], task.labels))
