"""A review as a row of cells, and the columns that many rows make."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Self
from urllib.parse import quote

from pydantic import BaseModel

from promptclf.reports.page.outline import Card, Part, grouped, outline
from promptclf.reports.page.summary import DESCRIPTIVE
from promptclf.reports.unmarked import Unmarked
from promptclf.reports.wording import deadline_name, headline, plain_label
from promptclf.review import Review

TOTAL, ABSENT = "Need attention", "absent"


class Cell(BaseModel):
    value: int | str
    concern: bool = False
    finding: int | None = None
    """The number that the first of its findings has in the report."""


class Row(BaseModel):
    reviewed: date
    sentences: int
    failed: int
    cells: dict[str, dict[str, Cell]]
    """By the check's title, and then by heading."""

    @classmethod
    def of(cls, review: Review) -> Self:
        parts = outline(review, Unmarked(review))
        cells = {part.run.title: _cells(part) for part in parts if part.run.name != "topics"}
        return cls(reviewed=date.today(), sentences=review.sentences, failed=len(review.failed), cells=cells)


@dataclass(frozen=True)
class Line:
    """A contract, with its row and the relative path of its report, or else with why it has none."""

    name: str
    row: Row | None = None
    report: str = ""
    error: str | None = None

    @property
    def link(self) -> str:
        return quote(os.fsencode(self.report))


@dataclass
class Column:
    check: str
    heading: str
    counts: bool = False  # or else it holds words
    concerns: int = 0  # contracts
    absences: int = 0  # of those

    @property
    def rank(self) -> tuple[bool, int, int]:
        """The total, then the commonest risks, then what is most often absent. Words keep their order."""
        return self.heading != TOTAL, (self.absences - self.concerns) * self.counts, -self.absences

    def cell(self, row: Row) -> Cell | None:
        """None where the contract was not checked for this."""
        cells = row.cells.get(self.check)
        return None if cells is None else cells.get(self.heading, _NOTHING if self.counts else None)


@dataclass
class Survey:
    """What must be known of all the contracts before the first is written."""

    columns: list[Column] = field(default_factory=list)
    reviewed: int = 0
    incomplete: int = 0
    failed: int = 0

    @classmethod
    def of(cls, lines: Iterable[Line]) -> Self:
        survey, checks = cls(), dict[str, dict[str, Column]]()
        for line in lines:
            if line.row is None:
                survey.failed += 1
                continue
            survey.reviewed += 1
            survey.incomplete += bool(line.row.failed)
            for check, cells in line.row.cells.items():
                columns = checks.setdefault(check, {})
                for heading, cell in cells.items():
                    column = columns.setdefault(heading, Column(check, heading))
                    column.counts |= isinstance(cell.value, int) or cell.value == ABSENT
                    column.concerns += cell.concern
                    column.absences += cell.value == ABSENT
        for columns in checks.values():
            survey.columns += sorted(columns.values(), key=lambda column: column.rank)
        return survey


_NOTHING = Cell(value=0)


def _cells(part: Part) -> dict[str, Cell]:
    check, cards = part.run.name, [card for card in part.cards if card.finding.label]
    cells = {}
    if check not in (*DESCRIPTIVE, "ambiguity"):
        cells[TOTAL] = _tally([card for card in cards if card.finding.concern])
    if check == "checklist":
        return cells | {card.finding.statement or "": _words(headline(card.finding), card) for card in cards}
    if check == "term":
        for card in cards[:1]:
            cells["Term"] = _words(headline(card.finding), card)
            if deadline := card.finding.deadline:
                cells[deadline_name(card.finding)] = Cell(value=" ".join(deadline.text.split()), finding=card.number)
        return cells
    for heading, alike in grouped(cards, _heading).items():
        cells[heading] = _tally([card for card in alike if card.finding.concern] or alike)
    if questions := [card for card in cards for _ in card.finding.open_questions]:
        cells["Open questions"] = _tally(questions)
    return cells | {plain_label(check, label): Cell(value=ABSENT, concern=True) for label in part.run.missing}


def _heading(card: Card) -> str:
    finding = card.finding
    if finding.check == "obligations":  # its headline names the party
        return plain_label(finding.check, finding.label or "").capitalize()
    return headline(finding)


def _tally(cards: list[Card]) -> Cell:
    return Cell(value=len(cards), concern=cards[0].finding.concern, finding=cards[0].number) if cards else _NOTHING


def _words(words: str, card: Card) -> Cell:
    return Cell(value=words, concern=card.finding.concern, finding=card.number)
