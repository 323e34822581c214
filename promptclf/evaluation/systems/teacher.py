"""The `teacher` of a trained system, which labels the training rows in place of their own labels."""

from collections.abc import Sequence
from typing import Any

from promptclf.classifiers import PromptClassifier
from promptclf.classifiers.distillation import Distiller, Lesson
from promptclf.classifiers.supervised.base import Supervised
from promptclf.evaluation.datasets import Row
from promptclf.evaluation.splits import contracts_of
from promptclf.evaluation.systems.base import ModelChoice
from promptclf.evaluation.systems.metering import Meter
from promptclf.progress import Progress
from promptclf.task import Task


class Teacher:
    """Takes its settings out of a system's parameters."""

    def __init__(self, parameters: dict[str, Any], task: Task, seed: int) -> None:
        parameters["model"] = parameters.pop("teacher")
        self.choice, self.store = ModelChoice(parameters), parameters.pop("store", True)
        self.prompt = PromptClassifier(task, parameters.pop("method", "auto"), store=False, seed=seed)
        self.options = {name: parameters.pop(name) for name in ("teacher_rows", "write") if name in parameters}
        if self.options.get("teacher_rows") == "all":
            self.options["teacher_rows"] = None
        Distiller(self.prompt, **self.options)  # which checks them

    def settings(self) -> dict[str, Any]:
        return {"teacher": self.prompt} | self.choice.settings() | self.options

    def teach(self, student: Supervised, rows: Sequence[Row], progress: Progress) -> tuple[Lesson, Meter]:
        meter = Meter(self.choice.load(progress), self.store)
        teacher = PromptClassifier(**self.prompt.get_params() | {"model": meter})
        distiller = Distiller(teacher, student, **self.options)
        return distiller.teach([row.fields for row in rows], groups=contracts_of(rows), progress=progress), meter
