"""Labels rows in rounds: the teacher reads those in most doubt, and self-training carries its answers to the rest."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from promptclf.classifiers.distillation.beliefs import Beliefs
from promptclf.classifiers.distillation.choosing import worth_asking
from promptclf.classifiers.distillation.lesson import GIVEN, SELF_TRAINING, TEACHER, Taught
from promptclf.classifiers.distillation.likeness import Likeness
from promptclf.classifiers.prompt import PromptClassifier
from promptclf.classifiers.supervised.data import Floats
from promptclf.classifiers.targets import indicators, names_of
from promptclf.errors import ModelError
from promptclf.prediction import Prediction
from promptclf.progress import Progress
from promptclf.prompting.thresholds import highest

ROUND = 50  # rows at least. A later round is a quarter of what has been read
CONFIDENT = 0.6  # the probability from which self-training labels a row
DECISIVE = 0.9  # a teacher that is typically so sure of its answers is never overruled
GUESSING = 0.2  # one that is no surer than this mostly repeats its bias, which adds up over many rows
LEAST_TRUST = 0.001
FEW_ROWS = 50


class Teaching:
    """The same seed and answers lead to the same rows, so the answer store resumes a run."""

    def __init__(self, teacher: PromptClassifier, rows: Sequence[Taught], progress: Progress) -> None:
        self.teacher, self.task, self.rows, self.progress = teacher, teacher.task_, rows, progress
        self.texts = list(dict.fromkeys(row.fields for row in rows if row.status == "ok"))
        given = {row.fields: row.labels for row in rows if row.labels is not None}
        # These two go by position in `texts`.
        self.given = {position: given[text] for position, text in enumerate(self.texts) if text in given}
        self.answers: dict[int, Prediction] = {}

    def read(self, limit: int | None) -> None:
        unread = np.setdiff1d(np.arange(len(self.texts)), list(self.given))
        total = len(unread) if limit is None else min(limit, len(unread))
        random, everything = np.random.default_rng(self.teacher.seed), total == len(unread)
        while (done := len(self.answers)) < total:
            size = min(max(ROUND, done // 4), total - done)
            chosen = unread[:size] if everything else worth_asking(self.task, self._beliefs(), unread, size, random)

            def report(step: str, part: int, whole: int, done: int = done, size: int = size) -> None:
                if step == "Classifying":
                    step, part, whole = "The teacher reads", done + part * size // max(whole, 1), total
                self.progress(step, part, whole)

            predictions = self.teacher.classify([self.texts[position] for position in chosen], progress=report)
            self.answers |= zip(chosen.tolist(), predictions, strict=True)
            if not (self._answered or self.given):
                raise ModelError(f"The teacher failed on every row that it read. {predictions[0].error}")
            unread = np.setdiff1d(unread, chosen)

    def labelled(self) -> list[Taught]:
        """The rows, with what has been learned of them. An unlabelled copy of a labelled text takes its labels."""
        found = {self.texts[i]: Taught((), labels=labels, origin=GIVEN) for i, labels in self.given.items()}
        if len(found) < len(self.texts):
            found = dict(zip(self.texts, self._outcomes(), strict=True)) | found
        return [
            row if row.origin or row.error else replace(found[row.fields], fields=row.fields, group=row.group)
            for row in self.rows
        ]

    def _outcomes(self) -> list[Taught]:
        task, beliefs = self.task, self._beliefs()
        chosen = beliefs > 0.5 if task.multi_label else highest(beliefs)
        certainty = np.where(chosen, beliefs, 1 - beliefs).prod(axis=1) if task.multi_label else beliefs.max(axis=1)
        # Some rows are always the most like a label, even if none has it. So one that is sought needs a witness.
        witnessed = {task.fallback}.union(*self.given.values(), *(a.labels or () for a in self._answered.values()))
        vouched = bool(task.fallback and self.answers)
        final, outcomes = self._trust() == 1, []
        for position, labels in enumerate(names_of(chosen, task.labels)):
            answer, probability = self.answers.get(position), float(certainty[position])
            if answer and answer.labels is None:
                outcomes.append(Taught((), status=answer.status, error=answer.error))
            elif answer and (final or answer.labels == labels):
                outcomes.append(Taught((), labels=tuple(answer.labels or ()), origin=TEACHER))
            elif probability >= CONFIDENT and (not vouched or witnessed >= set(labels)):
                outcomes.append(Taught((), labels=tuple(labels), origin=SELF_TRAINING, probability=probability))
            else:
                outcomes.append(Taught(()))
        return outcomes

    @property
    def _answered(self) -> dict[int, Prediction]:
        return {position: answer for position, answer in self.answers.items() if answer.status == "ok"}

    def _trust(self) -> float:
        """How far the teacher's answers count against the other rows. At 1 they stand as they are."""
        answers, task = self._answered.values(), self.task
        if task.yes_no or len(task.inputs) > 1 or len(self.texts) < FEW_ROWS:  # there the other rows say too little
            return 1.0
        own = [(a.raw_probabilities or {}).get(label, 1.0) for a in answers for label in a.labels or ()]
        sureness = float(np.median(own)) if own else 1.0
        lead = max(sureness - GUESSING, 0) / (1 - GUESSING)
        return 1.0 if sureness >= DECISIVE else max(lead**2, LEAST_TRUST)

    def _beliefs(self) -> Floats:
        answers, labels, trust = self._answered, self.task.labels, self._trust()
        said = indicators([*self.given.values(), *(a.labels or () for a in answers.values())], labels).astype(float)
        for row, answer in enumerate(answers.values(), len(self.given)):
            if trust < 1 and answer.probabilities:
                said[row] = [answer.probabilities[label] for label in labels]
        known = np.array([*self.given, *answers], np.intp)
        return self._learner.given(known, said, np.repeat([1.0, trust], [len(self.given), len(answers)]))

    @cached_property
    def _learner(self) -> Beliefs:
        return Beliefs(self.task, Likeness.of(self.texts, self.task, self.progress))
