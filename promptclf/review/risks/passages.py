"""Turns the scorer's candidates into passages, and decides which of them to stand by."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from promptclf.documents import Clause, Contract
from promptclf.review.context import ReviewContext
from promptclf.review.risks.scorer import shipped_scorer
from promptclf.review.risks.units import Unit

FURTHER = 0.4  # the probability from which a type's other passages are given beside its best
LEAST = 0.15  # below this, not even the best is given
GAP = 40  # characters, such as a page number, that may stand between two items
SINGLE = ("Document Name", "Agreement Date")  # a contract has one of each

_found = WeakKeyDictionary[ReviewContext, dict[str, "Found"]]()


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    score: float
    clause: Clause
    """The likeliest of those in it."""


@dataclass(frozen=True)
class Found:
    """What the scorer found of one type."""

    label: str
    passages: list[Passage]
    """The likeliest first, down to the unlikely."""
    evidence: float
    """That the contract has the type, from 0 to 1."""
    threshold: float

    @property
    def present(self) -> bool:
        return self.evidence >= self.threshold and self.passages[0].score >= LEAST

    @property
    def flagged(self) -> list[Passage]:
        further = [] if self.label in SINGLE else [p for p in self.passages[1:] if p.score >= FURTHER]
        return [self.passages[0], *further] if self.present else []


def found_in(context: ReviewContext) -> dict[str, Found]:
    """By label. The contract is scored once for all the checks of a review."""
    if context not in _found:
        scorer, contract = shipped_scorer(), context.contract
        scored = zip(scorer.score(contract).items(), scorer.thresholds.tolist(), strict=True)
        _found[context] = {label: gather(contract, label, units, least) for (label, units), least in scored}
    return _found[context]


def gather(contract: Contract, label: str, candidates: Sequence[tuple[Unit, float]], threshold: float) -> Found:
    passages = _distinct(contract, _joined(candidates))
    return Found(label, passages, evidence(score for _, score in candidates), threshold)


def evidence(scores: Iterable[float]) -> float:
    """Between the best score and the chance that any one is right, since the candidates' errors go together."""
    return -math.expm1(-math.hypot(*(math.log1p(-min(score, 0.999)) for score in scores)))


def _joined(candidates: Sequence[tuple[Unit, float]]) -> list[Passage]:
    """Likely items of one list are one passage, with their lead-in if they follow it at once."""
    passages = list[Passage]()
    for unit, score in candidates:
        passage, lead_in = Passage(unit.start, unit.end, score, unit.clause), unit.clause.lead_in
        if unit.form == "sentence" and lead_in and score >= LEAST:
            last = passages[-1] if passages else passage
            same_list = last.start in (lead.start for lead in lead_in) or last.clause.lead_in[-1:] == lead_in[-1:]
            if same_list and 0 <= unit.start - last.end < GAP and last.score >= LEAST:
                passage = replace(max(passages.pop(), passage, key=lambda p: p.score), start=last.start, end=unit.end)
            elif unit.start - lead_in[-1].end < GAP:
                passage = replace(passage, start=lead_in[-1].start)
        passages.append(passage)
    return passages


def _distinct(contract: Contract, passages: Sequence[Passage]) -> list[Passage]:
    """The likeliest first, without those that overlap a likelier one or repeat its words."""
    kept = dict[str, Passage]()
    for passage in sorted(passages, key=lambda one: -one.score):
        if not any(passage.start < other.end and other.start < passage.end for other in kept.values()):
            kept.setdefault(" ".join(contract.text[passage.start : passage.end].lower().split()), passage)
    return list(kept.values())
