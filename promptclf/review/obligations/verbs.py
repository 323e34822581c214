"""Finds a sentence's finite verbs, and says what each would mean for whoever is its subject."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from promptclf.review.obligations.words import ITEM, PARTY, Words

OBLIGATION, PROHIBITION, PERMISSION = "Obligation", "Prohibition", "Permission"
ENTITLEMENT, NO_OBLIGATION, NO_ENTITLEMENT = "Entitlement", "No obligation", "No entitlement"
_OPPOSITE = {
    OBLIGATION: NO_OBLIGATION,
    PERMISSION: PROHIBITION,
    ENTITLEMENT: NO_ENTITLEMENT,
    PROHIBITION: PERMISSION,
}

MODALS = frozenset({"shall", "will", "must", "may", "can", "should"})
_PROMISING = frozenset({"agree", "agrees", "undertake", "undertakes", "covenant", "covenants", "promises", "commits"})
_PRESENT = frozenset(
    "is are has have does do need needs remains retains retain reserves reserve owns waives waive "  # noqa: SIM905
    "disclaims disclaim "
    "assumes bears accepts releases grants grant assigns appoints warrants warrant "
    "guarantees acknowledges acknowledge represents "
    "understands recognizes confirms means was were would".split()
)
# These are as often infinitives or nouns.
_PLURAL = frozenset(
    "agree undertake covenant retain reserve waive disclaim grant warrant need have do acknowledge".split()  # noqa: SIM905
)
_ADVERB = re.compile(
    r"(?!(?:supp|comp|app|re|rep)ly$)\w{3,}ly|then|not|never|always|only|still|first|now|forthwith|either|both"
)
_ASIDE = re.compile(
    r"(?:at all times|from time to time|at any time|in no (?:event|way|case|circumstances?)|under no circumstances?|"
    r"in any (?:way|event|manner)|\w+ly (?:and|or|and/or) \w+ly|in good faith|continue to|no longer|at no time|"
    r"(?:at|in) (?:its|their|his|her|our|your|@'s) (?:\w+ ){0,4}?(?:option|discretion|expense|election|cost(?! and)))\b"
)
_NEGATIVE = re.compile(r"\b(?:not(?! only)|never|in no|under no|at no|no longer)\b")
_NO_DENIAL = re.compile(r"not (?:only|(?:later|less|fewer) than)\b")
_FRONTED = re.compile(r"(?:\bnor|\bno (?:event|case|circumstances?|time|way)(?: whatsoever)?(?: ,[\w ]+,)?)$")
_REACH = 45  # words, for an aside between commas

_BE = r"(?:be|is|are|remains?) (?:\w+ly (?:and \w+ly )?|not |deemed )*"
_HAVE = r"(?:have|has|retains?|reserves?|acquires?|obtains?|be given|be granted) "
_SOME = (
    r"(?!not |been |given |\w+ed (?:it|@|to|its|any|all|a) )(?:(?!(?:to|in|of|right|option|within)\b)[\w@',/-]+ ){0,9}?"
)
_RIGHT = (
    r"(?:rights?|option|power|authority|discretion|control|title|ownership|licen[sc]e|claim|recourse|access|interest)\b"
)
_DUTY = r"(?:obligations?|dut(?:y|ies)|liabilit(?:y|ies)|responsibilit(?:y|ies))\b"
# The first that fits gives the meaning, whatever the modal. With "not" or "no", it is the opposite.
_STATES = [
    (re.compile(pattern), label)
    for pattern, label in [
        (rf"{_BE}(?:liable|responsible|obligated|obliged|required|bound|accountable|answerable)\b", OBLIGATION),
        (
            rf"(?:{_HAVE}|{_BE}under |(?:assume|accept|bear|incur)s? ){_SOME}{_DUTY}"
            rf"|(?:ha(?:s|ve)|needs?) to\b|owes?\b",
            OBLIGATION,
        ),
        (r"(?:be|is|are) (?:\w+ )?(?:liable|responsible)\b|(?:is|are) to (?!be\b)", OBLIGATION),
        (rf"{_BE}(?:permitted|allowed|authori[sz]ed|free|at liberty) to\b|{_BE}(?:permitted|allowed)\b", PERMISSION),
        (rf"{_BE}(?:prohibited|restricted|precluded|prevented|barred|forbidden) (?:from|to)\b", PROHIBITION),
        (rf"{_BE}(?:entitled|eligible)\b|{_HAVE}{_SOME}{_RIGHT}|owns?\b|{_BE}(?:\w+ ){{0,3}}owner\b", ENTITLEMENT),
        (rf"{_HAVE}(?:\S+ ){{0,6}}?(?:days?|months?|weeks?|hours)\b", ENTITLEMENT),
        (rf"{_BE}(?:excused|relieved|released|discharged)\b", NO_OBLIGATION),
        (r"(?:waives?|forfeits?|relinquish(?:es)?|releases (?:and \w+ )*@)(?!\w)", NO_ENTITLEMENT),
        (r"disclaims?\b", NO_OBLIGATION),
    ]
]
_RECEIVES = re.compile(
    r"(?:receive|earn|enjoy)\b|be (?:\w+ly )?(?:paid|reimbursed|compensated|notified|informed|given|provided|"
    r"indemnified|credited|granted|offered|named|consulted|refunded)\b"
)
# What happens to a party, or is true of it, and is no act.
_NO_ACT = re.compile(
    r"(?:mean|include|become|conceive|fail|default|desire|wish|deem|suffer|incur|need|"
    r"constitute|learn|benefit|lose|cease to be|"
    r"have(?! in (?:place|force|effect)| (?:\S+ ){0,4}(?:insurance|available))|"
    r"(?:be|remain)(?! (?:\w+ly )?(?:available|present|prepared|in touch|in compliance|"
    r"charged|billed|invoiced|licensed|insured)))\b"
)
_NONE = r"no\b(?! (?:later|less|more|fewer|\d))"
_SAYS_NO = re.compile(rf"(?:(?!ensure)\w+ (?:or \w+ )?{_NONE}|refrain|abstain|\w+ neither|neither)\b")
_GETS_NONE = re.compile(rf"(?:receive|earn|enjoy|{_BE}(?:entitled to|eligible for|paid|granted|given)) {_NONE}")
_OWES_NONE = re.compile(rf"(?:pay|owes?|incur|be charged) {_NONE}")
_NOT_BOUND = re.compile(r"be (?:charged|billed|invoiced)\b")


@dataclass(frozen=True)
class Verb:
    at: int
    """The position of its first word: the modal, if it has one."""
    action: int
    """The position of the main verb, or the sentence's length if a list is to supply it."""
    mood: str | None
    """`OBLIGATION` for "shall" or "agrees to", `PERMISSION` for "may", and None for the present tense."""
    negative: bool = False
    inverted: int | None = None
    """The position of a subject that follows the modal, as in "nor shall Buyer"."""


