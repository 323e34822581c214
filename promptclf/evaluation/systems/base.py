"""What the runner needs of any system."""

import inspect
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from promptclf.errors import SettingError
from promptclf.evaluation.config import System
from promptclf.evaluation.datasets import Row
from promptclf.evaluation.fingerprints import digest
from promptclf.evaluation.results import Answer, Fit, Kind
from promptclf.evaluation.splits import contracts_of
from promptclf.models import CappedModel, Model, load_model
from promptclf.prediction import Prediction
from promptclf.progress import Progress
from promptclf.task import Task

MODEL_OPTIONS = [name for name in inspect.signature(load_model).parameters if name not in ("spec", "progress")]
UNRELATED = ("concurrency", "store")  # to the answers


class Contender(ABC):
    """Its constructor checks the settings, and loads no model."""

    kind: Kind
    model: str | None = None
    """The language model's identity, once it is loaded."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """All that decides its answers, but for the data."""

    @abstractmethod
    def run(
        self, train: Sequence[Row], validation: Sequence[Row], test: Sequence[Row], progress: Progress
    ) -> tuple[Fit, list[Answer]]:
        """Fit afresh, and answer each test row."""


class Cap:
    """A limit on what a model may spend over all of a system's folds and repeats."""

    def __init__(self, dollars: object) -> None:
        if not (isinstance(dollars, int | float) and dollars >= 0):
            raise SettingError(f"max_cost must be a number of US dollars, not {dollars!r}.")
        self.dollars, self._capped = dollars, dict[str, Model]()

    def on(self, model: Model) -> Model:
        return self._capped.setdefault(model.identity, CappedModel(model, self.dollars))


class ModelChoice:
    """A model spec with its options, taken out of a system's parameters."""

    def __init__(self, parameters: dict[str, Any]) -> None:
        self.spec = parameters.pop("model", "local")
        self.options = {name: value for name in MODEL_OPTIONS if (value := parameters.pop(name, None)) is not None}
        cap = parameters.pop("max_cost", None)
        self.cap = cap if cap is None or isinstance(cap, Cap) else Cap(cap)
        if not isinstance(self.spec, str | os.PathLike | Model):
            raise SettingError(f"model must be a spec such as local or openai:NAME, not {self.spec!r}.")

    def settings(self) -> dict[str, Any]:
        hosted = str(self.spec).startswith("openai:")
        server = {"base_url": os.environ.get("OPENAI_BASE_URL")} if hosted else {}
        settings = {"model": self.spec} | server | self.options
        if folder := str(self.spec).partition("transformers:")[2]:
            settings["checkpoint"] = folder
        if address := settings.get("base_url"):  # it may hold a key, which must not be saved
            settings["base_url"] = digest(address)
        return settings

    def load(self, progress: Progress) -> Model:
        model = self.spec if isinstance(self.spec, Model) else load_model(self.spec, **self.options, progress=progress)
        return self.cap.on(model) if self.cap else model


def check_names(parameters: Mapping[str, Any], known: Iterable[str]) -> None:
    if unknown := [name for name in parameters if name not in known]:
        keys = ", ".join(sorted(name for name in known if "__" not in name))
        raise SettingError(f"{unknown[0]!r} is not one of its parameters: {keys}.")


def refuse(system: System, *keys: str) -> None:
    if given := [key for key in keys if getattr(system, key)]:
        raise SettingError(f"`{given[0]}` is not for this kind of system.")


def training_data(rows: Sequence[Row]) -> tuple[list[Any], list[Any], list[str]]:
    """X, y and groups."""
    return [row.fields for row in rows], [list(row.labels) for row in rows], contracts_of(rows)


def answer_of(prediction: Prediction, task: Task) -> Answer:
    scores = prediction.probabilities
    return Answer(
        **{name: getattr(prediction, name) for name in Answer.model_fields if name not in ("probabilities", "spans")},
        probabilities=rounded(scores[label] for label in task.labels) if scores else None,
    )


def rounded(probabilities: Iterable[float]) -> list[float]:
    """Short enough to save for a hundred labels, and long enough to keep the order of sure answers."""
    return [float(f"{probability:.8g}") for probability in probabilities]
