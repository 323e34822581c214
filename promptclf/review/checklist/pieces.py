"""Cuts a contract into what counts as one piece of evidence: a sentence, a lead-in or a list item, even inline."""

import re
from dataclasses import dataclass
from itertools import pairwise

from promptclf.documents import Clause, Contract
from promptclf.documents.markers import cites
from promptclf.review.lead_ins import abridged

_ITEM = re.compile(
    r"(?<![^\s:;,])(?:\((?P<name>[a-zA-Z]|[ivx]{2,5}|\d\d?)\)|(?:[a-h]|[ivx]{1,4})\))(?=\s*[^\W\d]|\s+[\"“])"
)
_NUMBER_WORD = re.compile(r"(?i)(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|teen|ty)\s*$")
_SECTION_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})*\.?\s+(?=[A-Z\"“])")
_LEAST_WORDS = 2  # before an inline item


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    text: str
    heading: str = ""
    leads: tuple[int, ...] = ()
    """The positions of the pieces that introduce it, the outermost first."""
    is_sentence: bool = True
    """False for a heading, an address and the like."""


def cut(contract: Contract) -> list[Piece]:
    pieces: list[Piece] = []
    first: dict[int, int] = {}  # each clause's first piece, by its start
    heading = ""
    for clause in contract.clauses:
        if not clause.plain or clause.kind in ("contents", "signature"):
            continue
        leads = tuple(first[lead.start] for lead in clause.lead_in if lead.start in first)
        first[clause.start] = opening = len(pieces)
        for start, end in pairwise([*_starts(clause), len(clause.text)]):
            text = clause.text[start:end].rstrip()
            place = (clause.start + start, clause.start + start + len(text))
            pieces.append(
                Piece(
                    *place,
                    text,
                    heading,
                    (*leads, opening) if len(pieces) > opening else leads,
                    clause.kind == "sentence",
                )
            )
        if clause.kind == "heading":
            heading = abridged(clause.plain)
    return pieces


def _starts(clause: Clause) -> list[int]:
    """Of its words after any section number, and of each inline item."""
    number = _SECTION_NUMBER.match(clause.text)
    starts = [number.end() if number else 0]
    for match in _ITEM.finditer(clause.text):
        before = clause.text[max(starts[-1], match.start() - 100) : match.start()]
        repeats_number = (match["name"] or "").isdigit() and _NUMBER_WORD.search(before)
        if len(before.split()) >= _LEAST_WORDS and not repeats_number and not cites(before):
            starts.append(match.start())
    return starts
