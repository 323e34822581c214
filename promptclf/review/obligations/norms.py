"""Reads one sentence, with its lead-in, into what each party must, may and must not do."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from promptclf.review.obligations.agents import bound_by, withholder
from promptclf.review.obligations.cast import EACH, Cast, Mention
from promptclf.review.obligations.deadlines import find_deadlines
from promptclf.review.obligations.subjects import CONDITION, Predicate, find_predicates
from promptclf.review.obligations.verbs import (
    ENTITLEMENT,
    MODALS,
    NO_ENTITLEMENT,
    OBLIGATION,
    PERMISSION,
    PROHIBITION,
    meaning,
)
from promptclf.review.obligations.words import PARTY, Words

GIST_WORDS = 24
MAX_CLAUSE = 1000  # words that are read after a verb

_NO_NORM = re.compile(
    r"""(?i)whereas\b|(?:the term )?["“][^"”]{1,80}["”],? (?:shall |will )?(?:means?|ha(?:s|ve) the meaning)"""
)
_GRANTEE = re.compile(r"(?:grant|assign|appoint|transfer)s?\b(?: [\w,/-]+){0,14}? @(?!'s)")
_AND_NOT = re.compile(
    r"(?:\band|\bbut|[#;,]) (?:to )?(?:refrain from|not (?:to )?)"
    r"(?: \w+ing|disclose|use|make|permit|allow|sell|copy|assign|do|take|engage|modify|remove|cause|enter|divulge)\b"
)
_LISTS_CONDITIONS = re.compile(
    rf"{CONDITION}[^,]*$|\b(?:events?|circumstances|conditions?|criteria|reasons?|cases|except|address(?:es)?|provided|"
    r"which|that|who)\b[^,;]{0,40}$"
)
_INSIDE_CONDITION = re.compile(
    rf"(?:{CONDITION}|\b(?:which|who|should|fails?|failure)\b|\bthat (?:is|are|has|have)\b)[^,;]*$"
)
_OPEN = re.compile(r"\b(?:to|for|from)(?: :)?$")


@dataclass(frozen=True)
class Norm:
    party: str | None
    """None if the sentence does not say who."""
    label: str
    action: str
    """The clause from its main verb on, or from its subject if that is a thing."""
    gist: str
    """A short sentence that says it."""
    deadline: str | None = None
    unnamed: bool = False
    """The sentence names no one who is to act, so any party is inferred."""


@dataclass(frozen=True)
class _Clause:
    """A main predicate with the positions of the words that belong to it."""

    words: Words
    predicate: Predicate
    end: int
    item: int
    """Where the sentence's own words start, after any lead-in."""

    def text(self, start: int) -> str:
        return self.words.quote(start, self.end)

    def gist(self, opening: str, start: int) -> str:
        parts = [self.text(start)]
        if start < self.item < self.end:
            parts = [self.words.quote(start, self.item) + ":", self.text(self.item)]
        cut = [
            part if len(words := part.split()) <= GIST_WORDS else " ".join([*words[:GIST_WORDS], "..."])
            for part in parts
        ]
        gist = re.sub(r"(?<=\bcan) (?=not\b)| (?=['’]re\b)", "", " ".join([opening, *cut]).strip())
        return (gist if re.match(r"[a-z][A-Z]", gist) else gist[:1].upper() + gist[1:]) + "." * (not gist.endswith("."))


def read_norms(text: str, cast: Cast, lead_ins: Sequence[str] = (), introduces: bool = False) -> list[Norm]:
    """`introduces` says that list items follow, which will take over a verb such as "shall:"."""
    if _NO_NORM.match(text):
        return []
    words, predicates, item = _parse(text, cast, lead_ins)
    mains = _mains(words, predicates)
    deadlines, norms = find_deadlines(words.text), list[Norm]()
    for number, predicate in enumerate(mains):
        following = (p for p in mains[number + 1 : number + 9] if p.verb.mood or words[p.start - 1] == ";")
        ends = (later.start for later in following if later.start > predicate.verb.action)
        end = len(words) if _warrants(words, predicate) else next(ends, len(words))
        clause = _Clause(words, predicate, min(end, max(predicate.verb.action, item) + MAX_CLAUSE), item)
        if _is_own(clause, introduces):
            deadline = _deadline(clause, deadlines, _opening(words, mains, number))
            norms += [replace(norm, deadline=deadline) for norm in _norms(clause, cast)]
    for predicate in predicates:
        if predicate.verb.at >= item and (mention := withholder(words, predicate)):
            gist = f"{_name(mention)} must not unreasonably withhold its consent."
            norms.append(Norm(mention.party, PROHIBITION, text, gist))
    return norms


def _parse(text: str, cast: Cast, lead_ins: Sequence[str]) -> tuple[Words, list[Predicate], int]:
    """A list item is read after its lead-in, unless it is a sentence in itself."""
    words = Words(text, cast)
    predicates = find_predicates(words)
    whole = text[:1].isupper() and any(p.main and p.subject and (p.verb.mood or p.parties) for p in predicates)
    if not lead_ins or (whole and not re.search(rf"(?:{CONDITION}|\bthat)\W*$", lead_ins[-1].lower()[-30:])):
        return words, predicates, 0
    lead = " ".join(lead.rstrip(" :-–—") + ":" for lead in lead_ins)
    words = Words(f"{lead} {text}", cast)
    return words, find_predicates(words), words.position(len(lead))


