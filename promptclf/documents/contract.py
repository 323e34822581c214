"""A contract, and the two ways to get one."""

import os
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from promptclf.documents.definitions import Glossary, find_definitions
from promptclf.documents.extracted import Extracted
from promptclf.documents.markers import ATTACHMENTS
from promptclf.documents.parties import find_parties
from promptclf.documents.parts import Clause, Definition, Party, Reference, Section, overlapping
from promptclf.documents.reading import extract, from_text, within_limit
from promptclf.documents.references import Citations
from promptclf.documents.splitting import split
from promptclf.files import printable


@dataclass(frozen=True)
class Contract:
    """A contract's text and its parts. The clauses are in order and cover all of the text but whitespace."""

    name: str
    path: Path | None
    text: str = field(repr=False)
    clauses: tuple[Clause, ...] = field(repr=False)
    sections: tuple[Section, ...] = field(repr=False)
    markdown: bool = field(default=False, repr=False)  # whether the text holds Markdown's markup

    @cached_property
    def definitions(self) -> tuple[Definition, ...]:
        """The defined terms, in order."""
        return find_definitions(self.clauses, self.sections, self.markdown)

    @cached_property
    def references(self) -> tuple[Reference, ...]:
        """The citations in its sentences, in order."""
        openings = {section.start for section in self.sections}
        return tuple(
            reference
            for clause in self.clauses
            if clause.kind == "sentence"
            for reference in self._citations.find(clause.text, clause.start)
            # "Section 4.2" at the start of section 4.2 is its number, not a citation.
            if clause.start not in openings
            or reference.start - clause.start > len(clause.text) - len(clause.text.lstrip("#*_ "))
        )

    @cached_property
    def parties(self) -> tuple[Party, ...]:
        """The parties that the opening names, in order."""
        return find_parties(self.text, self.clauses)

    @property
    def exhibits(self) -> tuple[Section, ...]:
        """The exhibits, schedules and annexes that are in the file."""
        label = re.compile(rf"(?i:{ATTACHMENTS}) \S+")
        return tuple(section for section in self.sections if label.fullmatch(section.number or ""))

    def clauses_in(self, start: int, end: int) -> list[Clause]:
        """The clauses that overlap the span."""
        return [self.clauses[i] for i in overlapping(self.clauses, start, end)]

    def sections_at(self, offset: int) -> tuple[Section, ...]:
        """The sections that hold the character at this offset, outermost first."""
        index = bisect_right(self.sections, offset, key=lambda section: section.start)
        return tuple(section for section in self._nesting[index] if section.end > offset)

    def references_in(self, start: int, end: int) -> list[Reference]:
        """The references that overlap the span."""
        return [self.references[i] for i in overlapping(self.references, start, end)]

    def terms_in(self, text: str) -> list[Definition]:
        """The definitions of the terms that a string uses, in order of first use. The longest term wins."""
        return self._glossary.used_in(text)

    def cited_by(self, text: str) -> list[Section]:
        """The sections of this contract that a string cites, in order of first citation."""
        return list(dict.fromkeys(found.target for found in self._citations.find(text) if found.target))

    @cached_property
    def _nesting(self) -> list[tuple[Section, ...]]:
        """What is open before the first section, and from the start of each."""
        nesting: list[tuple[Section, ...]] = [()]
        for section in self.sections:
            nesting.append((*(outer for outer in nesting[-1] if outer.end > section.start), section))
        return nesting

    @cached_property
    def _glossary(self) -> Glossary:
        return Glossary(self.definitions)

    @cached_property
    def _citations(self) -> Citations:
        return Citations(self.text, self.sections)


def read_contract(path: str | os.PathLike[str]) -> Contract:
    """Read a PDF, Word, HTML, Markdown or text file. Raises DocumentError if that cannot be done."""
    path = Path(path)
    return contract_from(extract(path), printable(path.stem), path)


def parse_contract(text: str, name: str = "contract", *, markdown: bool = False) -> Contract:
    """Split a contract's text. Offsets refer to the result's `text`, whose line ends are all "\\n"."""
    return contract_from(within_limit(from_text(text, markdown), name), name)


def contract_from(extracted: Extracted, name: str, path: Path | None = None) -> Contract:
    """Split what a reader returned."""
    return Contract(name, path, extracted.text, *split(extracted), markdown=extracted.layout == "markdown")
