"""The term check on the whole contracts behind `agreement_term`'s rows."""

from promptclf.evaluation.datasets import Row
from promptclf.evaluation.results import Answer
from promptclf.evaluation.systems.checks.base import Checking, Reading
from promptclf.review.term import TermCheck


class TermChecking(Checking):
    check_class, datasets, source = TermCheck, ("agreement_term",), "contract_text"

    def saw(self, row: Row) -> bool:
        return row.split != "test"

    def answers(self, check: TermCheck, reading: Reading) -> list[Answer]:
        """Every row has a term with an end, so any other outcome counts as wrong."""
        outcome = check.run(reading.context)
        label = next((finding.label for finding in outcome.findings), None)
        if label is not None and label in self.dataset.task.labels:
            return [Answer(labels=[label]) for _ in reading.rows]
        return [Answer(status="invalid", error=outcome.note or f"It found the term {label}.") for _ in reading.rows]
