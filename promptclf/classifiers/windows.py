"""Windowed: any classifier on long documents, by overlapping windows and each label's strongest."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from promptclf.classifiers.base import Classifier
from promptclf.classifiers.parameters import check_parameters
from promptclf.classifiers.rows import read_rows
from promptclf.classifiers.supervised.archive import Archive
from promptclf.classifiers.supervised.base import Supervised, held_out_report
from promptclf.classifiers.supervised.data import Data, Floats, Truth, read_training
from promptclf.classifiers.supervised.spans import Span, longest, word_spans
from promptclf.classifiers.supervised.window_labels import Mark, background, label_windows, read_marks, split_rows
from promptclf.classifiers.targets import indicators, names_of
from promptclf.errors import SettingError
from promptclf.models import Usage
from promptclf.prediction import FailedRowsError, Prediction
from promptclf.progress import Progress, no_progress
from promptclf.prompting.thresholds import best_thresholds
from promptclf.task import Fields


class Windowed(Classifier):
    """Reads a row's longest input in windows of `size` words. Its other inputs go with every window.

    With `prefit`, the classifier is taken as it is, and `fit` only tunes the thresholds. See docs/train.md.
    """

    def __init__(
        self,
        classifier: Classifier,
        *,
        size: int = 150,
        overlap: int = 40,
        negatives: float | None = 10,
        prefit: bool = False,
        seed: int = 0,
    ) -> None:
        self.classifier = classifier
        self.size = size
        self.overlap = overlap
        self.negatives = negatives
        self.prefit = prefit
        self.seed = seed

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        validation: Any = None,
        *,
        spans: Sequence[Sequence[Mark]] | None = None,
        progress: Progress = no_progress,
    ) -> Self:
        """Fit a clone of the classifier on windows, then tune the thresholds on whole documents that it has not seen.

        `spans` gives, for each document, a (start, end, label) for each passage that shows one of its labels. Without
        it, those passages are guessed.
        """
        self.__dict__.pop("classifier_", None)
        self._check()
        spec = self.classifier._ready().task_ if self.prefit else getattr(self.classifier, "task", None)
        self.task_, self.coding_, data = read_training(X, y, spec, groups)
        marks = None if spans is None else read_marks(spans, X, data, self.task_)
        held_out = None if validation is None else Data.read_validation(validation, self.task_)
        if self.prefit:
            classifier, held_out = self.classifier, held_out or data
        else:
            if held_out is None:
                kept, left = data.hold_out(self.seed)
                data, held_out, marks = data.take(kept), data.take(left), marks and [marks[i] for i in kept]
            classifier = self._fit_on_windows(data, marks, progress)

        self.thresholds_: Floats | None = None
        documents = self._read(classifier, held_out.rows, progress)
        predictions = [self._pool(windows) for windows in documents]
        if any(prediction.status != "ok" for prediction in predictions):
            raise FailedRowsError(predictions)
        if all(prediction.probabilities for prediction in predictions):
            self._tune(np.array([self._scores(windows).max(axis=0) for windows in documents]), held_out.truth)
        chosen = indicators([self._pool(windows).labels or [] for windows in documents], self.task_.labels)
        self.held_out_ = held_out_report(held_out.truth, chosen, self.task_.multi_label)
        self.classifier_ = classifier
        return self

    def split(self, text: str) -> list[Span]:
        """Where a text's windows start and end."""
        self._check()
        return word_spans(text, self.size, self.overlap)

    def locate(self, text: Any, progress: Progress = no_progress) -> tuple[Prediction, dict[str, Span]]:
        """One row's outcome, and for each of its labels the strongest window of its longest input, once stripped."""
        ready = self._ready()
        [row] = read_rows([text], ready.task_.inputs)
        if not all(row):
            return ready.classify([row])[0], {}
        [windows], places = ready._read(ready.classifier_, [row], progress), self.split(row[longest(row)])
        prediction, strongest = ready._pool(windows), ready._scores(windows).argmax(axis=0)
        return prediction, {
            label: places[strongest[ready.task_.labels.index(label)]] for label in prediction.labels or []
        }

    def thresholds(self) -> Floats | None:
        """What a label's strongest window must reach, in the task's order. None if no thresholds were tuned."""
        return self._ready().thresholds_

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a folder that `load_classifier` reads."""
        ready = self._ready()
        if not isinstance(ready.classifier_, Supervised):
            raise SettingError(f"Only a trained baseline can be saved, not a {type(ready.classifier_).__name__}.")
        archive = ready.classifier_.archive()
        archive.put_task(ready.task_, ready.coding_)
        params = {name: value for name, value in self.get_params(deep=False).items() if name != "classifier"}
        archive.values["windows"] = {"params": params, "thresholds": ready.thresholds_, "held_out": ready.held_out_}
        archive.write(folder)

    @classmethod
    def restore(cls, classifier: Classifier, archive: Archive) -> Self:
        saved = archive.values["windows"]
        windowed = cls(classifier, **saved["params"])._adopt()
        windowed.held_out_ = saved["held_out"]
        windowed.thresholds_ = None if saved["thresholds"] is None else np.array(saved["thresholds"], float)
        return windowed

    def _ready(self) -> Windowed:
        """Without `fit`, it serves a classifier that is ready itself, and gives the labels that any window gets."""
        return self if hasattr(self, "classifier_") else type(self)(**self.get_params(deep=False))._adopt()

    def _adopt(self) -> Self:
        self._check()
        self.classifier_ = self.classifier._ready()
        self.task_, self.coding_ = self.classifier_.task_, self.classifier_.coding_
        self.thresholds_, self.held_out_ = None, {}
        return self

    def _check(self) -> None:
        if not isinstance(self.classifier, Classifier):
            raise SettingError(f"Windowed takes a promptclf classifier, not a {type(self.classifier).__name__}.")
        check_parameters(self.get_params(deep=False))
        if self.overlap >= self.size:
            raise SettingError(f"overlap ({self.overlap}) must be less than size ({self.size}).")

    def _fit_on_windows(self, data: Data, marks: list[list[Mark]] | None, progress: Progress) -> Classifier:
        places = [self.split(row[longest(row)]) for row in data.rows]
        windows = label_windows(data, places, marks, self.task_, self.negatives, self.seed)
        classifier: Classifier = clone(self.classifier)
        if "task" in classifier.get_params():
            classifier.set_params(task=self.task_)
        labels = names_of(windows.truth, self.task_.labels)
        extra = {"progress": progress} if isinstance(classifier, Supervised) else {}
        classifier.fit(windows.rows, labels, groups=windows.groups, **extra)
        return classifier

    def _tune(self, scores: Floats, truth: Truth) -> None:
        """Where a document always has one label of equal standing, the strongest wins and needs no threshold."""
        usual = background(self.task_)
        if self.task_.multi_label or usual is not None:
            tuned = np.arange(truth.shape[1]) != usual
            self.thresholds_ = np.zeros(truth.shape[1])
            self.thresholds_[tuned] = best_thresholds(scores[:, tuned], truth[:, tuned])

    def _classify(self, rows: Sequence[Fields], progress: Progress) -> list[Prediction]:
        return [self._pool(windows) for windows in self._read(self.classifier_, rows, progress)]

    def _read(self, classifier: Classifier, rows: Sequence[Fields], progress: Progress) -> list[list[Prediction]]:
        places = [self.split(row[longest(row)]) for row in rows]
        predictions = iter(classifier.classify(split_rows(rows, places), progress=progress))
        return [list(islice(predictions, len(windows))) for windows in places]

    def _scores(self, windows: Sequence[Prediction]) -> Floats:
        """Each window's probabilities or, from a model that gives none, its labels as 0 and 1."""
        labels = self.task_.labels
        if all(window.probabilities for window in windows):
            return np.array([[(window.probabilities or {})[label] for label in labels] for window in windows])
        return indicators([window.labels or [] for window in windows], labels).astype(float)

    def _pool(self, windows: Sequence[Prediction]) -> Prediction:
        usage = sum((window.usage for window in windows), Usage())
        for number, window in enumerate(windows, 1):
            if window.status != "ok":  # the unread window might have been the strongest
                error = f"Window {number} of {len(windows)}: {window.error}"
                return Prediction(window.status, error=error, usage=usage)

        labels, usual, scores = self.task_.labels, background(self.task_), self._scores(windows)
        scored, pooled = all(window.probabilities for window in windows), scores.max(axis=0)
        if scored and self.thresholds_ is not None:
            chosen = pooled >= self.thresholds_
        else:
            chosen = indicators([window.labels or [] for window in windows], labels).any(axis=0)
        telling = np.arange(len(labels)) != usual
        if not self.task_.multi_label:
            winner = np.where(chosen & telling, pooled, -1).argmax() if (chosen & telling).any() else usual
            chosen = np.arange(len(labels)) == winner
            if usual is not None:  # it holds for a document only as far as it does for every window
                pooled[usual] = scores[:, usual].min()
            pooled /= pooled.sum()
        shown = chosen & telling if (chosen & telling).any() else telling
        return replace(
            windows[int(scores[:, shown].max(axis=1).argmax())],  # the reasoning is the strongest window's
            labels=names_of(chosen[None], labels)[0],
            probabilities=dict(zip(labels, pooled.tolist(), strict=True)) if scored else None,
            raw_probabilities=None,
            source=windows[0].source if scored else None,
            note=" ".join(dict.fromkeys(window.note for window in windows if window.note)) or None,
            usage=usage,
        )
