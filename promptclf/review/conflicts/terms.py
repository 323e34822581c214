"""Finds terms that one document defines twice, in different ways."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from promptclf.documents import Contract, Definition
from promptclf.review.conflicts.details import find_details
from promptclf.review.conflicts.words import content

SAME_WORDS = 0.8  # the share of its words that each of two full definitions must repeat to be the same
SAME_SUBJECT = 0.4  # likewise where a term is named in passing, in brackets

_MEANS = re.compile(r"(?i)[\"”’'*_,:\s]*(?:or \S+ )?(?:(?:shall|will) )?(?:means?|(?:is|be) defined as|refers? to)\b")
_IN_PASSING = re.compile(r"[,.]?[\"”’'*_]*\s?\)")
_POINTS = re.compile(
    r"(?i)\b(?:meanings?|definitions?|(?:as|is) (?:further )?(?:defined|set (?:forth|out)|described))\b"
)
_LOCAL = re.compile(
    r"(?i)\b(?:purposes? of|used in|in|within) (?:this|the (?:foregoing|preceding)) "
    r"(?!(?:\w+ )?(?:agreement|contract))\w+|\bfor (?:this|these|such) purpose"
    r"|\b(?:in the case of|in relation to)\b|\bthen\W*$"
)
_THE_CONTRACT = re.compile(r"(?i)(?:\w+ )?(?:agreement|contract|amendment|part(?:y|ies))")
_SIGNED = re.compile(r"(?i)\bin witness whereof\b|/s/|\bby ?: ?_|\bauthori[sz]ed signat")
_NAMED_WORDS = 12


@dataclass(frozen=True)
class _Meaning:
    definition: Definition
    text: str
    in_full: bool
    """Given after "means", not named in passing."""
    words: frozenset[str]
    """Other than the term's own."""
    describes: bool
    """It uses the term's own words, as in: the training course (the "Course")."""


def defined_twice(contract: Contract) -> Iterator[tuple[Definition, Definition]]:
    """A later definition with the first. An exhibit, or whatever follows the signatures, may have its own."""
    cuts = sorted(
        [place for exhibit in contract.exhibits for place in (exhibit.start, exhibit.end)]
        + [match.start() for match in _SIGNED.finditer(contract.text)]
    )
    parties = {name.lower() for party in contract.parties for name in (party.name, party.alias) if name}
    first: dict[tuple[str, int], _Meaning] = {}
    for definition in contract.definitions:
        names_a_party = definition.term.lower() in parties or _THE_CONTRACT.fullmatch(definition.term)
        if (meaning := _meaning(contract, definition)) and (meaning.in_full or not names_a_party):
            earlier = first.setdefault((definition.term, bisect_right(cuts, definition.start)), meaning)
            if earlier.definition.end <= definition.start and _differ(earlier, meaning):
                yield definition, earlier.definition


def _meaning(contract: Contract, definition: Definition) -> _Meaning | None:
    """None for a pointer, an extension ("includes"), or a meaning that holds only in one section."""
    clauses = contract.clauses_in(definition.start, definition.end)
    text = " ".join(clause.plain for clause in clauses if clause.kind != "other")
    own, lead_in = frozenset(content(definition.term)), " ".join(lead.plain for lead in clauses[0].lead_in)
    for use in re.finditer(re.escape(definition.term), text):
        before = text[: use.start()]
        if means := _MEANS.match(text, use.end()):
            if _LOCAL.search(f"{lead_in} {before}") or _POINTS.search(text, means.end(), means.end() + 30):
                return None
            words = frozenset(content(text[means.end() :]))
            return _Meaning(definition, text, True, words - own, own <= words)
        if _IN_PASSING.match(text, use.end()) and before.endswith(tuple("\"“‘'*_")):
            words = frozenset(content(before)[-_NAMED_WORDS:])
            return None if _LOCAL.search(before[-80:]) else _Meaning(definition, text, False, words - own, own <= words)
    return None


def _differ(one: _Meaning, other: _Meaning) -> bool:
    if not (one.words and other.words):
        return False
    sides = (one, other), (other, one)
    repeated = [len(a.words.intersection(content(b.text))) / len(a.words) for a, b in sides]
    if not (one.in_full and other.in_full):
        if one.describes and other.describes:
            return False
        return max(repeated) < SAME_SUBJECT and not any(_POINTS.search(meaning.text) for meaning in (one, other))
    ours, theirs = ({(d.unit, d.value) for d in find_details(m.text, frozenset())} for m in (one, other))
    return min(repeated) < SAME_WORDS or bool(ours - theirs and theirs - ours)
