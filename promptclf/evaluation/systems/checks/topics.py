"""The topics check on LEDGAR. Each row is read as a contract of its own, and has no heading to go by."""

from promptclf.evaluation.datasets import Row
from promptclf.evaluation.results import Answer
from promptclf.evaluation.systems.checks.base import Checking, Reading
from promptclf.review.topics import TopicsCheck


class TopicsChecking(Checking):
    check_class, datasets, source = TopicsCheck, ("ledgar",), "siblings"
    prompts = ("tasks/ledgar.yaml",)

    def saw(self, row: Row) -> bool:
        return row.split != "test"

    def answers(self, check: TopicsCheck, reading: Reading) -> list[Answer]:
        """Where the check cuts a row into several provisions, the longest speaks for it."""
        longest = max(check.run(reading.context).findings, key=lambda finding: len(finding.text), default=None)
        if longest is None or longest.label is None:
            return [Answer(status="invalid", error="The check found no provision.") for _ in reading.rows]
        return [Answer(labels=[longest.label]) for _ in reading.rows]
