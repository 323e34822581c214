"""A PromptClassifier or, with the key `cascade`, a CascadeClassifier in a benchmark."""

import time
from collections.abc import Sequence
from typing import Any

from promptclf.classifiers import CascadeClassifier, PromptClassifier
from promptclf.classifiers.base import check_alike
from promptclf.classifiers.cascade.classifier import METHOD
from promptclf.classifiers.parameters import check_parameters
from promptclf.evaluation.config import System
from promptclf.evaluation.datasets import Row
from promptclf.evaluation.fingerprints import method_digest
from promptclf.evaluation.results import Answer, Fit
from promptclf.evaluation.systems.base import (
    MODEL_OPTIONS,
    Contender,
    ModelChoice,
    answer_of,
    check_names,
    refuse,
    training_data,
)
from promptclf.models import Model, Usage
from promptclf.progress import Progress
from promptclf.prompt_files import PROMPTS
from promptclf.task import Task


class Prompted(Contender):
    kind = "prompted"

    def __init__(self, system: System, task: Task, seed: int) -> None:
        given = system.parameters
        start = system.estimator or PromptClassifier(task, system.prompt or "", seed=seed)
        self.cascading = system.prompt is not None and "cascade" in given
        if self.cascading:
            refuse(system, "raw", "order")
            method = METHOD if system.prompt == "auto" else start.method
            start = CascadeClassifier(task, given.pop("cascade"), method=method, seed=seed)
        known = start.get_params(deep=False)
        check_names(given, [*known.keys() - {"cheap"}, "cascade", *MODEL_OPTIONS])
        self.parameters: dict[str, Any] = known | given | ({} if system.seed is None else {"seed": seed})
        if system.order:
            self.parameters["order"] = system.order
        self.choice, self.task = ModelChoice(self.parameters), task
        # A system may word the task in its own way.
        self.parameters["task"] = own = Task.load(self.parameters["task"])
        check_alike(own, task)
        if self.cascading:
            CascadeClassifier(**self.parameters).check_parameters(own)
        else:
            check_parameters(self.parameters)

    def settings(self) -> dict[str, Any]:
        prompt = {"template": method_digest(self.parameters["method"]), "references": PROMPTS / "references.txt"}
        return self.parameters | self.choice.settings() | prompt

    def run(
        self, train: Sequence[Row], validation: Sequence[Row], test: Sequence[Row], progress: Progress
    ) -> tuple[Fit, list[Answer]]:
        if self.cascading:
            return self._cascade([*train, *validation], test, progress)
        classifier = PromptClassifier(**self.parameters, model=self._load(progress))
        if train:
            classifier.fit(*training_data(train), reasoning=[row.reasoning for row in train])
        else:
            classifier.fit()
        predictions = classifier.classify([row.fields for row in test], progress=progress)
        uses_labels = classifier.calibrate or classifier.prompter_.chooser.shots
        fit = Fit(labels=len(train) if uses_labels else 0, usage=classifier.calibration_usage())
        return fit, [answer_of(prediction, self.task) for prediction in predictions]

    def _load(self, progress: Progress) -> Model:
        model = self.choice.load(progress)
        self.model = model.identity
        return model

    def _cascade(self, known: Sequence[Row], test: Sequence[Row], progress: Progress) -> tuple[Fit, list[Answer]]:
        """It holds rows out by itself, so the validation rows train it too."""
        model = self.choice.spec if self.parameters["budget"] == 0 else self._load(progress)
        classifier, started = CascadeClassifier(**self.parameters, model=model), time.perf_counter()
        classifier.fit(*training_data(known), [row.reasoning for row in known], progress=progress)
        training = Usage(seconds=time.perf_counter() - started)
        predictions = classifier.classify([row.fields for row in test], progress=progress)
        fit = Fit(labels=len(known), usage=training + classifier.calibration_usage())
        return fit, [answer_of(prediction, self.task) for prediction in predictions]
