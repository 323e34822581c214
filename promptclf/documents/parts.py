"""The parts of a contract. Every start and end is an offset into the contract's text."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

Kind = Literal["sentence", "heading", "contents", "signature", "other"]
Span = tuple[int, int]


@dataclass(frozen=True)
class Clause:
    """A sentence or list item, or a stretch of text that is not for review (see `kind`)."""

    text: str
    start: int
    end: int
    section: str | None = None  # "4.2(a)", or the heading where sections have no numbers
    page: int | None = None
    kind: Kind = "sentence"
    lead_in: tuple[Clause, ...] = field(default=(), repr=False, compare=False)  # outermost first
    plain: str = ""  # single spaces; no number, markup or page furniture

    @property
    def standalone(self) -> str:
        """The plain words after those of its lead-ins, so that a list item can be read alone."""
        return " ".join(clause.plain for clause in (*self.lead_in, self))


@dataclass(frozen=True)
class Section:
    """A numbered or headed part, with its subsections. The outermost level is 1."""

    number: str | None
    heading: str | None
    start: int
    end: int
    level: int


@dataclass(frozen=True)
class Definition:
    """A defined term. The span is the defining sentence with its list items."""

    term: str
    start: int
    end: int


@dataclass(frozen=True)
class Reference:
    """A citation. `target` is None if it is external, or if no such section was found."""

    text: str
    start: int
    end: int
    target: Section | None
    external: bool


@dataclass(frozen=True)
class Party:
    """A party as the opening names it. `alias` is its short name, such as "Buyer". The span is the name's."""

    name: str
    alias: str | None
    start: int
    end: int


class _Placed(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def overlapping(parts: Sequence[_Placed], start: int, end: int) -> range:
    """The positions of the parts that overlap the span. The parts must be in order, and not overlap each other."""
    if start >= end:
        return range(0)
    first = bisect_right(parts, start, key=lambda part: part.end)
    return range(first, bisect_left(parts, end, key=lambda part: part.start))
