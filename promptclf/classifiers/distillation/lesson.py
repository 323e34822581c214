"""What a student learns from: rows, each with its labels and where those came from."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from promptclf.classifiers.supervised.base import Supervised
from promptclf.classifiers.targets import Labels
from promptclf.models import Status, Usage
from promptclf.task import Fields

Origin = Literal["given", "model-labelled: teacher", "model-labelled: self-training", "model-labelled: written"]
GIVEN: Origin = "given"
TEACHER: Origin = "model-labelled: teacher"
SELF_TRAINING: Origin = "model-labelled: self-training"
WRITTEN: Origin = "model-labelled: written"


@dataclass(frozen=True)
class Taught:
    fields: Fields
    group: Hashable = None
    labels: Labels | None = None
    """Empty if none applies. None if the row failed or stayed in doubt, and then the student does not see it."""
    origin: Origin | None = None
    probability: float | None = None
    """Self-training's estimate that the labels are exactly right."""
    status: Status = "ok"
    error: str | None = None


@dataclass(frozen=True)
class Lesson:
    student: Supervised
    rows: list[Taught]
    """One for each row that was given, in order."""
    written: list[Taught]
    asked: int
    """The different unlabelled rows that the teacher read."""
    usage: Usage

    @property
    def origins(self) -> dict[Origin, int]:
        """How many of the student's rows have each."""
        return dict(Counter(row.origin for row in [*self.rows, *self.written] if row.origin))
