"""Who is bound when a verb's subject is a thing, as in "Rent shall be paid by Tenant"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from promptclf.review.obligations.cast import EACH, Mention
from promptclf.review.obligations.subjects import CONDITION, Predicate
from promptclf.review.obligations.verbs import (
    ENTITLEMENT,
    NO_ENTITLEMENT,
    NO_OBLIGATION,
    OBLIGATION,
    PERMISSION,
    PROHIBITION,
    is_adverb,
)
from promptclf.review.obligations.words import Words

_ANY = r"(?:(?:either|each|any|a|both|such|one|all)(?: of)? )?"
_PARTICIPLE = (
    r"(?:\w+ed|\w+able|paid|made|borne|given|sent|kept|held|done|taken|sold|met|set|withheld|sublet|chosen|due)"
)
_PASSIVE = re.compile(rf"(?:be|is|are) (?:(?:\w+ly|not|due and|to be) )*({_PARTICIPLE})\b")
_BY = re.compile(
    rf"\bby {_ANY}@(?!'s)(?: (?:and|or) @(?!'s))?|\bby (?:mutual )?(?:written )?(?:agreement|consent) of @"
)
# Passives that say what the contract means, or how it is made.
_NO_ACT = re.compile(
    r"(?:deem|govern|constru|interpret|consider|limit|affect|impair|entitl|requir|execut|amend|modifi|waiv|sign|"
    r"supersed|bas|defin|includ|exclud|incorporat|enforc|applic|intend|caus|receiv|incurr|suffer|chang|alter|vari|"
    r"supplement|prejudic|relat|control|understood|agre|acknowledg|accept|conclud|reli)(?:ed|able|led|eable)$"
)
_PAID = ("paid", "payable", "due", "reimbursed", "remitted", "refunded")
_DONE = frozenset(
    "delivered provided sent submitted given furnished kept maintained returned destroyed shipped performed used "  # noqa: SIM905
    "disclosed assigned transferred sublet invoiced packed packaged obtained reported stored installed removed "
    "repaired terminated copied sold completed supplied manufactured".split()
)
_FROM_OTHER = re.compile(
    rf"\b(?:to|(?:consent|approval|permission) (?:of|from)) {_ANY}@(?!'s)|@'s (?:\w+ ){{0,3}}(?:consent|approval)"
)
_COMMON = re.compile(r"(?:neither )?this (?:agreement|contract)|(?:\w+ ){0,3}(?:notice|communication|dispute)s?\b")
_COST = r"(?:\w+ ){0,3}?(?:responsibility|obligation|expense|cost|account|risk)"
_OWNED = (
    r"(?:be|is|are|remains?|become)\b[\w ,]{0,50}? (?:property of|owned (?:\w+ )?by)|"
    r"(?:belongs?|vests?|reverts?) (?:\w+ly )?(?:to|in)"
)
_BURDENS = [
    (
        re.compile(rf"(?:be|is|are|remains?) (?:at |for )?(?:{_COST}(?: and \w+)? of {_ANY}@|@'s (?={_COST}))"),
        OBLIGATION,
    ),
    (re.compile(rf"(?:{_OWNED}) {_ANY}@|(?:be|is|are|remains?) @'s (?=(?:\w+ ){{0,3}}property)"), ENTITLEMENT),
]
# What "nothing in this Agreement" does to a party.
_NOTHING = [
    (
        re.compile(rf"\b(?:obligat|oblig|requir|compel)\w* {_ANY}@(?!'s)|\bobligation (?:on|upon) {_ANY}@"),
        NO_OBLIGATION,
    ),
    (
        re.compile(rf"\b(?:prevent|prohibit|restrict|preclud|limit)\w* (?:\w+ ){{0,3}}{_ANY}@(?!'s (?!right|abilit))"),
        PERMISSION,
    ),
    (re.compile(rf"\b(?:grant|giv|confer|convey|entitl)\w* (?:\w+ ){{0,4}}?{_ANY}@(?!'s)"), NO_ENTITLEMENT),
]


class Bound(NamedTuple):
    party: str | None
    label: str
    unnamed: bool = False


def bound_by(words: Words, predicate: Predicate, end: int, parties: list[str]) -> Iterator[Bound]:
    """`end` is where the clause ends."""

    def named(found: re.Match[str]) -> str:
        return words.mentions[words.mention_at(verb.action, found)].party

    verb, subject = predicate.verb, predicate.subject
    action = re.split(rf"{CONDITION}|;| (?:which|that|who) ", words.join(verb.action, end))[0]
    negative = verb.negative or predicate.negative or bool(re.match(r"(?:is|are) not ", action))
    if negative and re.match(r"nothing|(?:no \w+ (?:of|in) )?(?:this \w+|agreement|amendment)$", subject):
        for pattern, label in _NOTHING:
            if found := pattern.search(action):
                yield Bound(named(found), label)
                return
    if negative and "liability" in f"{subject} {action[:60]}" and re.search(r"\bexceeds?\b", action):
        yield from [Bound(mention.party, NO_OBLIGATION) for mention in words.mentions_in(predicate.start, end)[:1]]
        return
    for pattern, label in _BURDENS:
        if (found := pattern.match(action)) and not negative:
            yield Bound(named(found), label)
            return
    passive = _PASSIVE.match(action)
    if verb.mood is None and not (passive and passive[1] in ("due", "payable")) and " to be " not in action[:14]:
        return
    label = PROHIBITION if negative else verb.mood or OBLIGATION
    if re.match(r"(?:\w+ ){0,3}notices?\b", subject) and action.startswith("be in writing"):
        yield Bound(EACH, label)
    if not passive or _NO_ACT.match(passive[1]):
        return
    paid = passive[1] in _PAID or (passive[1] == "made" and "payment" in subject)
    label = NO_OBLIGATION if negative and paid else label
    if (by := _BY.search(action)) and _follows_verb(action[passive.end() : by.start()]):
        first = verb.action + action.count(" ", 0, by.start())
        yield from (
            Bound(agent.party, label) for agent in words.mentions_in(first, words.mention_at(verb.action, by) + 1)
        )
    elif " by " not in action[passive.end() : passive.end() + 4] and (paid or passive[1] in _DONE):
        party = _unnamed(words, predicate, action, parties)
        if party or label != PERMISSION:
            yield Bound(party, label, unnamed=True)


def withholder(words: Words, predicate: Predicate) -> Mention | None:
    """The party in "the consent of Seller, which shall not be unreasonably withheld"."""
    verb = predicate.verb
    if verb.negative and re.match(r"be (?:unreasonably \w+|withheld)", words.join(verb.action, verb.action + 3)):
        return next(reversed(words.mentions_in(verb.at - 16, verb.at)), None)
    return None


def _follows_verb(between: str) -> bool:
    """Whether "by Buyer" goes with the passive, unlike that of "paid at the rate set by Buyer"."""
    passed = [word for word in between.split() if not is_adverb(word)]
    later = [
        at for at, word in enumerate(passed) if re.fullmatch(rf"{_PARTICIPLE}|receipt|request|approval|written", word)
    ]
    return all(at and passed[at - 1] in ("and", "or", ",", "otherwise") for at in later if at >= len(passed) - 3)


def _unnamed(words: Words, predicate: Predicate, action: str, parties: list[str]) -> str | None:
    """What is owed to one of two parties, or needs its consent, binds the other."""
    if found := _FROM_OTHER.search(action):
        named = words.mentions[words.mention_at(predicate.verb.action, found)].party
        if named == EACH:
            return EACH
        if len(parties) == 2:
            return parties[named == parties[0]]
    return EACH if _COMMON.match(predicate.subject) else None
