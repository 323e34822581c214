"""What the trained classifiers share: reading rows, calibration, predictions and saving."""

import os
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

import numpy as np

from promptclf.classifiers.base import Classifier
from promptclf.classifiers.parameters import check_parameters
from promptclf.classifiers.supervised.archive import Archive
from promptclf.classifiers.supervised.calibration import Calibration, macro_f1
from promptclf.classifiers.supervised.data import Data, Floats, TaskSpec, Truth, read_training
from promptclf.classifiers.targets import names_of
from promptclf.prediction import Prediction
from promptclf.progress import Progress, no_progress
from promptclf.task import Fields

CHUNK = 256  # rows between reports of progress
_CALIBRATION = ("slopes", "offsets", "thresholds")


class Supervised(Classifier):
    """A subclass learns to give each label a score."""

    name: ClassVar[str]
    task: TaskSpec
    seed: int
    model_labelled_: dict[str, Any] | None
    """If a teacher labelled training rows: its model, its method, and the number of rows of each origin."""

    @abstractmethod
    def _train(self, data: Data, validation: Data | None, progress: Progress) -> tuple[Floats, Truth]:
        """Returns the scores and the labels of held-out rows."""

    @abstractmethod
    def _scores(self, rows: Sequence[Fields]) -> Floats:
        """A column for each of the task's labels."""

    @abstractmethod
    def _store(self, archive: Archive) -> None:
        """Add what `_train` learned."""

    @abstractmethod
    def _restore(self, archive: Archive) -> None:
        """Take what `_store` added."""

    def fit(
        self, X: Any, y: Any, groups: Any = None, validation: Any = None, *, progress: Progress = no_progress
    ) -> Self:
        """`validation`, an (X, y) pair, chooses the epoch and the thresholds. Without it, whole groups are held out."""
        self.__dict__.pop("calibration_", None)  # a fit that fails leaves no half of an earlier one in use
        self.model_labelled_ = None
        check_parameters(self.get_params())
        self.task_, self.coding_, data = read_training(X, y, self.task, groups)
        given = None if validation is None else Data.read_validation(validation, self.task_)
        scores, truth = self._train(data, given, progress)
        self.calibration_ = Calibration.fit(scores, truth, self._taught(data), self.task_.multi_label)
        chosen = self.calibration_.chosen(self.calibration_.probabilities(scores))
        self.held_out_ = held_out_report(truth, chosen, self.task_.multi_label)
        return self

    def _taught(self, data: Data) -> Truth:
        """Marks the labels that it can give."""
        return np.asarray(data.truth.any(axis=0))

    def thresholds(self) -> Floats:
        """The probability from which each label of a multi-label task is given."""
        self._ready()
        return self.calibration_.thresholds

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a folder that `load_classifier` reads."""
        self.archive().write(folder)

    def archive(self) -> Archive:
        self._ready()
        params = {name: value for name, value in self.get_params().items() if name != "task"}
        archive = Archive({"baseline": self.name, "params": params, "held_out": self.held_out_})
        if self.model_labelled_:
            archive.values["model_labelled"] = self.model_labelled_
        archive.arrays |= {name: getattr(self.calibration_, name) for name in _CALIBRATION}
        archive.put_task(self.task_, self.coding_)
        self._store(archive)
        return archive

    def restore(self, archive: Archive) -> Self:
        check_parameters(self.get_params())
        self.task_, self.coding_ = archive.task()
        self.task, self.held_out_ = self.task_, archive.values["held_out"]
        self.model_labelled_ = archive.values.get("model_labelled")
        self._restore(archive)
        self.calibration_ = Calibration(self.task_.multi_label, *(archive.arrays[name] for name in _CALIBRATION))
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "calibration_")

    def _classify(self, rows: Sequence[Fields], progress: Progress) -> list[Prediction]:
        scores = np.concatenate([self._scores(chunk) for chunk in chunks(rows, "Classifying", progress)])
        labels, probabilities = self.task_.labels, self.calibration_.probabilities(scores)
        return [
            Prediction(labels=names, probabilities=dict(zip(labels, row.tolist(), strict=True)), source="trained model")
            for row, names in zip(probabilities, names_of(self.calibration_.chosen(probabilities), labels), strict=True)
        ]


def chunks[Item](items: Sequence[Item], step: str, progress: Progress) -> Iterator[Sequence[Item]]:
    for start in range(0, len(items), CHUNK):
        progress(step, start, len(items))
        yield items[start : start + CHUNK]
    progress(step, len(items), len(items))


def held_out_report(truth: Truth, chosen: Truth, multi_label: bool) -> dict[str, float]:
    """The trivial answer is every label or, for a single-label task, the commonest."""
    counts = truth.sum(axis=0)
    trivial = np.broadcast_to(counts > 0 if multi_label else np.arange(len(counts)) == counts.argmax(), truth.shape)
    return {"rows": len(truth), "macro_f1": macro_f1(truth, chosen), "trivial_macro_f1": macro_f1(truth, trivial)}
