"""Cuts a document into the passages that a search returns."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from promptclf.documents import Clause, Contract

CHARACTERS = 1000  # about 200 tokens, which leaves room for a heading in the embedder's window
_HEADING = 150  # characters of a heading that each passage under it is given


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    section: str | None
    page: int | None
    words: str
    """What is searched: its heading, and its text without markup or page furniture."""


def cut(contract: Contract, size: int = CHARACTERS) -> list[Passage]:
    """Whole sentences of one section, up to `size` characters. A table of contents is left out."""
    pieces = [piece for clause in contract.clauses if clause.kind != "contents" for piece in _pieces(clause, size)]
    groups: list[list[Clause]] = []
    for piece in pieces:
        if groups and _continues(groups[-1], piece, size):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    passages = []
    for group in groups:
        start, end = group[0].start, group[-1].end
        above = [section for section in contract.sections_at(start) if section.heading and section.start < start]
        heading = [str(section.heading)[:_HEADING] + "." for section in above[-1:] if group[0].kind != "heading"]
        words = " ".join([*heading, *(clause.plain or clause.text for clause in group)])
        body = next((clause for clause in group if clause.kind == "sentence"), group[-1])
        passages.append(Passage(start, end, body.section, body.page, words))
    return passages


def _continues(group: list[Clause], clause: Clause, size: int) -> bool:
    """A heading stays with what follows it, and a list item with its lead-in."""
    if all(earlier.kind == "heading" for earlier in group):
        return group[-1].end - group[0].start <= size
    opens = clause.kind == "heading" or (clause.section != group[-1].section and not clause.lead_in)
    return not opens and clause.end - group[0].start <= size


def _pieces(clause: Clause, size: int) -> Iterator[Clause]:
    """A longer clause is cut into about equal parts, between words if it has any."""
    if len(clause.text) <= size:
        yield clause
        return
    step = min(len(clause.text) // math.ceil(len(clause.text) / size) + 50, size)
    for found in re.finditer(rf"(?s)\S.{{0,{step - 2}}}\S(?!\S)|\S{{1,{step}}}", clause.text):
        start, end = (clause.start + offset for offset in found.span())
        yield replace(clause, text=found[0], start=start, end=end, plain=" ".join(found[0].split()))
