"""Finds citations of sections that the contract does not have. In doubt, a citation is taken to be sound."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from heapq import heappop, heappush

from promptclf.documents import Contract, Reference
from promptclf.documents.markers import ATTACHMENTS, DIVISIONS, in_figures

LEAST_SECTIONS = 3  # that are numbered in the way that a citation is
MOST_ITEMS = 3  # with more items missing, the numbering was probably misread
LONGEST = 100_000  # characters of a section whose items are checked
FURTHEST = 20  # by which a cited number may pass the contract's last; beyond that it is a statute's

_NUMBER = r"(?:\d{1,3}|[IVXL]{1,7})(?:\.\d{1,3})*"
_CITED = re.compile(rf"(?:(?i:(?:sub-?)?(?:section|article|clause|paragraph)s?)\s+|§+\s?)?({_NUMBER})((?:\(\w+\))*)")
_NUMBERED = re.compile(rf"(?:(?i:{ATTACHMENTS}) \S+ )?(?:Article )?({_NUMBER})")
_MORE = rf"(?:[\s,–-]|\([^()]{{1,100}}\)|\b(?:and|or|to|through|respectively|(?i:{DIVISIONS})s?)\b|\d[\w.]*+)*+"
_ELSEWHERE = re.compile(
    rf"{_MORE}(?:(?:(?i:of)\b|(?i:under|in)(?=\s+(?:the\s+)?[A-Z]))(?!\s+(?i:this|these|the\s+(?:agreement|contract))\b)"
    r"|there(?:of|in|to|under)|et\.?\s+seq)"
    rf"|{_MORE}(?:[A-Za-z.]+,?\s+){{0,5}}"
    r"(?:Act|Code|Law|Regulations?|Rules?|Stat(?:utes?)?|Directive|GDPR|Convention)\b"
)
_LAW_BEFORE = re.compile(
    r"(?:\b(?:Act|Code|Laws?|Regulations?|Rules?|Statutes?|Title|Chapter|[A-Z]{3,5}|(?i:new|former|deleted?))"
    rf"|(?i:{ATTACHMENTS})\s+\S+|(?<!his )(?<!HIS )\bAgreement)\b[\s,(]*(?:[\dIVX]{{1,4}}[\s,(]+)?$"
)
_AMENDS = re.compile(
    r"(?i)\bthis\s+(?:\w+\s+){0,2}(?:amendment|addendum)\b|\b(?:is|are)\s+(?:hereby\s+)?amended\s+(?:by|to|as)\b"
)
# A number where a section might open: "7.2 Notices", "7. NOTICES" or "ARTICLE VII".
_OPENING = re.compile(
    r"(?<![\w.,$])(?:(\d{1,3}(?: ?\. ?\d{1,3})+)(?![\d%])"
    r"|(\d{1,3}|[IVXL]{1,7})(?:[.):](?!\d)|[ \t]*[-–—]?[ \t]+(?=[A-Z\[]))"
    r"|(?:ARTICLE|SECTION|CLAUSE|§|(?<=\n)(?:Article|Section|Clause))\s+(\d{1,3}|[IVXL]{1,7})\b)"
)
_REDACTED = re.compile(r"(?:\n[^\S\n]*+|[.:] \s*+)\[[\s*]{0,40}(?:\*|(?i:redacted|omitted))[^\]]{0,40}\][ .]*(?:\n|$)")
_TITLED = re.compile(r"[.:]?\s*+[-–—]?\s*+[A-Z\[]")


def broken_references(contract: Contract) -> list[tuple[Reference, str]]:
    """Each with the reason. If most cited sections are absent, they are taken for another document's."""
    numbering = _Numbering(contract)
    cited = [(ref, match) for ref in contract.references if (match := _own_citation(contract.text, ref))]
    broken = list(numbering.broken(cited))
    absent = {match[1] for ref, match in cited if not ref.target and not numbering.has(match[1])}
    present = {match[1] for ref, match in cited if ref.target}
    if len({reason for reference, reason in broken if reference.target}) > MOST_ITEMS:
        broken = [(reference, reason) for reference, reason in broken if not reference.target]
    return broken if len(absent) <= max(2, len(present)) else []


def _own_citation(text: str, reference: Reference) -> re.Match[str] | None:
    before, after = text[max(0, reference.start - 40) : reference.start], text[reference.end : reference.end + 500]
    if reference.external or _ELSEWHERE.match(after) or _LAW_BEFORE.search(before):
        return None
    return _CITED.fullmatch(reference.text)


