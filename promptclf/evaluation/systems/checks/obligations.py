"""The obligations check on LexDeMod, whose rows are a sentence of a lease and one of its parties."""

from promptclf.errors import SettingError
from promptclf.evaluation.datasets import Row
from promptclf.evaluation.results import Answer
from promptclf.evaluation.systems.checks.base import Checking, Reading
from promptclf.review.obligations import EACH, ObligationsCheck
from promptclf.review.obligations.cast import Cast
from promptclf.review.obligations.verbs import ENTITLEMENT, OBLIGATION
from promptclf.review.obligations.words import PARTY, Words
from promptclf.review.results import Finding


class ObligationsChecking(Checking):
    check_class, datasets, source = ObligationsCheck, ("lexdemod",), "siblings"

    def saw(self, row: Row) -> bool:
        return False

    def answers(self, check: ObligationsCheck, reading: Reading) -> list[Answer]:
        findings, cast = check.run(reading.context).findings, Cast(reading.context.contract)
        found = (labels_for(row.fields[1], reading.findings_on(row, findings), cast) for row in reading.rows)
        return [Answer(labels=[label for label in self.dataset.task.labels if label in labels]) for labels in found]


def labels_for(name: str, findings: list[Finding], cast: Cast) -> set[str | None]:
    """The party's own labels. LexDeMod also calls it entitled where another party's obligation names it."""
    try:
        party = cast.find(name)
    except SettingError:
        party = EACH
    labels = {finding.label for finding in findings if finding.party in (party, EACH)}
    for finding in findings:
        if finding.label == OBLIGATION and finding.party not in (party, EACH):
            words = Words(finding.reason or "", cast)
            if any(mention.party == party and words[at] == PARTY for at, mention in words.mentions.items()):
                labels.add(ENTITLEMENT)
    return labels
