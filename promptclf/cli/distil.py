"""What `train --teacher` does."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from promptclf.cli.asking import Access, cost_line, plan_lines
from promptclf.cli.options import read_count
from promptclf.cli.terminal import STORED, complain, count, duration, one_line, running, say

if TYPE_CHECKING:
    from promptclf.batch.distil import Gathered
    from promptclf.classifiers.distillation import Lesson
    from promptclf.classifiers.supervised.base import Supervised
    from promptclf.task import Task

FAILURES_SHOWN = 5


@dataclass(frozen=True)
class Teacher:
    """The options, as given."""

    model: str | None = None
    method: str = "auto"
    rows: str | None = None
    write: int = 0
    dry_run: bool = False
    access: Access = field(default_factory=Access)

    def teach(
        self, student: Supervised, task: Task, files: list[Path], output: Path, validation: Any, **reading: Any
    ) -> None:
        from promptclf import PromptClassifier
        from promptclf.batch.distil import Tables, gather
        from promptclf.classifiers.distillation import Distiller
        from promptclf.classifiers.distillation.distiller import TEACHER_ROWS
        from promptclf.models import AnswerStore

        teacher = PromptClassifier(task, self.method, store=False, seed=student.seed)
        rows = TEACHER_ROWS if self.rows is None else read_count("--teacher-rows", self.rows)
        distiller = Distiller(teacher, student, teacher_rows=rows, write=self.write)
        found = gather(files, task, **reading)
        tables = Tables.beside(output, files, found, task)
        for error in found.skipped:
            complain(error)

        teacher.set_params(model=self.access.load(self.model or "", found.sources)[0])
        data, started = (found.rows, found.labels, found.groups), time.perf_counter()
        if self.dry_run:
            with running() as progress:
                plan = distiller.plan(*data, progress=progress)
            say(count(len(found.rows), "row"), *plan_lines(plan, exact=False), "Nothing was sent.")
            return

        with running(STORED * self.access.store) as progress:
            lesson = distiller.teach(*data, validation, progress=progress)
            lesson.student.save(output)
            tables.write(lesson, found)
        if self.access.store:  # each answer is tied to all of the files
            AnswerStore().forget_failures(found.sources[0])
        say(f"Trained {student.name} in {duration(time.perf_counter() - started)}")
        say(*_summary(lesson, validated=bool(validation)), cost_line(lesson.usage))
        say(f"Model-labelled rows: {tables.labelled}")
        say(*[f"Model-written rows: {tables.written}"] * bool(lesson.written), f"Model: {output}")
        failures = list(_failures(lesson, found))
        for failure in failures[:FAILURES_SHOWN]:
            complain(failure)
        if failures or found.skipped:
            raise typer.Exit(1)


def _summary(lesson: Lesson, validated: bool) -> Iterator[str]:
    from promptclf.task import listed

    student, failed = lesson.student, sum(row.status != "ok" for row in lesson.rows)
    doubtful = sum(row.labels is None for row in lesson.rows) - failed
    yield f"The teacher read {lesson.asked} of {count(len(lesson.rows), 'row')}."
    for kind, rows in (*sorted(lesson.origins.items()), ("in doubt, so left out", doubtful), ("failed", failed)):
        if rows:
            yield f"{rows:>8}  {kind}"
    seen = {label for row in [*lesson.rows, *lesson.written] for label in row.labels or ()}
    if unseen := [label for label in student.task_.labels if label not in seen]:
        yield f"In no row: {one_line(listed(unseen))}"
    if rows := int(student.held_out_["rows"]):
        score = f"{student.held_out_['macro_f1']:.2f}"
        if validated or not student.model_labelled_:
            yield f"Macro-F1 on {count(rows, 'held-out row')}: {score}. They also tuned it: expect less on new rows."
        else:
            yield f"Agreement with held-out model-labelled rows: macro-F1 {score}. That is not its accuracy."


def _failures(lesson: Lesson, found: Gathered) -> Iterator[str]:
    for row, (path, number) in zip(lesson.rows, found.places, strict=True):
        if row.status != "ok":
            yield f"{path}, row {number} is {row.status}: {row.error}"