def find_verbs(words: Words) -> Iterator[Verb]:
    taken = -1
    for at, word in enumerate(words.words):
        if word in MODALS and words[at - 1] not in ("at", "free", "good", "own"):
            fronted = bool(_FRONTED.search(words.join(at - 8, at)))
            inverted = _inverted_subject(words, at) if fronted else None
            start = at + 1 if inverted is None else _after_subject(words, inverted)
            taken, negative = _skip(words, start)
            negative |= fronted
            yield Verb(at, taken, PERMISSION if word in ("may", "can") else OBLIGATION, negative, inverted)
        elif at <= taken or _is_no_verb(words, at):
            continue
        elif word in _PROMISING:
            to, negative = _skip(words, at + 1 + 2 * (words.join(at + 1, at + 3) == "as follows"))
            if words[to] == "to" or to == len(words):
                taken, later = _skip(words, min(to + 1, len(words)))
                thing = words[taken] in ("this", "these", "terms", "all", "such", "a", "any", "following", PARTY)
                yield Verb(at, taken, None if thing else OBLIGATION, negative or later)
            else:
                yield Verb(at, at, None)
        elif word in ("does", "do") or (word == "need" and words[at + 1] == "not"):
            taken, negative = _skip(words, at + 1)
            yield Verb(at, at if word == "need" else taken, None, negative)
        elif word in _PRESENT or (at < 4 and re.fullmatch(r"[a-z]{3,}[^su]s", word) and _follows_subject(words, at)):
            yield Verb(at, at, None)


