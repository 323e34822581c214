"""A cascade's cheap side: one model or several, with what they say of rows that they have not seen."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import has_fit_parameter

from promptclf.classifiers.base import Classifier, check_alike
from promptclf.classifiers.cascade.routing import log_odds
from promptclf.classifiers.estimators import estimated_probabilities, fit_estimator
from promptclf.classifiers.supervised import BASELINES, baseline, is_saved_model, load_classifier
from promptclf.classifiers.supervised.base import Supervised
from promptclf.classifiers.supervised.calibration import Calibration, macro_f1
from promptclf.classifiers.supervised.data import Data, Floats, Truth
from promptclf.classifiers.supervised.linear import Linear
from promptclf.classifiers.supervised.weighing import pool
from promptclf.classifiers.targets import names_of
from promptclf.errors import SettingError
from promptclf.progress import Progress
from promptclf.prompting.thresholds import highest
from promptclf.task import Fields, Task, listed

SEEN = 0.25  # a saved model that makes less than this share of its usual errors has seen the rows
EVIDENT = 5  # errors that it must usually make on so many rows, for that to tell


def members_of(cheap: Any) -> list[Any]:
    """Checked, and not yet loaded."""
    members = list(cheap) if isinstance(cheap, list | tuple) and cheap else [cheap]
    for member in members:
        if isinstance(member, str | os.PathLike):
            if member not in BASELINES and not is_saved_model(member):
                raise SettingError(f"{os.fspath(member)!r} is not a saved model, nor a baseline: {listed(BASELINES)}.")
        elif not (hasattr(member, "fit") and hasattr(member, "predict_proba")):
            raise SettingError(
                f"A cheap model is a baseline, a folder or has fit and predict_proba, unlike {member!r}."
            )
    return members


@dataclass(frozen=True)
class Cheap:
    task: Task
    members: list[Any]
    weights: Floats
    calibration: Calibration | None
    """None for one trained baseline, which has its own."""

    @classmethod
    def fit(cls, cheap: Any, task: Task, data: Data, seed: int, progress: Progress) -> tuple[Self, Floats]:
        """Also gives each row's held-out probabilities: NaN where there are none."""
        members, held_out = zip(*(_fit(each, task, data, seed, progress) for each in members_of(cheap)), strict=True)
        each = np.array(held_out)
        usable = ~np.isnan(each).any(axis=(0, 2))
        if not usable.any():
            raise SettingError("A cascade needs labelled rows to hold out, and these are too few or too alike.")
        if len(members) == 1 and isinstance(members[0], Supervised):
            return cls(task, list(members), np.ones(1), None), each[0]
        # A label that a member never met in a fold is the calibration's to rule out, and no fault of the member.
        fair = usable & ~(data.truth & (each == 0).all(axis=0)).any(axis=1)
        odds, truth = log_odds(each[:, fair], task.multi_label), data.truth[fair]
        weights = pool(odds, truth, task.multi_label, np.full(len(each), 1 / len(each)))
        taught = np.asarray(data.truth.any(axis=0) | each[:, usable].any(axis=(0, 1)))
        calibration = Calibration.fit(np.tensordot(weights, odds, 1), truth, taught, task.multi_label)
        fitted = cls(task, list(members), weights, calibration)
        return fitted, fitted._pooled(each)

    @property
    def thresholds(self) -> Floats:
        return (self.calibration or self.members[0].calibration_).thresholds

    def probabilities(self, rows: Sequence[Fields]) -> Floats:
        return self._pooled(np.array([_probabilities(member, rows, self.task) for member in self.members]))

    def _pooled(self, each: Floats) -> Floats:
        if self.calibration is None:
            return np.asarray(each[0])
        return self.calibration.probabilities(np.tensordot(self.weights, log_odds(each, self.task.multi_label), 1))


def _fit(member: Any, task: Task, data: Data, seed: int, progress: Progress) -> tuple[Any, Floats]:
    """The fitted model, and its held-out probabilities."""
    if member in BASELINES:
        member = baseline(member, seed=seed)
    elif isinstance(member, str | os.PathLike):
        return _fitted_already(load_classifier(member), task, data)
    elif isinstance(member, FrozenEstimator):
        return _fitted_already(member.estimator, task, data)
    fitted = _train(member, task, data, progress)
    if isinstance(fitted, Linear):  # it has cross-validated itself
        return fitted, fitted.calibration_.probabilities(fitted.out_of_fold_)
    held_out = np.full(data.truth.shape, np.nan)
    for seen, unseen in data.folds(seed):
        if (data.truth[seen] != data.truth[seen[0]]).any():  # most estimators refuse rows that are all of one label
            trained = _train(member, task, data.take(seen), progress)
            held_out[unseen] = _probabilities(trained, data.take(unseen).rows, task)
    return fitted, held_out


def _fitted_already(member: Any, task: Task, data: Data) -> tuple[Any, Floats]:
    """The rows serve as its held-out ones. If it had learnt from them, every bound would be too hopeful."""
    if isinstance(member, Classifier):
        check_alike(member.task_, task)
    probabilities = _probabilities(member, data.rows, task)
    if isinstance(member, Supervised) and member.held_out_["rows"]:
        chosen: Truth = probabilities >= member.thresholds() if task.multi_label else highest(probabilities)
        usual, here = 1 - member.held_out_["macro_f1"], 1 - macro_f1(data.truth, chosen)
        if here < SEEN * usual and usual * data.truth.sum() >= EVIDENT:
            raise SettingError(
                f"The saved model seems to have been trained on these rows: its macro-F1 is {1 - here:.2f} on them "
                f"and was {1 - usual:.2f} on held-out ones. Give other rows, or name its baseline, {member.name}."
            )
    return member, probabilities


def _train(member: Any, task: Task, data: Data, progress: Progress) -> Any:
    member, labels = clone(member), names_of(data.truth, task.labels)
    if not isinstance(member, Classifier):
        return fit_estimator(member, data.rows, labels, task)
    member.set_params(**{key: task for key, own in member.get_params().items() if key.endswith("task") and not own})
    options = {"progress": progress} if has_fit_parameter(member, "progress") else {}
    check_alike(member.fit(data.rows, labels, data.groups, **options).task_, task)
    return member


def _probabilities(member: Any, rows: Sequence[Fields], task: Task) -> Floats:
    if not isinstance(member, Classifier):
        return estimated_probabilities(member, rows, task)
    return member.predict_proba(rows)[:, [member.coding_.labels.index(label) for label in task.labels]]
