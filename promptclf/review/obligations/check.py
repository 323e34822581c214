"""Lists each party's duties and rights."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial

from promptclf.documents import Clause, Contract
from promptclf.review.check import Check, Outcome
from promptclf.review.context import ReviewContext
from promptclf.review.lead_ins import MAX_LEAD_IN, lead_ins, standalone
from promptclf.review.obligations.cast import EACH, Cast
from promptclf.review.obligations.kinds import kind_of
from promptclf.review.obligations.norms import Norm, read_norms
from promptclf.review.obligations.verbs import OBLIGATION
from promptclf.review.results import Finding, Span
from promptclf.review.spans import locate

MAX_DEADLINES = 50  # in one finding

_METHOD = (
    "Rules find each sentence's main clauses, whom each is about, and whether it says must, may or must not. "
    "The kind comes from the clause's words and its heading. No language model is used."
)


class ObligationsCheck(Check):
    name = "obligations"
    title = "Obligations and rights"

    def run(self, context: ReviewContext) -> Outcome:
        cast = Cast(context.contract)
        order: list[str | None] = [*cast.names, EACH, None]
        if context.party is not None:
            order = [cast.find(context.party), EACH, *order]
        introducing = {lead.start for sentence in context.sentences for lead in sentence.lead_in}
        read = [read_norms(s.plain, cast, lead_ins(s), s.start in introducing) for s in context.sentences]
        payer, findings = _payer([norm for norms in read for norm in norms]), list[Finding]()
        for sentence, norms in zip(context.sentences, read, strict=True):
            findings += self._findings(context.contract, sentence, norms, payer)
        findings.sort(key=lambda finding: order.index(finding.party))
        note = None if cast.names else "No parties were recognised, so duties that fall on one by name may be missing."
        return Outcome(findings, _METHOD, {"rules": len(context.sentences)}, note=note)

    def _findings(
        self, contract: Contract, sentence: Clause, norms: list[Norm], payer: str | None
    ) -> Iterator[Finding]:
        """One for each party and label. If it has several deadlines, the later ones are its related spans."""
        heading = next((s.heading for s in reversed(contract.sections_at(sentence.start)) if s.heading), "")
        alike, kind = defaultdict(list), cache(partial(kind_of, sentence=standalone(sentence), heading=heading))
        for norm in norms:
            alike[norm.party or (payer if kind(norm.action) == "Payment" else None), norm.label].append(norm)
        for (party, label), same in alike.items():
            quotes = list(dict.fromkeys(norm.deadline for norm in same if norm.deadline))[:MAX_DEADLINES]
            deadlines = [span for quote in quotes if (span := _quoted(contract, sentence, quote))]
            norm = next((norm for norm in same if norm.deadline), same[0])
            remark = " It does not say by whom" + (", so the party is inferred." if party else ".")
            yield Finding.at(
                sentence,
                check=self.name,
                label=label,
                party=party,
                kind=kind(norm.action),
                reason=norm.gist + remark * norm.unnamed,
                deadline=deadlines[0] if deadlines else None,
                related=deadlines[1:],
                score=1.0,
                score_source="verdict",
                stage="rules",
            )


def _payer(norms: list[Norm]) -> str | None:
    """The party that is told to pay nearly every time, if there is one."""
    payers = Counter(norm.party for norm in norms if norm.label == OBLIGATION and norm.action.lower()[:4] == "pay ")
    return next((party for party, count in payers.items() if count > 1 and count >= 0.8 * payers.total()), None)


def _quoted(contract: Contract, sentence: Clause, words: str) -> Span | None:
    """Of a long lead-in only the two ends were read."""
    places = [(sentence.start, sentence.end)]
    for lead in reversed(sentence.lead_in):
        reach = min(2 * MAX_LEAD_IN, lead.end - lead.start)  # with room for spacing and markup
        places += [(lead.end - reach, lead.end), (lead.start, lead.start + reach)]
    return next(filter(None, (locate(contract, words, *place) for place in places)), None)
