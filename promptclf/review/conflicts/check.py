"""The `conflicts` check."""

from collections.abc import Iterator

from promptclf.documents import Contract
from promptclf.review.check import Check, Outcome
from promptclf.review.conflicts.candidates import candidates
from promptclf.review.conflicts.citations import broken_references
from promptclf.review.conflicts.explaining import kind_of, reason_for
from promptclf.review.conflicts.norms import MAX_COMPARED, read_norms
from promptclf.review.conflicts.pairs import Pair, differing_pairs
from promptclf.review.conflicts.scorer import Scorer, shipped_scorer
from promptclf.review.conflicts.terms import defined_twice
from promptclf.review.context import ReviewContext
from promptclf.review.results import Finding, Tier
from promptclf.review.spans import span_at

TIERS: dict[Tier, float] = {"high": 0.5, "medium": 0.25, "low": 0.0}  # the least score of each
METHOD = (
    "Each provision is compared with those most like it, and a small trained scorer judges whether a difference in "
    "duty, amount, date or place is a contradiction. Rules look for references to missing sections and for terms "
    "that are defined twice."
)


class ConflictsCheck(Check):
    name, title = "conflicts", "Conflicts"

    def __init__(self, scorer: Scorer | None = None) -> None:
        self.scorer = scorer

    def run(self, context: ReviewContext) -> Outcome:
        contract, scorer = context.contract, self.scorer or shipped_scorer()
        norms = read_norms(contract)
        pairs = differing_pairs(candidates(norms))
        scored = zip(pairs, scorer.score(pairs).tolist(), strict=True)
        findings = [self._conflict(contract, pair, score) for pair, score in scored if score > scorer.threshold]
        findings += self._slips(contract)
        # A likely contradiction outweighs a slip, and a slip outweighs a doubtful contradiction.
        findings.sort(key=lambda finding: -(TIERS["high"] if finding.stage == "rules" else finding.score or 0))
        too_long = any(len(sentence.plain) > MAX_COMPARED for sentence in context.sentences)
        note = f"Sentences of over {MAX_COMPARED:,} characters were not compared." if too_long else None
        return Outcome(findings, METHOD, {"rules": len(context.sentences), "scorer": len(norms)}, note=note)

    def _conflict(self, contract: Contract, pair: Pair, score: float) -> Finding:
        first, second = sorted((pair.short.clause, pair.long.clause), key=lambda clause: clause.start)
        return Finding.at(
            first,
            check=self.name,
            label=kind_of(pair),
            reason=reason_for(pair),
            related=[span_at(contract, second.start, second.end)],
            concern=True,
            score=score,
            score_source="trained model",
            tier=next(tier for tier, least in TIERS.items() if score >= least),
            stage="scorer",
        )

    def _slips(self, contract: Contract) -> Iterator[Finding]:
        verdict = {"check": self.name, "concern": True, "score": 1.0, "score_source": "verdict", "stage": "rules"}
        for reference, reason in broken_references(contract):
            place = span_at(contract, reference.start, reference.end)
            yield Finding.at(place, label="Broken reference", reason=reason, **verdict)
        for later, earlier in defined_twice(contract):
            place, other = (span_at(contract, found.start, found.end) for found in (later, earlier))
            reason = f'"{later.term}" is already defined, in other words.'
            yield Finding.at(place, label="Defined twice", reason=reason, related=[other], **verdict)
