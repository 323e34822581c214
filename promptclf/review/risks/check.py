"""Finds CUAD's clause types (Hendrycks et al. 2021), and the expected ones that are absent."""

import re
from collections.abc import Collection

from promptclf.errors import SettingError
from promptclf.review.check import Check, Outcome
from promptclf.review.context import ReviewContext
from promptclf.review.lead_ins import standalone
from promptclf.review.results import Finding, Stage
from promptclf.review.risks.catalogue import clause_types
from promptclf.review.risks.passages import Found, Passage, found_in
from promptclf.review.risks.settling import ask, doubts, entailment_odds, shifted
from promptclf.review.spans import span_at

METHOD = (
    "A scorer that was trained on 408 commercial contracts, marked under lawyers' supervision, reads every sentence."
)
REREAD = " Where it is in doubt about a main risk, a second model weighs what the passage means."
SETTLED = " The language model decides the main risks where the scorer is in doubt."
WHOLE = 15  # sentences. A shorter text is taken for an extract, in which no type is expected
ABSENT = 0.1  # the evidence below which a type is said to be missing
ENGLISH = 0.05  # the least share of an English text's words that are _COMMON
DENIED = "The clause seems to rule this out. Check that it does."

_COMMON = frozenset({"the", "of", "and", "or", "shall", "this", "any", "you", "with"})


class RisksCheck(Check):
    """A cross-encoder weighs the doubtful main risks, if the review has a model. With `settle`, that model decides."""

    name, title = "risks", "Risks and key clauses"

    def __init__(self, settle: bool = False) -> None:
        if not isinstance(settle, bool):
            raise SettingError(f"settle must be true or false, not {settle!r}.")
        self.settle = settle

    def run(self, context: ReviewContext) -> Outcome:
        found = dict(found_in(context))
        read: dict[Stage, int] = {"scorer": len(context.sentences)}
        doubtful, method = doubts(found) if context.has_model else {}, METHOD
        if doubtful and not self.settle:
            found |= {
                label: shifted(found[label], d, entailment_odds(found[label], d)) for label, d in doubtful.items()
            }
            method += REREAD
        findings = {label: [self._finding(context, label, p) for p in found[label].flagged] for label in clause_types()}
        if doubtful and self.settle and context.model is not None:
            read["verdict"], method = len(doubtful), method + SETTLED
            for label, doubt in doubtful.items():
                best = self._finding(context, label, found[label].passages[0])
                findings[label] = ask(context.model, found[label], doubt, best)
        ordered = [finding for of_type in findings.values() for finding in of_type]
        ordered.sort(key=lambda finding: finding.status == "ok" and not finding.concern)
        if note := _caveat(context):
            return Outcome(ordered, method, read, note=note)
        return Outcome(
            ordered, method, read, _missing(context, found, [label for label in findings if findings[label]])
        )

    def _finding(self, context: ReviewContext, label: str, passage: Passage) -> Finding:
        kind, leads = clause_types()[label], passage.clause.lead_in
        place = span_at(context.contract, passage.start, passage.end)
        denied = not leads and kind.is_denied(" ".join(place.text.split()))
        return Finding.at(
            place,
            check=self.name,
            label=label,
            reason=DENIED if denied else kind.reason,
            concern=kind.risk and not denied,
            related=[span_at(context.contract, lead.start, lead.end) for lead in leads if lead.start < passage.start],
            score=passage.score,
            score_source="trained model",
            stage="scorer",
        )


def _caveat(context: ReviewContext) -> str | None:
    """Why nothing can be called missing."""
    words = re.findall(r"[^\W\d_]+", context.contract.text.lower())
    if len(context.sentences) < WHOLE:
        return "The text is short, so no clause type is reported as missing."
    if sum(word in _COMMON for word in words) < ENGLISH * len(words):
        return "The text does not seem to be in English, which is all that the checks read."
    return None


def _missing(context: ReviewContext, found: dict[str, Found], present: Collection[str]) -> list[str]:
    return [
        label
        for label, kind in clause_types().items()
        if found[label].evidence < ABSENT
        and (kind.expected if isinstance(kind.expected, bool) else any(other in present for other in kind.expected))
        and not any(kind.has_sign(standalone(sentence)) for sentence in context.sentences)
    ]
