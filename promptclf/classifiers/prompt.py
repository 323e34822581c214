"""PromptClassifier: any method, any task, any model."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import NotFittedError

from promptclf.classifiers.base import Classifier, read_labelled
from promptclf.classifiers.finished import Finished, dearer, digest
from promptclf.classifiers.parameters import check_parameters
from promptclf.classifiers.prompter import Prompter
from promptclf.classifiers.rows import read_rows
from promptclf.classifiers.targets import Coding
from promptclf.errors import SettingError
from promptclf.models import AnswerStore, CappedModel, Message, Model, StoredModel, Usage, load_model
from promptclf.models.planning import Plan, Planner
from promptclf.models.specs import is_hosted
from promptclf.prediction import Prediction
from promptclf.progress import Progress, no_progress
from promptclf.prompting.asking import Asker
from promptclf.prompting.examples import Chooser, Labelled, Pool
from promptclf.prompting.method import Method
from promptclf.prompting.similarity import Similarity
from promptclf.task import Fields, Task

MANY_LABELS = 20  # beyond this, a fixed set of examples cannot show them all
_KNOWN_BY_CONTENT = ("task", "method", "model", "base_url", "max_cost", "store")  # or without effect on an answer


class PromptClassifier(Classifier):
    """Classifies text by prompting a language model. See docs/classify.md for the parameters."""

    def __init__(
        self,
        task: str | os.PathLike[str] | Task,
        method: str | os.PathLike[str] = "auto",
        model: str | os.PathLike[str] | Model = "local",
        *,
        shots: int | None = None,
        selection: Literal["auto", "fixed", "nearest"] = "auto",
        shortlist: int | None = 10,
        samples: int | None = None,
        calibrate: bool = True,
        calibration_rows: int = 100,
        base_url: str | None = None,
        max_cost: float | None = None,
        store: bool | str | os.PathLike[str] = True,
        seed: int = 0,
        order: int = 0,
    ) -> None:
        self.task = task
        self.method = method
        self.model = model
        self.shots = shots
        self.selection = selection
        self.shortlist = shortlist
        self.samples = samples
        self.calibrate = calibrate
        self.calibration_rows = calibration_rows
        self.base_url = base_url
        self.max_cost = max_cost
        self.store = store
        self.seed = seed
        self.order = order

    def fit(self, X: Any = None, y: Any = None, groups: Any = None, reasoning: Any = None) -> Self:
        """Keep labelled rows, as examples and for calibration. Nothing is sent to the model yet.

        Rows of one group, such as a contract, do not inform each other's calibration. `reasoning` gives the working
        of some rows, for the reasoning methods.
        """
        check_parameters(self.get_params(deep=False))
        task = Task.load(self.task)
        # Similarity cannot tell how two inputs bear on each other.
        auto = "blend" if self.calibrate and len(task.inputs) == 1 else "zero_shot"
        method = Method(auto if self.method == "auto" else self.method)
        training, coding = ([], Coding.of(task)) if y is None else read_labelled(X, y, task, groups, reasoning)
        pool = Pool([*training, *_own_examples(task)])
        similarity = Similarity(task, pool) if method.settings.similarity else None
        chooser = self._chooser(task, method, pool, similarity)
        method.check(task, chooser.shots)
        if method.settings.similarity and not self.calibrate:
            raise SettingError(f"{method.name} weighs its two signals by calibration: use zero_shot for raw scores.")
        # Sampling is for a method that samples, so that one setting serves a grid of methods.
        samples = (self.samples or method.settings.samples) if method.settings.temperature else 1
        asker = Asker(task, method, self._model(), samples, self.seed, exhaustive=not self.calibrate)
        self.task_, self.coding_ = task, coding
        self.prompter_ = Prompter(asker, chooser, similarity, training, self.calibrate, self.calibration_rows)
        plain = {name: value for name, value in self.get_params(deep=False).items() if name not in _KNOWN_BY_CONTENT}
        self.finished_ = Finished(digest(plain, task.model_dump(), training, chooser.shortlist))
        return self

    def render(self, text: Any) -> list[Message]:
        """The messages of a row's first request. Worked examples that lack their working are written first."""
        ready = self._ready()
        [case] = ready.prompter_.chooser.cases(read_rows([text], ready.task_.inputs))
        return list(ready.prompter_.asker.first_request(case).messages)

    def plan(self, X: Any) -> Plan:
        """The requests, tokens and price of classifying these rows, calibration included. Nothing is sent."""
        rehearsal, planner = self.rehearsal()
        rehearsal.classify(X)
        return planner.plan

    def rehearsal(self) -> tuple[PromptClassifier, Planner]:
        """A copy that sends nothing, and what counts its requests over any number of calls."""
        ready = self._ready()
        planner = Planner(ready.prompter_.asker.model)
        copy = self._copy()
        copy.task_, copy.coding_, copy.finished_ = ready.task_, ready.coding_, Finished(ready.finished_.settings)
        asker = replace(ready.prompter_.asker, model=planner, workings=dict(ready.prompter_.asker.workings))
        copy.prompter_ = replace(ready.prompter_, asker=asker, similarity=None)
        return copy, planner

    def thresholds(self) -> NDArray[np.float64]:
        """The probability from which each label of a multi-label task is given."""
        if not self.calibrate:
            raise SettingError("With calibrate=False there are no thresholds: the model's own choices are the labels.")
        return self._ready().prompter_.correction(no_progress).thresholds

    def calibration_usage(self) -> Usage:
        """What calibration and worked examples have cost since `fit`. It is in no row's usage."""
        if not hasattr(self, "prompter_"):
            raise NotFittedError("Costs are kept from `fit` on. It needs no arguments.")
        return dearer(self.prompter_.overhead, self.finished_.overhead)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    @property
    def classes_(self) -> NDArray[Any]:
        return (self.coding_ if hasattr(self, "coding_") else Coding.of(Task.load(self.task))).classes

    def _ready(self) -> PromptClassifier:
        return self if hasattr(self, "prompter_") else self._copy().fit()

    def _copy(self) -> PromptClassifier:
        return type(self)(**self.get_params(deep=False))

    def _classify(self, rows: Sequence[Fields], progress: Progress) -> list[Prediction]:
        return self.finished_.classify(self.prompter_, rows, progress)

    def _chooser(self, task: Task, method: Method, pool: Pool, similarity: Similarity | None) -> Chooser:
        many, usual = len(task.labels) > MANY_LABELS, method.settings.shots
        shots = max(usual, len(task.options)) if usual and not many else usual  # enough to show every label
        if self.shots is not None and method.shows_examples(task):
            shots = int(self.shots)
        if shots and not pool.rows:
            raise SettingError(f"{method.name} needs examples: call fit(texts, labels), or give --train FILE.")
        nearest = self.selection == "nearest" or (self.selection == "auto" and many)
        # A hosted model reads a long list of labels quickly and well, so a shortlist could only lose it the right one.
        ranks = not (task.multi_label or len(task.inputs) > 1 or is_hosted(self.model))
        likeness, shortlist = similarity.scores if similarity and ranks else None, self.shortlist if many else None
        return Chooser(task, pool, shots, nearest, shortlist, int(self.seed), int(self.order), likeness)

    def _model(self) -> Model:
        if isinstance(self.model, Model) and self.base_url:
            raise SettingError("base_url is for a model that is named, not one that is loaded already.")
        model = self.model if isinstance(self.model, Model) else load_model(self.model, base_url=self.base_url)
        if self.max_cost is not None:
            model = CappedModel(model, self.max_cost)
        return StoredModel(model, AnswerStore(None if self.store is True else self.store)) if self.store else model


def _own_examples(task: Task) -> list[Labelled]:
    return [
        Labelled(tuple(e.inputs[name] for name in task.inputs), tuple(map(task.label, e.labels)), e.reasoning)
        for e in task.examples
    ]
