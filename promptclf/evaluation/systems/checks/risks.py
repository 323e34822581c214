"""The risks check on CUAD's whole contracts."""

from promptclf.evaluation.datasets import Row
from promptclf.evaluation.marks import ScoredSpan
from promptclf.evaluation.results import Answer
from promptclf.evaluation.systems.checks.base import Checking, Reading, failure, span_of
from promptclf.review.risks import RisksCheck
from promptclf.review.risks.passages import found_in


class RisksChecking(Checking):
    check_class, datasets, source = RisksCheck, ("cuad",), "row"
    prompts = ("methods/zero_shot.j2", "methods/_parts.j2")

    def saw(self, row: Row) -> bool:
        return row.split != "test"

    def answers(self, check: RisksCheck, reading: Reading) -> list[Answer]:
        findings, labels = check.run(reading.context).findings, self.dataset.task.labels
        flags = [span_of(finding) for finding in findings if finding.label in labels]
        flagged = {span[:3] for span in flags}
        runners_up = [
            ScoredSpan(passage.start, passage.end, label, passage.score, flagged=False)
            for label in labels
            for passage in found_in(reading.context)[label].passages
            if (passage.start, passage.end, label) not in flagged
        ]
        given = [label for label in labels if any(span.label == label for span in flags)]
        return [failure(findings) or Answer(labels=given, spans=flags + runners_up) for _ in reading.rows]
