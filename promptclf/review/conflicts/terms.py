"""Finds terms that one document defines twice, in different ways."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from promptclf.documents import Contract, Definition
from promptclf.documents.markers import ATTACHMENTS, DIVISIONS
from promptclf.review.conflicts.details import find_details
from promptclf.review.conflicts.norms import MAX_COMPARED
from promptclf.review.conflicts.words import content
from promptclf.review.lead_ins import lead_ins

SAME_WORDS = 0.8  # the share of its words that each of two full definitions must repeat to be the same
MOST_RIVALS = 2  # a term with more meanings is defined afresh wherever it is used
SHORT_MEANING = 5  # words

_MEANS = re.compile(r"(?i)[\"”’'*_,:\s]*+(?:or \S+ )?(?:(?:shall|will) )?(?:means?|(?:is|be) defined as|refers? to)\b")
_IN_PASSING = re.compile(r"[,.]?[\"”’'*_]*\s?\)")
_POINTS = re.compile(
    r"(?i)\b(?:meanings?|definitions?|(?:as|is) (?:further )?(?:defined|set (?:forth|out)|described))\b"
)
_POINTS_ON = re.compile(rf"(?i).{{0,25}}\b(?:meaning|as defined)|.{{0,60}}\b(?:in|under|to) (?:{DIVISIONS}) [\dIVX]")
_LOCAL = re.compile(
    r"(?i)\b(?:purposes? of|used in|in|within) (?:this|the (?:foregoing|preceding)) "
    r"(?!(?:\w+ )?(?:agreement|contract))\w+|\bfor (?:this|these|such) purpose"
    r"|\b(?:in the case of|in relation to|with respect to|used as an?|thereafter)\b|\bthen\W*$"
)
_THE_CONTRACT = re.compile(r"(?i)(?:\w+ )?(?:agreement|contract|amendment|part(?:y|ies))")
_SIGNED = re.compile(r"(?i)\bin witness whereof\b|/s/|\bby ?: ?_|\bauthori[sz]ed signat")
_CAPTION = re.compile(rf"(?i)\b(?:{ATTACHMENTS}|{DIVISIONS}) \S+ \(\W*$")
_NAMED_WORDS = 12


@dataclass(frozen=True)
class _Meaning:
    definition: Definition
    text: str
    in_full: bool
    """Given after "means", not named in passing."""
    words: frozenset[str]
    """Other than the term's own."""


def defined_twice(contract: Contract) -> Iterator[tuple[Definition, Definition]]:
    """A later definition with the first. An exhibit, or whatever follows the signatures, may have its own."""
    cuts = sorted(
        [place for exhibit in contract.exhibits for place in (exhibit.start, exhibit.end)]
        + [match.start() for match in _SIGNED.finditer(contract.text)]
    )
    parties = {name.lower() for party in contract.parties for name in (party.name, party.alias) if name}
    meanings: dict[tuple[str, int], list[_Meaning]] = defaultdict(list)
    counts = Counter(definition.term for definition in contract.definitions)
    for definition in contract.definitions:
        if counts[definition.term] < 2 or definition.end - definition.start > MAX_COMPARED:
            continue
        names_a_party = definition.term.lower() in parties or _THE_CONTRACT.fullmatch(definition.term)
        if (meaning := _meaning(contract, definition)) and (meaning.in_full or not names_a_party):
            meanings[definition.term, bisect_right(cuts, definition.start)].append(meaning)
    for first, *later in meanings.values():
        rivals = [other for other in later if first.definition.end <= other.definition.start and _differ(first, other)]
        if len(rivals) <= MOST_RIVALS:
            yield from ((rival.definition, first.definition) for rival in rivals)


def _meaning(contract: Contract, definition: Definition) -> _Meaning | None:
    """None for a pointer, an extension ("includes"), or a meaning that holds only in one section."""
    clauses = contract.clauses_in(definition.start, definition.end)
    text = " ".join(clause.plain for clause in clauses if clause.kind != "other")
    own, lead_in = frozenset(content(definition.term)), " ".join(lead_ins(clauses[0]))
    for use in re.finditer(re.escape(definition.term), text):
        before = text[: use.start()]
        if means := _MEANS.match(text, use.end()):
            if _LOCAL.search(f"{lead_in} {before}") or _POINTS_ON.match(text, means.end()):
                return None
            words = frozenset(content(text[means.end() :]))
            return _Meaning(definition, text, True, words - own)
        if _IN_PASSING.match(text, use.end()) and before.endswith(tuple("\"“‘'*_")):
            words = frozenset(content(before)[-_NAMED_WORDS:])
            passed_over = _LOCAL.search(before[-80:]) or _CAPTION.search(before[-30:]) or _POINTS.search(text)
            return None if passed_over else _Meaning(definition, text, False, words - own)
    return None


def _differ(one: _Meaning, other: _Meaning) -> bool:
    """A term is often named in passing and then defined in full: that is a fault only if the two plainly disagree."""
    ours, theirs = ({(d.unit, d.value) for d in find_details(m.text, frozenset())} for m in (one, other))
    if not ours & theirs and {unit for unit, _ in ours} & {unit for unit, _ in theirs}:
        return True
    if not (one.words and other.words):
        return False
    repeated = [len(a.words.intersection(content(b.text))) / len(a.words) for a, b in ((one, other), (other, one))]
    if one.in_full and other.in_full:
        return min(repeated) < SAME_WORDS or bool(ours - theirs and theirs - ours)
    return not any(repeated) and any(m.in_full and len(m.words) <= SHORT_MEANING for m in (one, other))
