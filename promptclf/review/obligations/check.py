"""Lists each party's duties and rights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from promptclf.documents import Clause, Contract
from promptclf.review.check import Check, Outcome
from promptclf.review.context import ReviewContext
from promptclf.review.obligations.cast import EACH, Cast
from promptclf.review.obligations.kinds import kind_of
from promptclf.review.obligations.norms import Norm, read_norms
from promptclf.review.results import Finding, Span
from promptclf.review.spans import locate

_METHOD = (
    "Rules find each sentence's main clauses, whom each is about, and whether it says must, may or must not. "
    "The kind comes from the clause's words and its heading. No language model is used."
)


class ObligationsCheck(Check):
    name = "obligations"
    title = "Obligations and rights"

    def run(self, context: ReviewContext) -> Outcome:
        contract, cast = context.contract, Cast(context.contract)
        order: list[str | None] = [*cast.names, EACH, None]
        if context.party is not None:
            context.party = cast.find(context.party)
            order = [context.party, EACH, *order]
        lead_ins = {lead.start for sentence in context.sentences for lead in sentence.lead_in}
        findings = []
        for sentence, heading in zip(context.sentences, _headings(contract, context.sentences), strict=True):
            norms = read_norms(
                sentence.plain, cast, [lead.plain for lead in sentence.lead_in], sentence.start in lead_ins
            )
            findings += self._findings(contract, sentence, heading, norms)
        findings.sort(key=lambda finding: order.index(finding.party))
        note = None if cast.names else "No parties were recognised, so duties that fall on one by name may be missing."
        return Outcome(findings, _METHOD, {"rules": len(context.sentences)}, note=note)

    def _findings(self, contract: Contract, sentence: Clause, heading: str, norms: list[Norm]) -> Iterator[Finding]:
        """One for each party and label. If it has several deadlines, the later ones are its related spans."""
        alike = defaultdict(list)
        for norm in norms:
            alike[norm.party, norm.label].append(norm)
        for (party, label), same in alike.items():
            quotes = dict.fromkeys(norm.deadline for norm in same if norm.deadline)
            deadlines = [span for quote in quotes if (span := _quoted(contract, sentence, quote))]
            first = next((norm for norm in same if norm.deadline), same[0])
            yield Finding.at(
                sentence,
                check=self.name,
                label=label,
                party=party,
                kind=kind_of(first.action, sentence.standalone, heading),
                reason=first.gist,
                deadline=deadlines[0] if deadlines else None,
                related=deadlines[1:],
                score=1.0,
                score_source="verdict",
                stage="rules",
            )


def _quoted(contract: Contract, sentence: Clause, words: str) -> Span | None:
    spans = (locate(contract, words, clause.start, clause.end) for clause in (sentence, *reversed(sentence.lead_in)))
    return next(filter(None, spans), None)


def _headings(contract: Contract, sentences: Sequence[Clause]) -> Iterator[str]:
    """For each sentence, the two innermost headings that it is under."""
    waiting, opened = [section for section in reversed(contract.sections) if section.heading], []
    for sentence in sentences:
        while waiting and waiting[-1].start <= sentence.start:
            opened.append(waiting.pop())
        while opened and opened[-1].end <= sentence.start:
            opened.pop()
        yield ": ".join(section.heading or "" for section in opened[-2:])
