"""Cuts a contract into provisions: sections and subsections of about a paragraph, or else paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from promptclf.documents import Clause, Contract
from promptclf.documents.parts import Section

LONG = 250  # words: a longer section is cut at its lettered parts and its paragraphs
SHORT = 12  # words: a shorter paragraph goes with the next
SCRAP = 5  # words: what is shorter and opens no section is a label or a line to sign on
TITLE_SHARE = 0.8  # of the text: a heading with no number that covers more is the title

_DEFINITIONS = re.compile(r"(?i)(?:\w+ )?(?:definitions?|defined terms)(?: and \w+)?")
_DEFINING = re.compile(r"(?i)^[\"“]|\b(?:means?|meanings?|refers to|defined)\b")


@dataclass(frozen=True)
class Provision:
    start: int
    sentences: Sequence[Clause]
    section: Section | None
    """The innermost that holds it."""
    heading: str | None
    """Its own. A paragraph of a longer section has none."""
    above: tuple[str, ...]
    """The other headings that it stands under, the nearest first."""

    @property
    def end(self) -> int:
        return self.sentences[-1].end

    @property
    def defines(self) -> bool:
        """Whether it is an entry in a section of definitions, where a heading is only the term that is defined."""
        return bool(self.above and _DEFINITIONS.fullmatch(self.above[0]) and _DEFINING.search(self.sentences[0].plain))

    @property
    def headings(self) -> tuple[str, ...]:
        return (self.heading, *self.above) if self.heading else self.above

    @property
    def caption(self) -> str | None:
        """Its own heading, or that of the section that it is a paragraph or a definition of."""
        if self.heading and not self.defines:
            return self.heading
        return self.above[0] if self.defines or (self.section and self.section.heading) else None

    @property
    def plain(self) -> str:
        return " ".join(sentence.plain for sentence in self.sentences)


def provisions(contract: Contract) -> list[Provision]:
    """In order. Scraps aside, each sentence is in exactly one."""
    found, done = [], 0
    for sections, run in groupby(_placed(contract), key=lambda placed: placed[0]):
        sentences, section = [sentence for _, sentence in run], sections[-1] if sections else None
        whole = section and section.number and _words(sentences) <= LONG
        parts = [sentences] if whole else _paragraphs(contract.text, sentences)
        for part in parts:
            headings = [each.heading for each in reversed(sections) if each.heading]
            opens = section is not None and section.start >= done
            if not opens and _words(part) < SCRAP:
                continue
            own = headings.pop(0) if section and section.heading and opens and len(parts) == 1 else None
            found.append(
                Provision(section.start if section and opens else part[0].start, part, section, own, (*headings,))
            )
            done = part[-1].end
    return found


def _placed(contract: Contract) -> Iterator[tuple[tuple[Section, ...], Clause]]:
    """Each sentence, with the sections around it down to the innermost that is a provision in itself."""
    starting = {section.start: section for section in contract.sections if not _is_title(contract, section)}
    around: tuple[Section, ...] = ()
    is_long = cache(lambda section: _words(contract.clauses_in(section.start, section.end)) > LONG)
    for clause in contract.clauses:
        around = tuple(section for section in around if section.end > clause.start)
        if (section := starting.get(clause.start)) and _stands_alone(
            section, clause, not around or is_long(around[-1])
        ):
            around += (section,)
        if clause.kind == "sentence" and clause.plain:
            yield around, clause


def _is_title(contract: Contract, section: Section) -> bool:
    """Under "Employment Agreement", not every paragraph is about employment."""
    if section.number or not section.heading:
        return False
    opens = section is contract.sections[0] and re.search(r"(?i)\b(?:agreement|contract)\b", section.heading)
    return bool(opens) or section.end - section.start > TITLE_SHARE * len(contract.text)


def _stands_alone(section: Section, first: Clause, has_room: bool) -> bool:
    """A lettered part `has_room` in a long section, or in none."""
    if section.heading or re.search(r"\d\.?$", section.number or ""):
        return not _continues(first)
    return not first.lead_in and has_room


def _continues(clause: Clause) -> bool:
    """Whether it is a list item that ends a sentence begun before it."""
    return bool(clause.lead_in) and clause.plain[:1].islower()


def _paragraphs(text: str, sentences: Sequence[Clause]) -> list[list[Clause]]:
    parts = [[sentences[0]]]
    for sentence in sentences[1:]:
        if "\n" in text[parts[-1][-1].end : sentence.start] and not sentence.lead_in and _words(parts[-1]) >= SHORT:
            parts.append([])
        parts[-1].append(sentence)
    return parts


def _words(clauses: Sequence[Clause]) -> int:
    return sum(clause.plain.count(" ") + 1 for clause in clauses)