def _mains(words: Words, predicates: list[Predicate]) -> list[Predicate]:
    """What a party warrants is part of that one promise, unless it says what a party will do."""
    mains, warranted = [], False
    for predicate in predicates:
        if predicate.main and (not warranted or (predicate.parties and predicate.verb.mood)):
            mains.append(predicate)
            warranted |= _warrants(words, predicate)
    return mains


def _warrants(words: Words, predicate: Predicate) -> bool:
    return bool(predicate.parties) and words[predicate.verb.at] in ("warrant", "warrants")


def _is_own(clause: _Clause, introduces: bool) -> bool:
    """Whether a clause's finding goes to this sentence, and not to its lead-in or its list items."""
    words, verb = clause.words, clause.predicate.verb
    if verb.action >= len(words):
        return False
    if introduces and clause.end == len(words) and _OPEN.search(words.join(clause.end - 2, clause.end)):
        return False
    if verb.action >= clause.item or _warrants(words, clause.predicate):
        return True
    lead = words.join(verb.action, clause.item)
    if clause.end <= clause.item + 1 or _LISTS_CONDITIONS.search(lead):
        return False
    if _OPEN.search(lead[-20:]) and not lead.startswith("terminate"):
        return True
    return words[clause.item] != PARTY and not re.search(r"\b(?:terminate|suspend|cancel)\b", lead)


def _norms(clause: _Clause, cast: Cast) -> Iterator[Norm]:
    words, predicate, verb = clause.words, clause.predicate, clause.predicate.verb
    following = words.join(verb.action, clause.end)
    if not predicate.parties:
        action, gist = f"{predicate.subject_text} {clause.text(verb.at)}", clause.gist(predicate.subject_text, verb.at)
        for party, label, unnamed in bound_by(words, predicate, clause.end, list(cast.names)):
            yield Norm(party, label, action, gist, unnamed=unnamed)
    elif verb.mood is None and (grant := _GRANTEE.match(following)):
        grantee = words.mentions[words.mention_at(verb.action, grant)]
        refused = verb.negative or predicate.negative or " no " in following[: grant.end() + 4]
        label = NO_ENTITLEMENT if refused else ENTITLEMENT
        opening = _opening_words(predicate, words.mentions[predicate.parties[0]], "does" * verb.negative)
        yield Norm(grantee.party, label, clause.text(verb.action), clause.gist(opening, verb.action))
    elif meant := meaning(words, verb, predicate.negative):
        modal = words[verb.at] if words[verb.at] in (*MODALS, "does", "do") and verb.at < verb.action else ""
        modal = modal or {OBLIGATION: "must", PERMISSION: "may"}.get(verb.mood or "", "")
        for mention in (words.mentions[at] for at in predicate.parties):
            opening = _opening_words(predicate, mention, modal)
            gist = clause.gist(opening + " only" * ("only" in words.words[verb.at : verb.action]), verb.action)
            yield Norm(mention.party, meant, clause.text(verb.action), gist)
            also = _AND_NOT.search(following) if meant == OBLIGATION else None
            if also and (at := verb.action + following.count(" ", 0, also.start()) + 1) >= clause.item:
                at += words[at] == "to"
                yield Norm(mention.party, PROHIBITION, clause.text(at), clause.gist(f"{_name(mention)} must", at))


def _opening_words(predicate: Predicate, party: Mention, modal: str) -> str:
    """The sentence's own subject, unless that is a pronoun, or comes after the modal."""
    subject = predicate.subject_text if PARTY in predicate.subject and predicate.subject_text else _name(party)
    if predicate.verb.negative and subject == EACH:
        return f"Neither party {modal}"
    return f"{subject} {modal} {'not' * predicate.verb.negative}".strip()


def _name(party: Mention) -> str:
    return f"The {party.role}" if party.role else party.party


def _opening(words: Words, mains: list[Predicate], number: int) -> int:
    """Where the phrases start that lead up to a clause's subject."""
    if number < 4 and not any(earlier.verb.mood for earlier in mains[:number]):
        return 0
    start, floor = mains[number].start, mains[number - 1].verb.action
    breaks = (at for at in range(start - 1, floor, -1) if words[at] == ";" or words.join(at, at + 2) == ", and")
    return next(breaks, start)


def _deadline(clause: _Clause, spans: list[tuple[int, int]], opening: int) -> str | None:
    """The first time limit that is no part of a condition: in the item, or before the subject, or after it."""
    words, subject = clause.words, clause.predicate.start
    in_item = clause.item if subject < clause.item else clause.end
    for left, right in ((in_item, clause.end), (opening, subject), (subject, clause.end)):
        first, last = (bisect_left(spans, at, key=lambda span: words.position(span[0])) for at in (left, right))
        for start, end in spans[first:last]:
            at = words.position(start)
            if not _INSIDE_CONDITION.search(words.join(max(min(left, subject), at - 40), at)):
                return words.text[start : min(end, words.offset(right))].removesuffix("the ").strip()
    return None
