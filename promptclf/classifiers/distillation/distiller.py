"""Distiller: from unlabelled rows and a prompted teacher to a trained student."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sklearn.base import clone

from promptclf.classifiers.base import fault_in
from promptclf.classifiers.distillation.lesson import GIVEN, Lesson, Taught
from promptclf.classifiers.distillation.teaching import Teaching
from promptclf.classifiers.distillation.writing import write_examples
from promptclf.classifiers.parameters import check_parameters
from promptclf.classifiers.prompt import PromptClassifier
from promptclf.classifiers.rows import as_text, read_rows
from promptclf.classifiers.supervised import Stack
from promptclf.classifiers.supervised.base import Supervised
from promptclf.classifiers.targets import read_some_labels
from promptclf.errors import ModelError, SettingError
from promptclf.models.planning import Plan
from promptclf.progress import Progress, no_progress
from promptclf.task import Task

TEACHER_ROWS = 300
MAX_ROWS = 100_000
MAX_WRITTEN = 100  # for a label


class Distiller:
    """Neither the teacher nor the student that it is given is changed. See docs/distil.md."""

    def __init__(
        self,
        teacher: PromptClassifier,
        student: Supervised | None = None,
        *,
        teacher_rows: int | None = TEACHER_ROWS,
        write: int = 0,
    ) -> None:
        student = Stack() if student is None else student
        if not (isinstance(teacher, PromptClassifier) and isinstance(student, Supervised)):
            raise SettingError("The teacher is a PromptClassifier, and the student a baseline.")
        if not (teacher_rows is None or (type(teacher_rows) is int and teacher_rows >= 0)):
            raise SettingError(f"The teacher's rows must be a whole number from 0, not {teacher_rows!r}.")
        if not (type(write) is int and 0 <= write <= MAX_WRITTEN):
            raise SettingError(f"write must be a whole number from 0 to {MAX_WRITTEN}, not {write!r}.")
        check_parameters(teacher.get_params(deep=False))
        check_parameters(student.get_params())
        self.task = Task.load(teacher.task)
        if write and len(self.task.inputs) > 1:
            raise SettingError(f"Examples can be written for a task with one input, and {self.task.name} has several.")
        self.teacher, self.student, self.teacher_rows, self.write = teacher, student, teacher_rows, write

    def teach(
        self, X: Any, y: Any = None, groups: Any = None, validation: Any = None, *, progress: Progress = no_progress
    ) -> Lesson:
        """`y` has None for each row that is to be labelled. `validation` goes to the student."""
        rows = self._rows(X, y, groups)
        teacher = self._teacher(rows)
        teaching, asker = Teaching(teacher, rows, progress), teacher.prompter_.asker
        teaching.read(self.teacher_rows)
        rows = teaching.labelled()
        written, usage = write_examples(asker, rows, self.write, progress)
        usage = sum((answer.usage for answer in teaching.answers.values()), usage + teacher.calibration_usage())

        used = [row for row in [*rows, *written] if row.labels is not None]
        if not used:
            raise ModelError("Every row stayed in doubt: let the teacher read more, or describe the labels better.")
        columns = zip(*((row.fields, row.labels, row.group) for row in used), strict=True)
        student = clone(self.student).set_params(task=self.task).fit(*columns, validation, progress=progress)
        lesson = Lesson(student, rows, written, len(teaching.answers), usage)
        if set(lesson.origins) != {GIVEN}:
            made_by = {"teacher": asker.model.identity, "method": asker.method.name}
            student.model_labelled_ = made_by | {"rows": lesson.origins}
        return lesson

    def plan(self, X: Any, y: Any = None, groups: Any = None, *, progress: Progress = no_progress) -> Plan:
        """About what `teach` would send: its later rows depend on the teacher's answers. Nothing is sent."""
        rows = self._rows(X, y, groups)
        rehearsal, planner = self._teacher(rows).rehearsal()
        Teaching(rehearsal, rows, progress).read(self.teacher_rows)
        write_examples(rehearsal.prompter_.asker, rows, self.write, no_progress)
        return planner.plan

    def _rows(self, X: Any, y: Any, groups: Any) -> list[Taught]:
        fields = read_rows(X, self.task.inputs)
        check_size(len(fields))
        given = [None] * len(fields) if y is None else read_some_labels(y, self.task)
        owners = [None] * len(fields) if groups is None else [as_text(group) or None for group in groups]
        for name, column in (("labels", given), ("groups", owners)):
            if len(column) != len(fields):
                raise SettingError(f"There are {len(fields)} rows and {len(column)} {name}.")
        rows = []
        for row, labels, owner in zip(fields, given, owners, strict=True):
            taught, fault = Taught(row, owner), fault_in(row, self.task)
            if fault:
                taught = replace(taught, status=fault.status, error=fault.error)
            elif labels is not None:
                taught = replace(taught, labels=labels, origin=GIVEN)
            rows.append(taught)
        if all(row.status != "ok" for row in rows):
            raise SettingError("There is no row to learn from." + "".join(f" {row.error}" for row in rows[:1]))
        return rows

    def _teacher(self, rows: Sequence[Taught]) -> PromptClassifier:
        """A copy, fitted on the rows that have labels."""
        teacher: PromptClassifier = clone(self.teacher)
        if self.teacher_rows is not None:
            teacher.set_params(calibration_rows=min(teacher.calibration_rows, self.teacher_rows // 4))
        given = [(row.fields, row.labels, row.group) for row in rows if row.origin]
        return teacher.fit(*zip(*given, strict=True))


def check_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise SettingError(f"There are over {MAX_ROWS:,} rows, which is the limit: give a sample.")
