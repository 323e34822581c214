"""Flags the eight kinds of UNFAIR-ToS (Lippi et al. 2019) with a shipped scorer."""

from functools import cache
from pathlib import Path

from promptclf.classifiers.supervised.compact import CompactSVM
from promptclf.review.check import Check, Outcome
from promptclf.review.context import ReviewContext
from promptclf.review.labelling import findings_at, likeliest_first
from promptclf.review.lead_ins import standalone
from promptclf.review.results import Finding

PACKAGE = Path(__file__).parent
METHOD = (
    "A scorer that was trained on online terms of service reads every sentence. "
    "Whether a flagged term is unfair in law depends on the country and on the rest of the contract."
)
REASONS = {
    "Limitation of liability": "The provider excludes or caps its liability, so the consumer may be left to bear "
    "a loss that the provider caused.",
    "Unilateral termination": "The provider can suspend or end the service by its own decision, so the consumer may "
    "lose an account, its data or what was paid for, perhaps with no reason or notice.",
    "Unilateral change": "The provider can change the terms or the service by its own decision, so the consumer may "
    "be held to a bargain that they never agreed to.",
    "Content removal": "The provider can remove or alter the consumer's content by its own decision, perhaps with no "
    "reason, notice or chance to save it.",
    "Contract by using": "Merely using the service counts as agreement, so the consumer may be bound by terms that "
    "they never saw or accepted.",
    "Choice of law": "The provider picks the law that applies. It may be foreign to the consumer, who may then think "
    "that the protections of their own law are lost.",
    "Jurisdiction": "Disputes go to courts that the provider picks. They may be far from the consumer's home, which "
    "makes a claim costly to bring.",
    "Arbitration": "Disputes go to a private arbitrator, so the consumer may lose the right to go to court, to appeal "
    "or to join others in a claim.",
}


class UnfairCheck(Check):
    name, title = "unfair", "Unfair terms"

    def run(self, context: ReviewContext) -> Outcome:
        sentences, text = context.sentences, context.contract.text
        predictions = scorer().classify(list(map(standalone, sentences)), progress=context.progress)
        findings: list[Finding] = []
        before: dict[str | None, Finding] = {}  # those that reach the end of the sentence before
        for sentence, prediction in zip(sentences, predictions, strict=True):
            found = findings_at(sentence, prediction, REASONS, check=self.name, stage="scorer", concern=True)
            here = {finding.label: finding for finding in found}
            for label, finding in here.items():
                first = before.get(label) if label else None
                if first and any(lead.start == first.start for lead in sentence.lead_in):
                    # A list under an unfair lead-in is one term, not one for each item.
                    first.end, first.score = sentence.end, max(first.score or 0, finding.score or 0)
                    here[label] = first
                else:
                    findings.append(finding)
            before = here
        for finding in findings:
            finding.text = text[finding.start : finding.end]
        return Outcome(likeliest_first(findings), METHOD, {"scorer": len(sentences)})


@cache
def scorer() -> CompactSVM:
    return CompactSVM.load(PACKAGE)
