"""Finds each verb's subject, and whether its clause is a main one."""

import re
from dataclasses import dataclass, replace

from promptclf.review.obligations.verbs import MODALS, Verb, aside_before, find_verbs, is_adverb
from promptclf.review.obligations.words import ITEM, OWNER, PARTY, Words

CONDITION = (
    r"\b(?:if|unless|when|whenever|where|until|whether|because|although|while|once|in (?:event|case)|to extent|"
    r"(?:so|as) long as|insofar as)\b"
)
_REACH = 60  # words, from a verb back to the start of its subject
_STOPS = frozenset({",", ";", ":", ITEM, ""})
_JOINS = frozenset({"and", "or", "but", "nor", "and/or"})
_RELATIVES = frozenset({"which", "who", "that", "as", "whom", "whose", "whichever", "whatever", "than", "what", "how"})
_QUANTIFIERS = frozenset({"each", "either", "neither", "both", "no", "none", "any", "a", "such", "all", "one", "said"})
_PREPOSITIONS = frozenset(
    "by to of from with for on upon against between at in under than without through about".split()  # noqa: SIM905
)
_TAKE_A_VERB = _JOINS | _RELATIVES | {PARTY, ","}
_OPENING_PHRASE = re.compile(
    rf"{CONDITION}|(?:during|upon|on|after|before|within|in|at|for|subject|except|notwithstanding|without|should)\b"
)
_PRONOUNS = frozenset({"it", "he", "she", "they"})
_SUBORDINATE = re.compile(rf"(?:{CONDITION}(?: that)?|\bshould)(?: [:#])*$")
# After these, "that" opens a statement that binds as a main clause does.
_STATES_THAT = re.compile(
    r"\b(?:agree[sd]?|acknowledge[sd]?|underst(?:ands?|ood|anding)|covenants?|undertakes?|confirms?|provided|except|"
    r"save|however|warrants?|represents?|accepts?|promises?|recogni[sz]es?)\b(?: [,:#]| (?:to|with) @| always)* that$"
)
_CONDITIONS_FOLLOW = re.compile(rf"{CONDITION}(?: that| of)? [:#]|\b(?:events|occurrence of)\b[^;]* :")
_STAFF = re.compile(r"(?:\w+ )?(?:employees|personnel|staff|agents|affiliates|representatives|subcontractors)$")


@dataclass(frozen=True)
class Predicate:
    verb: Verb
    start: int
    """Where its subject starts, or its verb if it shares the subject of an earlier one."""
    subject: str
    parties: tuple[int, ...]
    """The positions of the parties that are its subject."""
    main: bool
    subject_text: str = ""

    @property
    def negative(self) -> bool:
        return self.subject.startswith(("neither", "no ", "none", "nothing", "in no ", "under no "))


def find_predicates(words: Words) -> list[Predicate]:
    found: list[Predicate] = []
    verbs = list(find_verbs(words))
    for verb, following in zip(verbs, [*verbs[1:], None], strict=False):
        found.append(_predicate(words, verb, found[-8:], following))
    return found


def _predicate(words: Words, verb: Verb, earlier: list[Predicate], following: Verb | None) -> Predicate:
    if (at := verb.inverted) is not None:
        parties = (at,) if words[at] == PARTY else _antecedent(words, at, earlier)
        return Predicate(verb, verb.at, words[at], parties, True)
    floor = max(earlier[-1].verb.at + 1 if earlier else 0, verb.at - _REACH)
    end = _subject_end(words, verb.at, floor)
    last = words[end - 1]
    if last in _RELATIVES or (words[verb.at] == "should" and last in _STOPS | _JOINS):
        return Predicate(verb, end - 1, last, (), False)
    if earlier and (last in _JOINS or last in _STOPS or end <= floor):
        shared = _sharing(words, end, earlier)
        return replace(shared, verb=verb, start=end - 1, subject="" if last == "but" else shared.subject)
    if (start := _names_start(words, end, floor)) is not None:
        parties = tuple(at for at in range(start, end) if words[at] == PARTY) or _antecedent(words, start, earlier)
    elif (resumed := _resumed(words, end, earlier)) is not None:
        start, parties = resumed, _leading_parties(words, resumed, end)
        earlier = [predicate for predicate in earlier if predicate.verb.at < start]
    else:
        start = _phrase_start(words, end, floor)
        parties = _leading_parties(words, start, end)
    main, text = _is_main(words, start, verb, earlier, following), words.quote(start, end)
    return Predicate(verb, start, words.join(start, end), parties, main, text)