class _Numbering:
    """The numbers that a contract's sections have, with those that the splitter may have missed."""

    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        numbers = (_NUMBERED.fullmatch(section.number or "") for section in contract.sections)
        self._sections = [(_parts(m[1]), s) for m, s in zip(numbers, contract.sections, strict=True) if m]
        self._known = {number[:depth] for number, _ in self._sections for depth in range(1, len(number) + 1)}
        self._depths = Counter(map(len, self._known))
        self._last = max((number[0] for number in self._known), default=0)
        self._redactions = [match.start() for match in _REDACTED.finditer(contract.text)]

    def has(self, number: str) -> bool:
        return _parts(number) in self._known or _parts(number) in self._openings

    def broken(self, cited: list[tuple[Reference, re.Match[str]]]) -> Iterator[tuple[Reference, str]]:
        amends = _AMENDS.search(self._contract.text)
        listed, is_redacted = cache(self._listed), cache(self._is_redacted)
        for reference, match in cited:
            number, items = _parts(match[1]), re.findall(r"\(\w+\)", match[2])
            if amends and not self._says_this(reference):
                continue
            if reference.target and items and _lacks(items[0], *listed(number)):
                yield reference, f"Section {match[1]} has no item {items[0]}."
            elif not (reference.target or self.has(match[1]) or is_redacted(number[:-1])) and self._fits(number):
                yield reference, f"The contract has no section {match[1]}."

    def _says_this(self, reference: Reference) -> bool:
        """Where a contract amends another, most citations are of the other."""
        after = self._contract.text[reference.end : reference.end + 40]
        return bool(re.match(r"(?i)\s*(?:of\s+this(?!\s+agreement)|above|below)\b", after))

    def _fits(self, number: tuple[int, ...]) -> bool:
        """Not if the contract is numbered in another way."""
        return self._depths[len(number)] >= LEAST_SECTIONS and number[0] <= self._last + FURTHEST

    def _is_redacted(self, number: tuple[int, ...]) -> bool:
        marks = self._redactions
        return any(bisect_left(marks, start) < bisect_left(marks, end) for start, end in self._stretches[number])

    def _listed(self, number: tuple[int, ...]) -> tuple[set[str], set[str]]:
        """The letters that open lists in the sections with this number, and all that may name one of their items."""
        if sum(end - start for start, end in self._stretches[number]) > LONGEST:
            return set(), set()
        text = " ".join(self._contract.text[start:end] for start, end in self._stretches[number])
        text = re.sub(r"\w(?:\(\w+\))+", "", text)  # without the items that it cites
        openers = [] if "***" in text else re.findall(r"(?<=\s)\(([1Aai])\)\s", text)
        return set(openers), set(re.findall(r"(?<![\w.'’])(\w++)\s?[.)]", text.lower()))

    @cached_property
    def _stretches(self) -> defaultdict[tuple[int, ...], list[tuple[int, int]]]:
        """From each section up to one with a higher number, in case a list was taken for sections."""
        found = defaultdict[tuple[int, ...], list[tuple[int, int]]](list)
        starts, waiting = dict[tuple[int, ...], int](), list[tuple[tuple[float, ...], tuple[int, ...]]]()
        for own, section in self._sections:
            while waiting and waiting[0][0] < own:
                _, ended = heappop(waiting)
                found[ended].append((starts.pop(ended), section.start))
            if own not in starts:
                starts[own] = section.start
                heappush(waiting, ((*own, math.inf), own))  # after all of its subsections
        for number, start in starts.items():
            found[number].append((start, len(self._contract.text)))
        return found

    @cached_property
    def _openings(self) -> set[tuple[int, ...]]:
        text, found = self._contract.text, set[tuple[int, ...]]()
        for match in _OPENING.finditer(text):
            citations = self._contract.references_in(*match.span(match.lastindex or 0))
            if not citations or _stands_as_heading(text, citations[0]):
                number = _parts(match[match.lastindex or 0])
                found.update(number[:depth] for depth in range(1, len(number) + 1))
        return found


def _lacks(item: str, openers: set[str], names: set[str]) -> bool:
    """Whether a section has such a list, as paragraphs or within a sentence, but not this item."""
    first = "1" if item[1].isdigit() else "A" if item.isupper() else "ai" if item[1] in "ivx" else "a"
    return not openers.isdisjoint(first) and item[1:-1].lower() not in names


def _stands_as_heading(text: str, reference: Reference) -> bool:
    before = text[max(0, reference.start - 80) : reference.start].rstrip()
    in_prose = re.search(r"(?:\b[a-z]+|[,(]|\b(?:IN|TO|UNDER|OF|THIS|AND|OR|See|This))$", before)
    return not in_prose and bool(_TITLED.match(text, reference.end))


def _parts(number: str) -> tuple[int, ...]:
    """Both "4.0" and "IV" are (4,)."""
    parts = [int(part) if part.isdecimal() else 0 for part in in_figures(number.replace(" ", "")).split(".")]
    return tuple(parts[:-1] if len(parts) > 1 and not parts[-1] else parts)
