"""CascadeClassifier."""

import os
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Self, cast

import numpy as np

from promptclf.classifiers.base import Classifier
from promptclf.classifiers.cascade.members import Cheap, members_of
from promptclf.classifiers.cascade.routing import Router, can_lean
from promptclf.classifiers.cascade.second_look import Look, SecondLook
from promptclf.classifiers.cascade.trust import Trust
from promptclf.classifiers.parameters import check_parameters
from promptclf.classifiers.prompt import PromptClassifier
from promptclf.classifiers.supervised.data import Floats, TaskSpec, read_training
from promptclf.classifiers.targets import names_of
from promptclf.errors import ModelError, SettingError
from promptclf.models import Model, Usage
from promptclf.models.planning import Plan, Planner
from promptclf.prediction import Prediction, for_each_row
from promptclf.progress import Progress, no_progress
from promptclf.task import Fields, Task

METHOD = "second_look"
BUDGET = 0.05  # unless there is a precision or a recall to hold
_PROMPTING = ("model", "shots", "shortlist", "samples", "calibration_rows", "base_url", "max_cost", "store", "seed")


class CascadeClassifier(Classifier):
    """A cheap model answers what it is sure of, and a prompted model helps with the rest. See docs/cascade.md."""

    def __init__(
        self,
        task: TaskSpec = None,
        cheap: Any = "stack",
        model: str | os.PathLike[str] | Model = "local",
        *,
        budget: float | None = None,
        precision: float | None = None,
        recall: float | None = None,
        abstain: bool = False,
        method: str | os.PathLike[str] = "auto",
        shortlist: int = 3,
        shots: int | None = None,
        samples: int | None = None,
        calibration_rows: int = 40,
        base_url: str | None = None,
        max_cost: float | None = None,
        store: bool | str | os.PathLike[str] = True,
        seed: int = 0,
    ) -> None:
        self.task = task
        self.cheap = cheap
        self.model = model
        self.budget = budget
        self.precision = precision
        self.recall = recall
        self.abstain = abstain
        self.method = method
        self.shortlist = shortlist
        self.shots = shots
        self.samples = samples
        self.calibration_rows = calibration_rows
        self.base_url = base_url
        self.max_cost = max_cost
        self.store = store
        self.seed = seed

    def fit(
        self, X: Any, y: Any, groups: Any = None, reasoning: Any = None, *, progress: Progress = no_progress
    ) -> Self:
        """Train the cheap model, and find where it is in doubt. Nothing is sent to the language model yet."""
        self.__dict__.pop("task_", None)  # a fit that fails leaves no half of an earlier one in use
        task, coding, data = read_training(X, y, self.task, groups)
        self.check_parameters(task)
        self.second_look_: SecondLook | None = None
        if self.budget != 0:
            prompted = self._prompted(task).fit(data.rows, names_of(data.truth, task.labels), data.groups, reasoning)
            self.second_look_ = SecondLook.like(prompted)
        self.cheap_, held_out = Cheap.fit(self.cheap, task, data, self.seed, progress)
        usable = np.flatnonzero(~np.isnan(held_out).any(axis=1))
        self._held_out, self._data, self._usage = held_out[usable], data.take(usable), Usage()
        self.trust_: Trust | None = None
        self._route(task)
        self.task_, self.coding_ = task, coding
        return self

    def with_budget(self, budget: float) -> Self:
        """A copy with another budget. Nothing is trained again, and the language model keeps its weight."""
        other = copy(self._ready()).set_params(budget=budget)
        other.check_parameters(self.task_)
        if budget and self.second_look_ is None:
            raise SettingError("It was fitted with a budget of 0, so it has no language model.")
        other._route(self.task_)
        return cast(Self, other)

    def trust(self, progress: Progress = no_progress) -> Trust:
        """Measured on the most doubtful held-out rows when it is first needed, so that a run can be priced before."""
        self._ready()
        if self.second_look_ is None:
            raise SettingError("With a budget of 0 the language model is never asked.")
        if self.trust_ is None:
            chosen = self.router_.most_doubtful(self._held_out)[: self.calibration_rows]
            cheap, data = self._held_out[chosen], self._data.take(chosen)
            shortlists = self.router_.shortlists(cheap, self.shortlist if not self.task_.multi_label else 1)
            looks = self.second_look_.ask(data.rows, shortlists, data.groups.tolist(), progress, "Weighing the model")
            answered = np.array([look.failure is None for look in looks])
            if answered.mean() < 0.5:
                error = next(look.failure.error for look in looks if look.failure)
                raise ModelError(
                    f"The model could not be weighed: {(~answered).sum()} of {len(looks)} rows failed. {error}"
                )
            said = np.array([self._said(look) for look in looks])
            self._usage = sum((look.usage for look in looks), Usage())
            self.trust_ = Trust.fit(cheap[answered], said[answered], data.truth[answered], self.task_.multi_label)
        return self.trust_

    def plan(self, X: Any) -> Plan:
        """The requests, tokens and price of classifying these rows, weighing included. Nothing is sent."""
        rehearsal, planner = self.rehearsal()
        rehearsal.classify(X)
        return planner.plan if planner else Plan(0, 0, 0, 0, 0.0)

    def rehearsal(self) -> tuple[Self, Planner | None]:
        """A copy that sends nothing, and what counts its requests, unless its budget allows none."""
        self._ready()
        if self.second_look_ is None:
            return self, None
        rehearsal, asker = copy(self), self.second_look_.asker
        planner = Planner(asker.model)
        rehearsal.second_look_ = replace(self.second_look_, asker=replace(asker, model=planner, workings={}))
        return rehearsal, planner

    def calibration_usage(self) -> Usage:
        """What weighing the model and working examples have cost since `fit`. It is in no row's usage."""
        self._ready()
        workings = self.second_look_.asker.workings.values() if self.second_look_ else ()
        return sum((reply.usage for reply in workings), self._usage)

    def check_parameters(self, task: Task) -> None:
        """Raise SettingError for a bad setting, without loading anything."""
        members_of(self.cheap)
        check_parameters(self.get_params(deep=False))
        if self.shortlist is None or self.calibration_rows == 0:
            raise SettingError("A cascade needs a shortlist, and calibration_rows from 1.")
        targets = sum(target is not None for target in (self.precision, self.recall))
        if not self.abstain and targets > can_lean(task):
            held = "Both a precision and a recall" if targets > 1 else f"A precision or recall on {task.name}"
            raise SettingError(f"{held} can be held only by passing rows to a person: switch on abstain (--abstain).")
        if self.abstain and self.budget == 0 and not targets:
            raise SettingError("With a budget of 0 no row is in doubt: to abstain, give a precision or a recall too.")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "task_")

    def _route(self, task: Task) -> None:
        self.budget_ = BUDGET if (self.budget, self.precision, self.recall) == (None, None, None) else self.budget
        self.router_ = Router.fit(
            task, self.cheap_.thresholds, self._held_out, self._data.truth, self.budget_, self.precision, self.recall
        )
        self.expected_share_ = float(self.router_.sent(self._held_out).mean())

    def _prompted(self, task: Task) -> PromptClassifier:
        settings = {name: getattr(self, name) for name in _PROMPTING}
        return PromptClassifier(task, METHOD if self.method == "auto" else self.method, **settings)

    def _classify(self, rows: Sequence[Fields], progress: Progress) -> list[Prediction]:
        distinct = list(dict.fromkeys(rows))
        probabilities, looks = self.cheap_.probabilities(distinct), dict[int, Look]()
        sent = np.flatnonzero(self.router_.sent(probabilities)).tolist()
        if sent and self.second_look_ and (trust := self.trust(progress)).weight:  # else it could change no answer
            shortlists = self.router_.shortlists(probabilities[sent], self.shortlist)
            asked = self.second_look_.ask(
                [distinct[i] for i in sent], shortlists, [None] * len(sent), progress, "Classifying"
            )
            looks = dict(zip(sent, asked, strict=True))
            if answered := [i for i in sent if not looks[i].failure]:
                said = np.array([self._said(looks[i]) for i in answered])
                probabilities[answered] = trust.combined(probabilities[answered], said)
        progress("Classifying", len(rows), len(rows))
        return for_each_row(
            rows, {row: self._prediction(probabilities[i], looks.get(i)) for i, row in enumerate(distinct)}
        )

    def _said(self, look: Look) -> list[float]:
        return [look.probabilities.get(label, np.nan) for label in self.task_.labels]

    def _prediction(self, probabilities: Floats, look: Look | None) -> Prediction:
        labels = self.task_.labels
        prediction = Prediction(
            labels=names_of(self.router_.chosen(probabilities[None]), labels)[0],
            probabilities=dict(zip(labels, probabilities.tolist(), strict=True)),
            source="trained model",
            asked_llm=look is not None,
            usage=look.usage if look else Usage(),
        )
        if look and (failure := look.failure):
            if failure.status == "error":  # asking again may mend it
                return Prediction("error", error=failure.error, asked_llm=True, usage=look.usage)
            prediction = replace(
                prediction, note=f"The language model gave no answer ({failure.status}): {failure.error}"
            )
        elif look:
            prediction = replace(
                prediction,
                source="trained and language models",
                raw_probabilities=look.probabilities if all(path.scores for path in look.paths) else None,
                reasoning="\n\n".join(o.paths[0].reasoning for o in look.opinions if o.paths[0].reasoning) or None,
                note=look.note,
            )
        if self.abstain and self.router_.in_doubt(probabilities[None]):
            return replace(prediction, status="abstained", labels=None, error="It is in doubt, and left to a person.")
        return prediction