def _subject_end(words: Words, end: int, floor: int) -> int:
    """Step back over adverbs, and over asides as in "Buyer, at its own cost, shall"."""
    while end > floor:
        if is_adverb(words[end - 1]) or (words[end - 1] == "each" and words[end - 2] == PARTY):
            end -= 1
        elif length := aside_before(words, end):
            end -= length
        elif words[end - 1] == ",":
            commas = [at for at in range(end - 1, floor, -1) if words[at] == ","]
            named = (at for at in commas if _names_start(words, at, floor) is not None or words[at - 1] in _JOINS)
            return next(named, commas[1] if len(commas) > 1 else end - 1)
        elif words[end - 1] in (":", ITEM) and words[end - 2] in (PARTY, ":", "it"):
            end -= 1
        else:
            break
    return end


def _sharing(words: Words, end: int, earlier: list[Predicate]) -> Predicate:
    """The earlier predicate whose subject serves for "... and shall"."""
    last = earlier[-1]
    mains = [predicate for predicate in earlier if predicate.main]
    if not mains or (not last.main and last.verb.mood and not _STOPS & set(words.words[last.verb.at : end])):
        return last
    return mains[-1]


def _names_start(words: Words, end: int, floor: int) -> int | None:
    """Where a subject starts that ends in a party's name or a pronoun. None if that is only a preposition's object."""
    if words[end - 1] not in (PARTY, *_PRONOUNS):
        return None
    start = _quantified(words, end - 1)
    while words[start - 1] in (*_JOINS, ",") and start > floor:
        other = start - 2 - (words[start - 1] != "," and words[start - 2] == ",")
        first = _quantified(words, other)
        listed = words[start - 1] != "," or PARTY in words.words[start + 1 : end]
        opens = words[first - 1] in (*_STOPS, "that", "if") or words[first] in ("neither", "both", "each")
        if not (words[other] == PARTY and listed and opens and first >= floor):
            break
        start = first
    if words[start - 1] == "nor":  # "neither this Agreement nor Buyer"
        return next((at for at in range(start, floor - 1, -1) if words[at] == "neither"), start)
    if words[start - 1] == "as" and words[0] == OWNER and not floor:  # "Acme's appointment as Distributor"
        return None
    if words[start - 1] in ("granted", "given", "paid", "due", "owed", "afforded"):  # "the rights granted Buyer"
        return None
    return None if words[start - 1] in _PREPOSITIONS or _in_objects(words, start, floor) else start


def _in_objects(words: Words, start: int, floor: int) -> bool:
    """Whether a name ends a pair such as "the duties of Buyer and Seller", before any verb."""
    return not floor and words[start - 1] in _JOINS and words[start - 2] == PARTY and words[start - 3] in _PREPOSITIONS


def _quantified(words: Words, at: int) -> int:
    if words[at - 1] == "of" and words[at - 2] in _QUANTIFIERS:
        return at - 2
    return at - (words[at - 1] in _QUANTIFIERS)


def _phrase_start(words: Words, end: int, floor: int) -> int:
    """The start of any other subject. It may hold a list, as in "Buyer, its agents and its staff"."""
    start = end
    while start > floor and words[start - 1] not in _STOPS and not _opens_clause(words, start):
        start -= 1
    if floor and start == floor:  # it follows another verb's object, so it starts at the last "and"
        joins = [at for at in range(start, end - 1) if words[at] in ("and", "but")]
        named = [at for at in joins if words[_skip_quantifier(words, at + 1)] == PARTY]
        return (named or joins or [start - 1])[-1] + 1
    for at in range(start - 1, floor - 1, -1) if words[start - 1] == "," else ():
        if words[at] in (";", ":", ITEM):
            break
        first = _quantified(words, at)
        listed = words[at] == PARTY and re.match(
            r"(?:, |and |or |nor )+(?:any of )?(?:its|their)\b", words.join(at + 1, at + 7)
        )
        if (listed and words[first - 1] in (*_STOPS, "that")) or (at == 0 and words[0] in ("no", "neither", "nothing")):
            return first
    return start + (words[start] in _JOINS or words[start] == "then")