def meaning(words: Words, verb: Verb, negative: bool) -> str | None:
    """For a party that is the verb's subject. `negative` is for a subject such as "neither party"."""
    negative, action = negative or verb.negative, words.join(verb.action, verb.action + 16)
    if _GETS_NONE.match(action):
        return NO_ENTITLEMENT
    cannot_promise = words[verb.at] == "can" and action.startswith(("guarantee", "warrant", "promise"))
    if _OWES_NONE.match(action) or (negative and (cannot_promise or _NOT_BOUND.match(action))):
        return NO_OBLIGATION
    for pattern, label in _STATES:
        if found := pattern.match(action):
            if negative or re.search(r"\bnot?\b(?! (?:more|less|later))", found[0]):
                return _OPPOSITE.get(label)
            return None if verb.mood == PERMISSION and (label == OBLIGATION or action[:4] == "have") else label
    if verb.mood is None:
        if action.startswith("need not") or re.match(
            r"makes? no\b" if not negative else r"(?:warrant|guarantee|make)", action
        ):
            return NO_OBLIGATION
        return OBLIGATION if re.match(r"warrants?\b|guarantees\b", action) and not negative else None
    if _RECEIVES.match(action):
        return NO_ENTITLEMENT if negative else ENTITLEMENT
    if _NO_ACT.match(action):
        return NO_OBLIGATION if negative and re.match(r"be (?:\w+ ){0,4}in (?:breach|default)", action) else None
    return PROHIBITION if negative or _SAYS_NO.match(action) else verb.mood


def is_adverb(word: str) -> bool:
    return bool(_ADVERB.fullmatch(word))


def aside_before(words: Words, end: int) -> int:
    """The length of a phrase such as "at its own cost" that ends here, or 0."""
    return next((length for length in range(8, 2, -1) if _ASIDE.fullmatch(words.join(end - length, end))), 0)


def _is_no_verb(words: Words, at: int) -> bool:
    """Whether a word that could be a finite verb is a noun or an infinitive here."""
    return (
        words[at - 1] in ("to", "a", "any", "all", "such", "this", "of", "its")
        or words[at + 1] in (*MODALS, "of")
        or (words[at] in _PLURAL and not _follows_subject(words, at))
        or (words[at] == "assigns" and not _follows_subject(words, at) and words[at + 1] not in ("to", "and"))
    )


def _follows_subject(words: Words, at: int) -> bool:
    """As in "the parties agree" or "the parties acknowledge and agree"."""
    before = (words[position] for position in range(at - 1, at - _REACH, -1))
    passed = {"and", ",", "each", "represent", *_PLURAL}
    return next((word for word in before if not (word in passed or is_adverb(word))), "") in (PARTY, "they", "it")


def _skip(words: Words, at: int) -> tuple[int, bool]:
    """Pass over adverbs and asides. Returns where the main verb is, and whether it was negated on the way."""
    negative = False
    while at < len(words) and not _NO_DENIAL.match(words.join(at, at + 3)):
        if aside := _ASIDE.match(words.join(at, at + 9)):
            negative |= bool(_NEGATIVE.search(aside[0]))
            at += aside[0].count(" ") + 1
        elif words[at] in (":", ITEM) or is_adverb(words[at]):
            negative |= bool(_NEGATIVE.match(words.join(at, at + 2)))
            at += 1
        elif words[at] == "," or words[at] in _PREPOSITIONS:
            opens = words[at] != "," or words[at + 1] in _PREPOSITIONS | _OPENS_ASIDE
            if words.join(at, at + 2) == ", not":  # "shall, without consent, not assign, sell or lease"
                opens = words[at + 2] in _PREPOSITIONS | _AFTER_NOT
            ends = (end for end in range(at + 1, at + _REACH) if words[end] in (",", ":", ITEM))
            if (end := next(ends, None) if opens else at + 1) is None:
                return at + (words[at] == ","), negative
            negative |= words.join(at, at + 3) in (", in no", ", under no")
            at = end
        else:
            break
    return at, negative


_PREPOSITIONS = frozenset(
    "at in on upon within during without with for by after before prior subject except unless if as from under "  # noqa: SIM905
    "through throughout following pursuant notwithstanding".split()
)
_OPENS_ASIDE = frozenset({"and", "or", "nor", "but", "to", "no", "however", "where", "when", "whether", "using"})
_AFTER_NOT = frozenset({"later", "earlier", "sooner", "less", "fewer", "more", "to", "withstanding", "including"})


def _inverted_subject(words: Words, at: int) -> int | None:
    subject = at + 1 + (words[at + 1] in ("either", "any", "a", "such"))
    return subject if words[subject] in (PARTY, "it", "they", "he", "she") else None


def _after_subject(words: Words, subject: int) -> int:
    """The subject may go on, as in "in no event shall Buyer or its agents be liable"."""
    if words[subject + 1] in ("or", "and", "nor", ","):
        return next((at for at in range(subject, subject + 25) if words[at] in ("be", "have")), subject + 1)
    return subject + 1
