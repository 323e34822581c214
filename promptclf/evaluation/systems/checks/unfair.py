"""The unfair check on UNFAIR-ToS: a company's sentences are joined into one document, and read as a contract."""

from promptclf.evaluation.datasets import Row
from promptclf.evaluation.results import Answer
from promptclf.evaluation.systems.checks.base import Checking, Reading, failure
from promptclf.review.unfair import UnfairCheck


class UnfairChecking(Checking):
    check_class, datasets, source = UnfairCheck, ("unfair_tos",), "siblings"

    def saw(self, row: Row) -> bool:
        return row.split != "test"

    def answers(self, check: UnfairCheck, reading: Reading) -> list[Answer]:
        findings, answers = check.run(reading.context).findings, []
        for row in reading.rows:
            own = reading.findings_on(row, findings)
            labels = [label for label in self.dataset.task.labels if any(finding.label == label for finding in own)]
            answers.append(failure(own) or Answer(labels=labels))
        return answers