def _opens_clause(words: Words, start: int) -> bool:
    return words[start - 1] in ("that", "which", "then") or bool(_SUBORDINATE.search(words.join(start - 4, start)))


def _resumed(words: Words, end: int, earlier: list[Predicate]) -> int | None:
    """The start of a subject that a relative clause interrupts, as in "a party that is late shall"."""
    if not earlier or (inner := earlier[-1]).main or any(predicate.main for predicate in earlier):
        return None
    relative = inner.subject in _RELATIVES or words[inner.start - 1] in _RELATIVES
    if not relative or _STOPS & set(words.words[inner.verb.at : end]):
        return None
    return _phrase_start(words, inner.start - (inner.subject not in _RELATIVES), 0)


def _skip_quantifier(words: Words, at: int) -> int:
    return at + (words[at] in _QUANTIFIERS) * (1 + (words[at + 1] == "of"))


def _leading_parties(words: Words, start: int, end: int) -> tuple[int, ...]:
    """The party in "Buyer and its agents", "a party seeking relief" or "Buyer's staff"."""
    at = _skip_quantifier(words, start)
    if words[at] == OWNER:
        return (at,) if _STAFF.match(words.join(at + 1, end)) else ()
    goes_on = re.match(
        r"(?:and|or|nor|and/or|,|that|which|who|whose|to|in|on|at|for|with|as|\w+(?:ing|ed|self))$", words[at + 1]
    )
    if words[at] == PARTY and (at + 1 == end or goes_on):
        return (at,)
    # With no comma after an opening phrase: "During the Term Buyer and its agents".
    found = re.search(r"(?<!\bby )(?<!\bof )(?<!\bto )@ (?:and|or) (?:its|their) \w+$", words.join(start, end))
    return (words.mention_at(start, found),) if found and words[start] in ("during", "upon", "after") else ()


def _antecedent(words: Words, at: int, earlier: list[Predicate]) -> tuple[int, ...]:
    """What a pronoun stands for: the last party that was a subject, or else the first that is no object."""
    if subjects := [predicate for predicate in earlier if predicate.parties]:
        return ([predicate for predicate in subjects if predicate.main] or subjects)[-1].parties
    named = (first for first in range(min(at, 5 if words[at] == "it" else _REACH)) if words[first] == PARTY)
    return tuple(first for first in named if words[first - 1] not in _PREPOSITIONS)[:1]


def _is_main(words: Words, start: int, verb: Verb, earlier: list[Predicate], following: Verb | None) -> bool:
    before, word = words.join(start - 8, start), words[start - 1]
    if _SUBORDINATE.search(before) or word in ("after", "before", "since"):
        return False
    if word == "that":
        if words[start - 2] in ("and", ",", ITEM, ":", ";") and not _STATES_THAT.search(before):
            first = re.search(r"(?:\S+ ){0,4}that\b", words.join(0, min(start, _REACH)))  # "agrees that ..., and that"
            before = first[0] if first else ""
        return bool(_STATES_THAT.search(before)) and not (verb.mood is None and re.search("warrant|represent", before))
    if word in _RELATIVES:
        return words.join(start - 3, start) in ("in which case", "in which event")
    has_main = any(predicate.main for predicate in earlier)
    if word == ITEM or words[start - 2] == ITEM or word == ":":
        lead = words.join(start - 400, start + 1)
        return not _CONDITIONS_FOLLOW.search(lead.rpartition(" provided ")[2]) or words[verb.at] == "may"
    if word in _JOINS and earlier and not earlier[-1].main and words[start - 2] not in (",", ";"):
        inner = earlier[-1]  # "if Buyer is late and Seller shall object"
        return has_main and (inner.verb.mood is None or inner.subject in _RELATIVES or words[verb.at] == "shall")
    if word in _STOPS | _JOINS or word in ("then", "case", "event", "however", "provided", "otherwise", "therefore"):
        return True
    if earlier and earlier[-1].verb.mood is None and earlier[-1].verb.at == start - 1:
        return earlier[-1].main  # "Buyer agrees it will"
    # A noun comes straight before: "any data Buyer may send", or "During the Term Buyer shall".
    if has_main:
        return False
    later = following and words[following.at] in MODALS and words[following.at - 1] not in _TAKE_A_VERB
    relative = later and not earlier and not _STOPS & set(words.words[verb.at : following.at if following else 0])
    return not relative or bool(_OPENING_PHRASE.match(words.join(0, 3)))
