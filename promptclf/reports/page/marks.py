"""Cuts a text into paragraphs and pieces, so that the findings' marks may overlap."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from promptclf.reports.page.outline import Card
from promptclf.reports.places import deadlines, is_within
from promptclf.reports.wording import headline
from promptclf.review import Finding, Span

WRAPPED = 50  # characters: a line as long as this, with no final stop, was probably wrapped
HEADING = 80  # characters at most

_LINE_END = re.compile(r"\n\s*")
_TITLE = re.compile(r"\d\d?\.[\d.]*\s+[A-Z]\S*(?:\s+(?:[A-Z]\S*|[a-z&]{1,3}))*\s*")  # 4. Term of Agreement
_ITEM = re.compile(r"[(•|*-]|\w{1,4}[.)]\s|\d+\.\d")


@dataclass(frozen=True)
class Mark:
    """A stretch of text. With a card, it has a note in the margin, which links to the card and the card to it."""

    start: int
    end: int
    style: str
    card: Card | None = None
    anchor: str = ""
    note: str = ""


@dataclass(frozen=True)
class Piece:
    text: str
    notes: list[Mark]  # those that start here
    anchors: str  # of the notes that cover it
    paint: str  # their styles, as the page opens
    phrase: bool


@dataclass
class Paragraph:
    marked: bool  # as a heading, by the file
    pieces: list[Piece] = field(default_factory=list)

    @property
    def is_heading(self) -> bool:
        text = "".join(piece.text for piece in self.pieces)
        return self.marked or (len(text) <= HEADING and (text.isupper() or bool(_TITLE.fullmatch(text))))


class Marks:
    """Every mark of a review, by document. The contract's name is None."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self.documents: dict[str | None, list[Mark]] = defaultdict(list)
        self._anchors: dict[tuple[int, str | None, int, int], str] = {}
        for card in cards:
            finding = card.finding
            self._add(card, finding, _style(finding), headline(finding))
            for span in finding.related if finding.check != "obligations" else []:  # a lead-in has many items
                self._add(card, span, _style(finding), headline(finding))
            for span in (span for question in finding.questions for span in question.evidence):
                self._add(card, span, "evidence", "Answer")
            phrases = (question.phrase for question in finding.open_questions)
            self.documents[None] += [Mark(span.start, span.end, "phrase") for span in phrases if span]

    def anchor(self, card: Card, place: Finding | Span) -> str | None:
        if place.start is None or place.end is None:
            return None
        return self._anchors[card.number, getattr(place, "document", None), place.start, place.end]

    def _add(self, card: Card, place: Finding | Span, style: str, note: str) -> None:
        document = getattr(place, "document", None)
        if place.start is None or place.end is None:
            return
        if (key := (card.number, document, place.start, place.end)) not in self._anchors:
            self._anchors[key] = anchor = f"p{len(self._anchors)}"
            self.documents[document].append(Mark(place.start, place.end, style, card, anchor, note))


def quotation(finding: Finding) -> Iterator[Piece]:
    """A finding's own text, with its unclear words and its deadline marked."""
    if finding.start is None:
        return _pieces(finding.text, [], [])
    spans = [*(question.phrase for question in finding.open_questions), *deadlines(finding)]
    inside = (span for span in spans if span and is_within(span, finding))
    return _pieces(finding.text, [Mark(s.start - finding.start, s.end - finding.start, "phrase") for s in inside], [])


def paragraphs(text: str, marks: list[Mark], headings: set[int]) -> list[Paragraph]:
    """`headings` are where the lines start that the file marks as such."""
    starts = set(_paragraph_starts(text, headings))
    found, offset = [Paragraph(0 in headings)], 0
    for piece in _pieces(text, marks, starts):
        if offset in starts:
            found.append(Paragraph(offset in headings))
        found[-1].pieces.append(piece)
        offset += len(piece.text)
    return found


def _paragraph_starts(text: str, headings: set[int]) -> Iterator[int]:
    """After each line, unless the next one only continues it."""
    line_start = 0
    for gap in _LINE_END.finditer(text):
        beside_heading = line_start in headings or gap.end() in headings
        line, line_start = text[line_start : gap.start()].rstrip(), gap.end()
        unfinished = len(line) >= WRAPPED and line[-1] not in ".:;"
        continued = unfinished or text[line_start : line_start + 1].islower()
        if gap[0].count("\n") > 1 or beside_heading or not continued or _ITEM.match(text, line_start):
            yield line_start


def _pieces(text: str, marks: list[Mark], cuts: Iterable[int]) -> Iterator[Piece]:
    opening = defaultdict(list)
    for mark in marks:
        opening[mark.start].append(mark)
    active: list[Mark] = []
    for left, right in pairwise(sorted({0, len(text), *cuts, *opening, *(min(m.end, len(text)) for m in marks)})):
        active = [mark for mark in active if mark.end > left] + opening[left]
        yield Piece(
            text[left:right],
            [mark for mark in opening[left] if mark.card],
            " ".join(mark.anchor for mark in active if mark.card),
            " ".join(dict.fromkeys(mark.style for mark in active if mark.card and not mark.card.quiet)),
            any(mark.style == "phrase" for mark in active),
        )


def _style(finding: Finding) -> str:
    if finding.status != "ok":
        return "failed"
    if finding.ambiguous:
        return "unexamined" if finding.stage == "scorer" else "unclear"
    return "concern" if finding.concern else "topic" if finding.check == "topics" else "described"
