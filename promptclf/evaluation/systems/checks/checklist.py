"""The checklist check on ContractNLI: each contract's hypotheses are its checklist."""

from promptclf.errors import SettingError
from promptclf.evaluation.datasets import Row
from promptclf.evaluation.marks import ScoredSpan
from promptclf.evaluation.results import Answer
from promptclf.evaluation.systems.checks.base import Checking, Reading, rounded
from promptclf.review.checklist import ChecklistCheck
from promptclf.review.checklist.verdict import Verdict


class ChecklistChecking(Checking):
    check_class, datasets, source = ChecklistCheck, ("contract_nli",), "row"
    prompts = ("tasks/contract_nli.yaml",)

    def check_data(self) -> None:
        super().check_data()
        if "statements" in self.options:
            raise SettingError("The statements are the data set's hypotheses: leave `statements` out.")

    def saw(self, row: Row) -> bool:
        return row.split != "test"

    def answers(self, check: ChecklistCheck, reading: Reading) -> list[Answer]:
        return [
            _answer(verdict) for _, verdict in check.judge(reading.context, [row.fields[1] for row in reading.rows])
        ]


def _answer(verdict: Verdict) -> Answer:
    if verdict.label is None:
        return Answer(status=verdict.status, error=verdict.error)
    return Answer(
        labels=[verdict.label],
        probabilities=rounded(verdict.probabilities.values()) if verdict.probabilities else None,
        source="trained model" if verdict.probabilities else None,
        reasoning=verdict.reasoning,
        spans=[ScoredSpan(start, end, verdict.label, score, shown) for start, end, score, shown in verdict.evidence],
    )
