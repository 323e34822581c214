"""Finds what a sentence says must, may or must not be done, and by whom."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from promptclf.review.conflicts.words import content

Force = Literal["must", "may", "must not", "need not"]

_BOUND = (
    r"(?:required|obliged|obligated|need(?= to)|"
    r"(?:under )?(?:any|an|no|the) (?:obligation|duty|responsibility)(?: whatsoever)?)"
)
_FREE = (
    r"(?:entitled|permitted|allowed|free(?= to)|able|authori[sz]ed|"
    r"(?:the|a|any|no) (?:\w+ ){0,3}(?:right|option)(?= to\b|,))"
)
_BANNED = r"(?:prohibited|forbidden|barred|refrain|cease)"
_MODAL = re.compile(
    r"(?i)\b(?:(?P<modal>shall|will|must|should|ought|cannot|can|(?-i:may|MAY)(?! \d| or may not)(?<!may or may)"
    r"|need(?= not)|(?<!not )(?<!shall )(?:agrees?|undertakes?|covenants?)(?= (?:not )?to\b))"
    r"|(?P<plain>is|are|has|have|does|do|reserves|grants|governs?|applies|expires|renews|owns|bears|holds|warrants"
    r"|continues|survives?|accrues|consents|submits))\b"
    r"(?: (?:also|hereby|further|(?!\w+ply)\w+ly)\b)?(?:,[^,;]{1,100},)?"
    r"(?P<not> (?:not|never|neither|in no event|at no time)\b)?"
    rf"(?:(?: be| have)? (?:(?P<bound>{_BOUND})|(?P<free>{_FREE})|(?P<banned>{_BANNED}))\b(?: to\b| from\b)?"
    r"| (?:choose|elect|opt|decide) (?P<waived>not )?to\b"
    r"|(?P<none>(?: \w+)? no\b(?! (?:later|less|more|fewer|earlier|event|charge|cost|additional))))?"
)
_GRANTED = re.compile(r"(?i) (?:to |unto )?(?P<to>(?:the )?[\w-]+)[^;]{0,160}?\b(?:right|licen[cs]e)s?,? to\b")
_BREAK = re.compile(
    r"(?i)[;:]|[,.](?= )|\b(?:(?:agree[sd]?|acknowledge[sd]?|warrants?|underst\w+|provided?) that|but|then)\b"
)
_SUBORDINATE = re.compile(
    r"(?i)\b(?:which|who|whom|that(?! party)|as|if|unless|until|when|where|whether|while|because|what\w*|extent"
    r"|event)\b(?!.* (?:shall|will|may|must)\b)"
)
_DENIED = re.compile(r"(?i)\b(?:(?:in |under |at )?no(?! (?:later|less|more|\d))|neither|nothing|none|nor)\b(?!\.)")
_ASIDE = re.compile(r"\([^()]*\)")
_ADVERB = re.compile(r"(?i)\b(?:(?!\w+ply)\w+ly|further|earlier|first|only|always|still|both|at all times|not)\b")
_INSERTED = re.compile(  # between a modal and its verb
    r"(?i)^\s*(?:at (?:its|their) (?:\w+ ){0,4}(?:cost|expense|option|discretion)"
    r"|within [\w -]{1,30}? (?:day|month)s?)\b"
)
_PASSIVE = re.compile(r"(?i) be (?:\w+ly )?(?:\w+ed|made|paid|given|sold|held)\b")
_SAME_SUBJECT = re.compile(r"(?i)(?:^|\b(?:and|or))\s*$")
_LIGHT = content("make perform effect take")
_SUBJECT_WORDS = 8
_LOOK_BACK = 300  # characters


@dataclass(frozen=True)
class Act:
    """One verb of a norm, with what surrounds it."""

    force: Force
    modal: str
    """The words that give it its force, as they stand."""
    stated: bool
    """It is in the plain present tense."""
    passive: bool
    subject: frozenset[str]
    verb: str
    words: frozenset[str]


def find_acts(text: str) -> Iterator[Act]:
    """Those of its main clauses."""
    text = _ASIDE.sub(lambda aside: " " * len(aside[0]), text)
    found = [(match, *_subject(text, match.start())) for match in _MODAL.finditer(text)]
    main = [item for item in found if not _SUBORDINATE.search(item[2].replace("no event", ""))]
    main = main or [item for item in found if item[0]["modal"]][-1:]
    main = [item for item in main if any(item[0].group("modal", "bound", "free")) or item is main[0]]
    last = ""
    for (match, _, subject), following in zip(main, [*main[1:], None], strict=False):
        start, end, verb = match.end(), len(text), match["plain"] or ""
        if following:
            end = following[1] if following[1] > start else following[0].start()
        if _SAME_SUBJECT.search(subject):
            subject = last
        elif last and "either" not in subject.lower():
            subject = subject.rpartition(" and ")[2]
        if not last and _DENIED.match(text) and not _DENIED.search(subject) and match.start() < _LOOK_BACK:
            subject = text[: match.start()]  # "No waiver, change or release shall"
        last, denied = subject, _DENIED.search(subject)
        force, modal = _force(match, bool(denied)), f"{subject[denied.start() :] if denied else ''} {match[0]}"
        if verb.lower() == "grants" and force == "must" and (granted := _GRANTED.match(text, start, end)):
            force, subject, verb, start = "may", granted["to"], "", granted.end()
        rest = f"{'' if match['free'] else verb} {text[start:end]}"
        who, verbs = content(subject)[-_SUBJECT_WORDS:], content(_ADVERB.sub("", _INSERTED.sub("", rest)[:80]))
        if not verbs or (verbs[0] in _LIGHT and rest.split()[0] == "be"):  # "the fee is $5", "changes shall be made"
            verbs = who[-1:] or verbs
        elif verbs[0] in _LIGHT:  # "make changes"
            verbs = verbs[1:] or verbs
        if verbs and verbs[0] != "mean":
            stated = not any(match.group("modal", "bound", "free", "banned")) and force != "may"
            passive, words = bool(_PASSIVE.match(text, start)), frozenset(who + content(rest))
            yield Act(force, " ".join(modal.split()), stated, passive, frozenset(who), verbs[0], words)


def _subject(text: str, end: int) -> tuple[int, str]:
    """The words before a verb, back to a break. In "Seller, at its cost, shall", that is "Seller"."""
    floor = max(0, end - _LOOK_BACK)
    breaks = [(floor, floor), *(match.span() for match in _BREAK.finditer(text, floor, end))]
    gap = text[breaks[-1][0] : end].strip()
    if len(breaks) > 2 and gap == "," and text[breaks[-2][0]] == ",":
        return breaks[-3][1], text[breaks[-3][1] : breaks[-2][0]]
    if len(breaks) > 1 and gap in (",", ":"):
        return breaks[-2][1], text[breaks[-2][1] : breaks[-1][0]]
    return breaks[-1][1], text[breaks[-1][1] : end]


def _force(match: re.Match[str], denied: bool) -> Force:
    modal, how = (match["modal"] or "").lower(), (match["bound"] or match["free"] or "").lower()
    negative = denied != bool(match["not"] or match["none"] or modal == "cannot" or "no" in how.split())
    if match["waived"]:
        return "need not"
    if match["banned"]:
        return "may" if negative else "must not"
    if negative:
        return "need not" if match["bound"] or modal == "need" else "must not"
    return "may" if match["free"] or (modal in ("may", "can") and not match["bound"]) else "must"
