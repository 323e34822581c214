"""The checklist check: each statement is entailed, contradicted or not mentioned."""

import os
from collections.abc import Sequence
from typing import Literal

from promptclf.errors import SettingError
from promptclf.models import Model
from promptclf.review.check import Check, Outcome
from promptclf.review.checklist import asking, general
from promptclf.review.checklist.heads import shipped_heads
from promptclf.review.checklist.pieces import cut
from promptclf.review.checklist.scope import in_scope, is_nda
from promptclf.review.checklist.statements import Statement, load
from promptclf.review.checklist.verdict import CONTRADICTION, ENTAILMENT, NOT_MENTIONED, SILENT, Verdict
from promptclf.review.context import ReviewContext
from promptclf.review.results import Finding, Stage
from promptclf.review.spans import span_at
from promptclf.task import listed

Way = Literal["heads", "cross-encoder", "model"]

_METHODS: dict[Way, str] = {
    "heads": "Standard NDA points are answered by small models that learnt from NDAs marked up for ContractNLI.",
    "cross-encoder": f"An inference model compares a statement with the {general.PASSAGES} passages nearest to it.",
    "model": f"The language model reads a statement with the {asking.PASSAGES} passages nearest to it.",
}
_NO_NDA = (
    "This does not read like an NDA. The standard NDA points were sought only in its clauses on confidentiality, "
    "survival and solicitation, and their answers are less sure."
)
_FOUND = {
    ENTAILMENT: "The contract supports this statement",
    CONTRADICTION: "The contract says otherwise",
    NOT_MENTIONED: "No passage was found that settles this",
}
_WANTED = {ENTAILMENT: "confirmed", CONTRADICTION: "contradicted", NOT_MENTIONED: "not mentioned"}


class ChecklistCheck(Check):
    """`statements` is "nda", the path of a text or YAML file, or a list of strings. See docs/checks.md.

    `heads=False` treats the NDA points as any other statement. `ask` says whether the language model judges those
    others. By default only a hosted one does: a small local one is far slower than the cross-encoder, and no better.
    """

    name, title = "checklist", "Checklist"

    def __init__(
        self, statements: str | os.PathLike[str] | Sequence[str] = "nda", *, heads: bool = True, ask: bool | None = None
    ) -> None:
        if not isinstance(heads, bool) or not isinstance(ask, bool | None):
            raise SettingError("heads and ask must be true or false.")
        self.checklist, self.heads, self.ask = load(statements), heads, ask

    def run(self, context: ReviewContext) -> Outcome:
        """The findings are in the checklist's order."""
        statements, pieces = self.checklist.statements, cut(context.contract)
        judged = self.judge(context, [statement.text for statement in statements])
        ways = [way for way, _ in judged]
        read: dict[Stage, int] = {"scorer": len(pieces)}
        if "model" in ways:
            read["verdict"] = ways.count("model") * min(asking.PASSAGES, len(context.passages))
        notes = []
        if "heads" in ways and not is_nda(pieces):
            notes.append(_NO_NDA)
        if context.attachments:
            notes.append("The attachments were not searched.")
        if headings := self.checklist.headings:
            notes.append(f"Taken for titles in the checklist, and not checked: {listed(map(repr, headings))}.")
        return Outcome(
            [self._finding(context, s, verdict) for s, (_, verdict) in zip(statements, judged, strict=True)],
            " ".join(method for way, method in _METHODS.items() if way in ways) or "There was no text to search.",
            read,
            note=" ".join(notes) or None,
        )

    def judge(self, context: ReviewContext, statements: Sequence[str]) -> list[tuple[Way | None, Verdict]]:
        """How each statement was judged, and its verdict with the evidence's runners-up."""
        if not any(passage.document is None for passage in context.passages):
            return [(None, SILENT) for _ in statements]
        judged: dict[str, tuple[Way | None, Verdict]] = {}
        points = {
            text: point for text in statements if self.heads and (point := shipped_heads().point(text)) is not None
        }
        if points:
            verdicts = shipped_heads().judge(in_scope(cut(context.contract)))
            judged |= {text: ("heads", verdicts[point]) for text, point in points.items()}
        if others := [text for text in dict.fromkeys(statements) if text not in judged]:
            model = self._model(context)
            verdicts = asking.ask(context, model, others) if model else general.judge(context, others)
            way: Way = "model" if model else "cross-encoder"
            judged |= {text: (way, verdict) for text, verdict in zip(others, verdicts, strict=True)}
        return [judged[text] for text in statements]

    def _model(self, context: ReviewContext) -> Model | None:
        return context.model if (context.model_is_hosted if self.ask is None else self.ask) else None

    def _finding(self, context: ReviewContext, statement: Statement, verdict: Verdict) -> Finding:
        finding = Finding(check=self.name, text="", start=None, end=None, stage=verdict.stage, statement=statement.text)
        if verdict.label is None:
            finding.fail(verdict.status, verdict.error)
            return finding
        if spans := [span_at(context.contract, found.start, found.end) for found in verdict.evidence if found.shown]:
            related = sorted(spans[1:], key=lambda span: span.start)
            finding = Finding.at(
                spans[0], check=self.name, stage=verdict.stage, statement=statement.text, related=related
            )
        finding.label, finding.reasoning = verdict.label, verdict.reasoning
        finding.concern = verdict.label not in statement.expected
        finding.reason = _reason(statement, verdict.label)
        finding.score = verdict.probabilities[verdict.label] if verdict.probabilities else 1.0
        finding.score_source = "trained model" if verdict.probabilities else "verdict"
        return finding


def _reason(statement: Statement, label: str) -> str:
    reason = f"{statement.name}: {_FOUND[label].lower()}" if statement.name else _FOUND[label]
    if statement.expected == (ENTAILMENT,):
        return f"{reason}."
    if label in statement.expected:
        return f"{reason}, as the checklist expects."
    return f"{reason}, but the checklist expects it to be {' or '.join(_WANTED[each] for each in statement.expected)}."
