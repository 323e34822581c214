"""An AmbiguityDetector in a benchmark."""

import time
from collections.abc import Sequence
from typing import Any

from promptclf.errors import SettingError
from promptclf.evaluation.config import System
from promptclf.evaluation.datasets import Dataset, Row, load_dataset
from promptclf.evaluation.datasets.ambiguity import FILES
from promptclf.evaluation.datasets.sources import local_file
from promptclf.evaluation.results import Answer, Fit
from promptclf.evaluation.splits import contracts_of, text_key
from promptclf.evaluation.systems.base import MODEL_OPTIONS, Contender, ModelChoice, check_names, refuse, rounded
from promptclf.evaluation.systems.context import contract_of
from promptclf.evaluation.systems.metering import Meter, by_contract
from promptclf.models import Usage
from promptclf.progress import Progress
from promptclf.prompt_files import PROMPTS
from promptclf.review import AmbiguityDetector, Finding
from promptclf.review.ambiguity.detector import METHODS
from promptclf.review.ambiguity.scorer import BASE, SHIPPED


class Detecting(Contender):
    kind = "ambiguity"

    def __init__(self, system: System, dataset: Dataset) -> None:
        refuse(system, "raw", "order", "context")
        defaults: dict[str, Any] = {"top": "all", "refit": True, "store": True, "max_cost": None}
        check_names(system.parameters, [*defaults, "model", *MODEL_OPTIONS])
        self.parameters: dict[str, Any] = defaults | system.parameters | {"method": system.ambiguity}
        self.choice, self.dataset, self.staged = ModelChoice(self.parameters), dataset, system.ambiguity == "staged"
        if system.ambiguity not in METHODS:
            raise SettingError(f"There is no ambiguity method {system.ambiguity!r}. Choose from {', '.join(METHODS)}.")
        if self.parameters["top"] not in ("all", 0):
            raise SettingError("top must be all, or 0 for the fast scorer alone.")
        task = dataset.task
        self.positive = dataset.protocol.positive or next((x for x in task.labels if x.lower() == "ambiguous"), None)
        if not self.positive or len(task.labels) != 2 or task.multi_label or len(task.inputs) != 1:
            raise SettingError(
                "An ambiguity system needs single texts with two labels: name one as the data's `positive`."
            )
        if self.staged and not self.parameters["refit"] and _shipped_scorer_saw(dataset):
            raise SettingError(
                "The shipped scorer was fitted on these rows, so it cannot be scored on them: drop `refit`."
            )

    def settings(self) -> dict[str, Any]:
        weights = sorted(SHIPPED.parent.glob("*.safetensors"))
        files = {"templates": PROMPTS / "ambiguity", "weights": weights, "positive": self.positive}
        return self.parameters | self.choice.settings() | files

    def run(
        self, train: Sequence[Row], validation: Sequence[Row], test: Sequence[Row], progress: Progress
    ) -> tuple[Fit, list[Answer]]:
        method, top = self.parameters["method"], self.parameters["top"]
        meter = None if self.staged and top == 0 else Meter(self.choice.load(progress), self.parameters["store"])
        self.model = meter.identity if meter else None
        detector, fit = AmbiguityDetector(meter or "local", method=method, top=top, store=False), Fit(labels=0)
        if self.staged and self.parameters["refit"]:
            started, truth = time.perf_counter(), [self.positive in row.labels for row in train]
            detector.scorer = BASE  # the shipped scorer may have seen the test rows
            detector.fit([row.fields[0] for row in train], truth, contracts_of(train))
            fit = Fit(labels=len(train), usage=Usage(seconds=time.perf_counter() - started))

        def assess(rows: list[Row]) -> list[Answer]:
            findings = detector.assess(contract_of(self.dataset, rows), [row.fields[0] for row in rows])
            return list(map(self._answer, findings))

        return fit, by_contract(test, contracts_of(test), assess, meter, progress)

    def _answer(self, finding: Finding) -> Answer:
        if finding.status != "ok":
            return Answer(status=finding.status, error=finding.error)
        labels, source = self.dataset.task.labels, None if finding.score_source == "verdict" else finding.score_source
        score = finding.score if source else None
        questions = [f"{'Answered' if q.answered else 'Open'}: {q.text}" for q in finding.questions]
        return Answer(
            labels=[label for label in labels if (label == self.positive) == finding.ambiguous],
            probabilities=None
            if score is None
            else rounded(score if x == self.positive else 1 - score for x in labels),
            source=source,
            reasoning=finding.reasoning or "\n".join(questions) or None,
        )


def _shipped_scorer_saw(dataset: Dataset) -> bool:
    """Its sentences do not ship, so a copy of them in a user's table shows only where the original is on disk."""
    if dataset.name == "ambiguity" or not local_file(*FILES):
        return dataset.name == "ambiguity"
    return not set(map(text_key, load_dataset("ambiguity").rows)).isdisjoint(map(text_key, dataset.rows))
