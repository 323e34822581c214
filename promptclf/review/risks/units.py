"""The stretches of a contract that may be of a clause type: its sentences, and its titles, dates and parties."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from promptclf.documents import Clause, Contract
from promptclf.documents.parts import Section

Form = Literal["sentence", "title", "date", "party"]

OPENING = 5000  # characters in which to look for a title, after any table of contents
PREAMBLE = 1500  # characters in which the last party is given its short name
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,3}(?:uary|ber)|ch|il|e|y|ust|t)?\b\.?"
_DAY = r"(?:\d{1,2}+(?:\s?(?:st|nd|rd|t\s?h)\b)?|_{2,30}+(?:th)?|\[[^\]\n]{0,12}\]|first)"
_YEAR = r"(?:,?\s{0,9}(?:19|20)(?:\d\d\b|\d?_++))"
_DATE = re.compile(
    rf"""(?<![\w/.])(?:
        {_DAY}\s{{0,9}}day\s{{1,9}}of\s{{1,9}}(?:{_MONTH}|_{{2,30}}+){_YEAR}?
      | {_DAY}[\s-]{{1,9}}(?:of\s)?{_MONTH}-?{_YEAR}
      | (?:{_MONTH}|_{{3,30}}+)(?:\s{{0,9}}{_DAY})?\s?{_YEAR}
      | (?:\d{{1,2}}([/.-])\d{{1,2}}\1(?:\d\d){{1,2}} | \d{{4}}-\d\d-\d\d)(?![\w/-]|\.\d)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_DOCUMENT = re.compile(
    r"\b(?=[A-Z])(?i:agreement|contract|amendment|addendum|lease|deed|memorandum of understanding|statement of work"
    r"|terms(?: (?:and|&) conditions| of \w+)?)\b"
)
_TITLE_WORD = re.compile(
    r"(?!(?i:this|these|the|exhibit|ex-|execution|version|copy|form|confidential$))"
    r"(?:[a-z]-)?[A-Z][A-Za-z/'’-]*,?|and|of|to|for|&"
)
_JOINING = ("and", "of", "to", "for", "&")


@dataclass(frozen=True)
class Unit:
    start: int
    end: int
    form: Form
    clause: Clause
    """The one in which it starts."""
    sections: tuple[Section, ...] = ()
    """Those around a sentence, outermost first."""


def find_units(contract: Contract) -> list[Unit]:
    """Those of one form are together, and in order."""
    places: dict[Form, Iterator[tuple[int, int]]] = {
        "title": _titles(contract),
        "date": (date.span() for date in _DATE.finditer(contract.text)),
        "party": _parties(contract),
    }
    phrases = [Unit(*place, form, contract.clauses_in(*place)[0]) for form in places for place in places[form]]
    sentences = (clause for clause in contract.clauses if clause.kind == "sentence" and clause.plain)
    return [*(Unit(c.start, c.end, "sentence", c, contract.sections_at(c.start)) for c in sentences), *phrases]


def _titles(contract: Contract) -> Iterator[tuple[int, int]]:
    """Each run of capitalised words that ends in a word such as "Agreement"."""
    body = max((clause.end for clause in contract.clauses[:600] if clause.kind == "contents"), default=0)
    for last in _DOCUMENT.finditer(contract.text, 0, body + OPENING):
        start = edge = last.start()
        for word in [*re.compile(r"[^\s*#]+").finditer(contract.text, max(0, start - 150), start)][:-13:-1]:
            apart = contract.text.count("\n", word.end(), edge) > 1
            if apart or not _TITLE_WORD.fullmatch(word[0]) or word[0].lower() == "agreement":
                break
            edge = word.start()
            start = start if word[0].lower() in _JOINING else edge
        if start < last.start() or contract.clauses_in(*last.span())[0].kind != "sentence":
            yield start, last.end()


def _parties(contract: Contract) -> Iterator[tuple[int, int]]:
    """From each party's name to its short name."""
    limits = [party.start for party in contract.parties[1:]] + [party.end + PREAMBLE for party in contract.parties[-1:]]
    for party, limit in zip(contract.parties, limits, strict=True):
        words = r"\s+".join(map(re.escape, (party.alias or "").split()))
        alias = re.compile(rf"""["“'‘(]\**(?:the\s)?{words}[,.*]*["”'’)]+""").search(contract.text, party.end, limit)
        yield party.start, alias.end() if party.alias and alias else party.end
