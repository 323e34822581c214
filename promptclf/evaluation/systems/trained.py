"""A supervised baseline, or any scikit-learn estimator, in a benchmark."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from promptclf.classifiers import Classifier
from promptclf.classifiers.estimators import estimated_probabilities, fit_estimator, plain
from promptclf.classifiers.parameters import check_parameters
from promptclf.classifiers.supervised import baseline
from promptclf.classifiers.supervised.base import Supervised
from promptclf.classifiers.targets import names_of
from promptclf.classifiers.windows import Windowed
from promptclf.errors import SettingError
from promptclf.evaluation.config import System
from promptclf.evaluation.datasets import Dataset, Row
from promptclf.evaluation.results import Answer, Fit
from promptclf.evaluation.splits import training_sample
from promptclf.evaluation.systems.base import Contender, answer_of, check_names, refuse, rounded, training_data
from promptclf.evaluation.systems.teacher import Teacher
from promptclf.models import Usage
from promptclf.progress import Progress
from promptclf.task import Fields, Task


class Trained(Contender):
    kind = "trained"

    def __init__(self, system: System, dataset: Dataset, task: Task, seed: int) -> None:
        refuse(system, "raw", "order")
        if system.train_limit == 0 or not any(row.split != "test" for row in dataset.rows):
            raise SettingError("A trained system needs rows to train on.")
        self.dataset, self.task, self.seed, parameters = dataset, task, seed, system.parameters
        if "allow_pickle" in parameters:
            raise SettingError("A pickle can run code, so a config cannot allow one: pass the classifier from Python.")
        # A number stands for that many of each fold's training contracts.
        self.corpus = parameters.pop("adapt_on") if type(parameters.get("adapt_on")) is int else None
        if self.corpus is not None and not (self.corpus > 0 and dataset.contract_text):
            raise SettingError("As a number, adapt_on must be above 0, and needs a data set with whole contracts.")

        estimator = baseline(system.baseline, seed=seed) if system.baseline else clone(system.estimator)
        self.teacher = Teacher(parameters, task, seed) if "teacher" in parameters else None
        if self.teacher and (system.windows is not None or self.corpus or not isinstance(estimator, Supervised)):
            raise SettingError("A teacher is for a baseline, without `windows` or a number for adapt_on.")
        check_names(parameters | ({"adapt_on": 0} if self.corpus else {}), [*estimator.get_params(), "teacher"])
        for name, value in estimator.get_params().items():
            key = name.rpartition("__")[2]
            if key in ("seed", "random_state") and (value is None or system.seed is not None):
                parameters.setdefault(name, seed)
            elif key == "task" and value is None:
                parameters.setdefault(name, task)
        self.estimator = estimator.set_params(**parameters)
        if isinstance(estimator, Classifier):
            check_parameters(estimator.get_params(deep=False))
        if system.windows is not None:
            check_names(system.windows, ["size", "overlap", "negatives"])
            check_parameters(system.windows)
            self.estimator = Windowed(estimator, **system.windows, seed=seed)

    def settings(self) -> dict[str, Any]:
        return {"estimator": self.estimator, "corpus": self.corpus} | (self.teacher.settings() if self.teacher else {})

    def run(
        self, train: Sequence[Row], validation: Sequence[Row], test: Sequence[Row], progress: Progress
    ) -> tuple[Fit, list[Answer]]:
        estimator, started = clone(self.estimator), time.perf_counter()
        taught = Usage()
        if self.teacher:
            lesson, meter = self.teacher.teach(estimator, train, progress)
            estimator, labels, taught, self.model = lesson.student, 0, meter.take(), meter.identity
        elif isinstance(estimator, Classifier):
            labels = self._fit_ours(estimator, train, validation, progress)
        else:
            fit_estimator(estimator, [row.fields for row in train], [row.labels for row in train], self.task)
            labels = len(train)
        fitted = time.perf_counter()
        history = getattr(getattr(estimator, "classifier_", estimator), "history_", [])
        fit = Fit(labels=labels, usage=Usage(seconds=fitted - started) + taught)
        if isinstance(estimator, Classifier):
            predictions = estimator.classify([row.fields for row in test], progress=progress)
            fit.history, answers = history, [answer_of(prediction, self.task) for prediction in predictions]
        else:
            answers = self._answers(estimator, [row.fields for row in test])
        each = Usage(seconds=(time.perf_counter() - fitted) / len(test))
        for answer in answers:
            answer.usage = answer.usage if answer.usage.seconds else answer.usage + each
        return fit, answers

    def _fit_ours(self, estimator: Any, train: Sequence[Row], validation: Sequence[Row], progress: Progress) -> int:
        """Returns how many labelled rows it took."""
        offered = {
            "validation": training_data(validation)[:2] if validation else None,
            "spans": [row.marks for row in train] if any(row.marks for row in train) else None,
            "progress": progress,
        }
        options = {name: value for name, value in offered.items() if value and has_fit_parameter(estimator, name)}
        with tempfile.TemporaryDirectory() as folder:
            if self.corpus and self.dataset.contract_text:
                contracts = list({row.contract: row for row in train}.values())
                for number, row in enumerate(training_sample(contracts, self.corpus, self.seed)):
                    Path(folder, f"{number}.txt").write_text(self.dataset.contract_text(row.contract or ""), "utf-8")
                getattr(estimator, "classifier", estimator).set_params(adapt_on=folder)
            estimator.fit(*training_data(train), **options)
        return len(train) + len(validation) * ("validation" in options)

    def _answers(self, estimator: Any, rows: Sequence[Fields]) -> list[Answer]:
        labels, predicted = self.task.labels, estimator.predict(plain(rows))
        if self.task.multi_label:
            flags = predicted.toarray() if hasattr(predicted, "toarray") else np.asarray(predicted)
            answers = [Answer(labels=names) for names in names_of(flags.reshape(len(rows), -1), labels)]
        else:
            answers = [Answer(labels=[self.task.label(str(label))]) for label in predicted]
        if hasattr(estimator, "predict_proba"):
            for answer, probabilities in zip(answers, estimated_probabilities(estimator, rows, self.task), strict=True):
                answer.probabilities, answer.source = rounded(probabilities), "trained model"
        return answers
