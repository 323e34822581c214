"""Collect defined terms, and find their uses."""

import re
from collections.abc import Iterator, Sequence

from promptclf.documents.parts import Clause, Definition, Section, overlapping

_QUOTED = re.compile(r"""(?<!\w)(?:["“]([^\W_][^"“”]{0,79})["”]|['‘]([A-Z][^'‘’]{0,59})['’](?!\w))""")
_BOLD = re.compile(r"""["“]?(?:\*\*|__)["“]?([^*_"“”]{1,80})["”]?(?:\*\*|__)["”]?""")
_MEANS = (
    r"(?:(?:shall|will) )?(?:means?|(?:ha(?:s|ve)) the (?:\w+ )?meanings?|refers? to|includes?|(?:is|are|be) defined)\b"
)
_DEFINES = re.compile(
    rf"""(?i)(?:,? (?:or|and) ["“][^"“”]{{1,80}}["”]){{0,20}}+(?: \([^()]{{1,80}}\)|,[^,]{{1,80}},|[,:])? {_MEANS}"""
)
_NAMES = re.compile(r"(?i)\b(?:referred to|hereinafter|hereafter|called|known as|collectively|individually)\b[^.;]*$")
_ASIDE = re.compile(r"(?i)(?:\(|[,;]|\b(?:the|an?|this|each|as|or|and|together|herein)) ?$")
_UNQUOTED = re.compile(r"((?:[A-Z][\w'’&/-]*+ ?(?:of )?){1,6}):? ?(?=(?:shall )?(?:means?|ha(?:s|ve) the meaning)\b)")
_ENTRY = re.compile(r" ?(?:[:–-]|is|sh|(?:an?|the|any|all) )")
_LISTED = re.compile(r"((?:[A-Z][\w'’&/-]*+ ?(?:of )?){1,6}): (?:an?|the|any|all) ")
_DEFINITIONS = re.compile(r"(?i)definitions|defined terms|interpretation")
_TOKEN = re.compile(r"\w+")


def find_definitions(clauses: Sequence[Clause], sections: Sequence[Section], markdown: bool) -> tuple[Definition, ...]:
    glossaries = (section for section in sections if _DEFINITIONS.search(section.heading or ""))
    listed = {index for section in glossaries for index in overlapping(clauses, section.start, section.end)}
    ends = {lead.start: clause.end for clause in clauses for lead in clause.lead_in}
    return tuple(
        Definition(term, clause.start, ends.get(clause.start, clause.end))
        for index, clause in enumerate(clauses)
        if clause.kind == "sentence"
        for term in dict.fromkeys(_bare(term) for term in _terms(clause, markdown, index in listed))
    )


def _bare(term: str) -> str:
    return re.sub(r"^(?:the|this|an?) (?=[A-Z])|\(s\)$", "", term.strip(" ,.;:"))


def _terms(clause: Clause, markdown: bool, listed: bool) -> Iterator[str]:
    """`listed` says that the clause is in a section of definitions, where "Term: a ..." is one."""
    text = clause.plain
    if markdown and _BOLD.search(clause.text):
        yield from _quoted_terms(_BOLD.sub(r'"\1"', " ".join(clause.text.split())))
    yield from _quoted_terms(text)
    if match := _UNQUOTED.match(text) or (listed and _LISTED.match(text)):
        yield re.sub(r"^(?:The|An?) ", "", match[1])


def _quoted_terms(text: str) -> Iterator[str]:
    for match in _QUOTED.finditer(text):
        term, before = match[1] or match[2], text[max(0, match.start() - 150) : match.start()]
        aside = before.rfind("(") > before.rfind(")") and _ASIDE.search(before[-12:])
        entry = not before and _ENTRY.match(text, match.end())
        if (
            _DEFINES.match(text, match.end())
            or entry
            or (not term.islower() and (aside or _NAMES.search(before[-60:])))
        ):
            yield term


class Glossary:
    """Finds uses of defined terms: in the same case or in capitals, singular or plural."""

    def __init__(self, definitions: Sequence[Definition]) -> None:
        self._terms: dict[tuple[str, ...], list[Definition]] = {}
        for definition in definitions:
            for term in {definition.term, definition.term.upper(), _title_case(definition.term)}:
                self._terms.setdefault(_stems(term), []).append(definition)
        self._longest = max(map(len, self._terms), default=0)

    def used_in(self, text: str) -> list[Definition]:
        stems, index = _stems(text), 0
        found: dict[tuple[str, ...], None] = {}
        while index < len(stems):
            lengths = range(min(self._longest, len(stems) - index), 0, -1)
            length = next((n for n in lengths if stems[index : index + n] in self._terms), 1)
            found[stems[index : index + length]] = None
            index += length
        return list(dict.fromkeys(definition for term in found for definition in self._terms.get(term, ())))


def _title_case(term: str) -> str:
    """A term that is defined in capitals is often used in title case."""
    return term.title() if term.isupper() and len(term) > 3 else term


def _stems(text: str) -> tuple[str, ...]:
    return tuple(
        re.sub(r"(?i)(?<=\w\w)(?:ies|y|(?<=ss)es|(?<=x)es|(?<=[cs]h)es|(?<!s)s)$", "", word)
        for word in _TOKEN.findall(text)
    )
