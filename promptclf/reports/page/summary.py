"""Picks what the first screen says."""

from dataclasses import dataclass

from promptclf.reports.page.outline import Card, Part, grouped
from promptclf.reports.wording import plain_label
from promptclf.review import Review
from promptclf.review.results import Question

DESCRIPTIVE = ("term", "obligations", "topics")  # they get a row only if something needs attention
KEY_TERMS = ("Agreement Date", "Effective Date", "Expiration Date", "Governing Law")

Tally = dict[str, list[Card]]


@dataclass(frozen=True)
class Row:
    part: Part
    concerns: list[Card]
    labels: Tally
    others: list[Card]  # for information


@dataclass(frozen=True)
class Summary:
    rows: list[Row]
    failed: Tally  # by the check's title
    term: list[Card] | None  # None if that check did not run
    key_terms: Tally
    missing: list[str]
    parties: dict[str, Tally]
    questions: list[Question]

    @classmethod
    def of(cls, review: Review, parts: list[Part]) -> Summary:
        found = {part.run.name: [card for card in part.cards if card.finding.status == "ok"] for part in parts}
        rows = []
        for part in parts:
            cards = found[part.run.name]
            concerns = [card for card in cards if card.finding.concern]
            if part.run.name == "ambiguity" and review.examined:  # the rest are counted beside them
                concerns = [card for card in concerns if card.finding.stage != "scorer"]
            if concerns or part.run.name not in DESCRIPTIVE:
                others = [card for card in cards if not card.finding.concern]
                rows.append(Row(part, concerns, _by_label(concerns), others))
        failed = {part.run.title: [card for card in part.cards if card.finding.status != "ok"] for part in parts}
        terms = [card for label in KEY_TERMS for card in found.get("risks", []) if card.finding.label == label]
        bound = [card for card in found.get("obligations", []) if card.finding.party]
        return cls(
            rows,
            {title: cards for title, cards in failed.items() if cards},
            found.get("term"),
            _by_label(terms),
            [plain_label(run.name, label) for run in review.checks for label in run.missing],
            {party: _by_label(own) for party, own in grouped(bound, lambda card: card.finding.party or "").items()},
            [question for finding in review.of("ambiguity") for question in finding.questions],
        )


def _by_label(cards: list[Card]) -> Tally:
    return grouped(cards, lambda card: plain_label(card.finding.check, card.finding.label or ""))
