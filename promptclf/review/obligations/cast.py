"""Who a contract's parties are, and every way in which its sentences name them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from promptclf.documents import Contract
from promptclf.errors import SettingError

EACH = "Each party"
"""The party of a finding that holds for every side, or for whichever side has a role such as Receiving Party."""

MAX_PARTIES = 50  # of the names that act in a contract, the busiest
_MAX_TERMS = 300  # that hold a party's name
_OPENING = 10_000  # characters
_SYNONYMS = ({"landlord", "lessor"}, {"tenant", "lessee"}, {"sublandlord", "sublessor"}, {"subtenant", "sublessee"})
_TRADES = (
    "(?:sub)?(?:landlord|tenant|lessor|lessee|contractor)|licensor|licensee|buyer|purchaser|seller|supplier|vendor|"
    "(?:service )?provider|customer|client|company|consultant|distributor|reseller|manufacturer|lender|borrower|"
    "guarantor|employer|employee|executive|franchisor|franchisee|sponsor|owner|operator|carrier|shipper|agent|you|we"
)
_SECRET_ROLES = "(?:receiving|disclosing) party|recipient|discloser"
_ROLES = (
    r"(?:(?:non-? ?)?(?:[a-z]{3,}(?:ing|ied|ted|ved|ded)|other|recipient) )?(?<!third[ -])part(?:y|ies)(?![ -]to\b)"
    r"|(?-i:Recipient|Discloser|Indemnitee|Indemnitor|Offer(?:ee|or)|Transfer(?:ee|or)|Payee|Payor|Payer)"
)
_PROMISES = "agrees?|acknowledges?|represents|warrants|undertakes|covenants|grants|reserves"
_ACTS = (
    "pay|provide|use|notify|deliver|make|keep|maintain|comply|indemnify|defend|ensure|give|terminate|assign|sell|"
    "purchase|supply|perform|obtain|submit|reimburse|disclose|return|send|furnish|hold|take|cooperate|inform|repair|"
    "sublet|invoice|permit|enter|inspect|protect|buy|ship|have the right|have no|be (?:solely )?(?:responsible|liable)"
)
_ACTING = re.compile(
    rf"(?i) (?:(?:hereby|further|also) )?(?:({_PROMISES})|(?:shall|will|may|must)(?: not)?(?: \w+ly)? "
    rf"(?:({_ACTS})|(?!mean|be\b|have\b|include)\w+))\b"
)
_ACTOR = re.compile(rf"(?<![\w'’-])(?:(?:[a-z]?[A-Z][\w&.'’-]*+ ){{0,3}}[a-z]?[A-Z][\w&.'’-]*+(?: \d)?|{_TRADES})$")
_FILLER = re.compile(r"(?i)^(?:.*\b(?:the|each|either|neither|no|any|all|an?|such|if|and|or|nor|that|then|\w{5,}\.) )")
_NO_PARTY = re.compile(
    r"(?i)\b(?:part(?:y|ies)|agreement|amendment|contract|section|it|he|she|they|which|who|each|neither|both|nothing|"
    r"this|there|board|committee|arbitrators?|court|affiliates|users|persons?|personnel|representatives?|products?|"
    r"services?|software|orders?|notices?|reports?|plan|indemnit\w+|pay(?:ee|or|er)|recipient|discloser|letter|directors|group|and|or)$|^(?:inc|ltd)\.?$|['’]$"
)
_EITHER_NAME = re.compile(
    r"""["“]([\w &.'’-]{2,40}?),?["”],?(?= ?(?:or |and/or |/ ?)?(?:the )?["“]([\w &.'’-]{2,40})["”,])"""
)
_MUTUAL = re.compile(r"(?i)\bmutual (?:non|confid|nda)|\b(?:each|either|one|a) party\b[^.]{0,80}\b(?:disclos|receiv)")
_FORM = re.compile(
    r"(?: (?:inc|incorporated|corp|corporation|co|company|ltd|limited|ll[cp]|lp|plc|gmbh|ag|sa|[nb]v))+$"
)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    party: str
    role: str | None = None
    """Such as "Receiving Party", where the party is `EACH`."""


class Cast:
    """The opening names the parties. The sentences show what they are called, and who else makes promises."""

    def __init__(self, contract: Contract) -> None:
        sentences = [clause.plain for clause in contract.clauses if clause.kind == "sentence"]
        terms = dict.fromkeys(definition.term for definition in contract.definitions)
        self.names = _parties(contract, sentences, {term.lower() for term in terms})
        """Each party's other names, by its short name, in the opening's order."""
        self._party_of = {name.lower(): party for party, names in self.names.items() for name in (*names, party)}
        for group in _SYNONYMS:
            if len(named := {self._party_of[name] for name in group & self._party_of.keys()}) == 1:
                self._party_of |= dict.fromkeys(group, named.pop())
        # A term such as "Operating Company" is matched only to hide the party's name in it.
        inside = re.compile(rf"(?i)\b(?:{_any_of(self._party_of)}|party|parties)\b")
        longer = [t for t in terms if inside.search(t) and not re.fullmatch(f"(?i){_ROLES}", t)][:_MAX_TERMS]
        self._pattern = re.compile(
            rf"(?i)(?<![\w-])(?:(?P<name>{_any_of({*self._party_of, *map(str.lower, longer)})})|{_ROLES})(?![\w-])"
        )

    def mentions(self, text: str) -> Iterator[Mention]:
        for found in self._pattern.finditer(text):
            words = found[0].lower()
            if not found["name"]:
                yield Mention(*found.span(), EACH, None if words in ("party", "parties") else found[0])
            elif words in self._party_of:
                common = found[0].islower() and words not in ("you", "we") and found[0] not in self.names
                if not common or text.endswith(("the ", "The "), 0, found.start()):
                    yield Mention(*found.span(), self._party_of[words])

    def find(self, name: str) -> str:
        """The short name of the one party that has this name, or else whose name has these words."""
        wanted, known = _plain(name), [(_plain(known), party) for known, party in self._party_of.items()]
        matches = (
            {party for party in self.names if party.lower() == name.strip().lower()}
            or {party for known, party in known if known == wanted}
            or {party for known, party in known if _FORM.sub("", known) == _FORM.sub("", wanted)}
            or {party for known, party in known if wanted and f" {wanted} " in f" {known} "}
        )
        if len(matches) == 1:
            return matches.pop()
        if not self.names:
            raise SettingError(f"No parties were found in the contract, so {name!r} cannot be put first.")
        problem = "fits more than one party" if matches else "is not a party to the contract"
        longest = {party: max(names, key=len, default="") for party, names in self.names.items()}
        listed = (f"{party} ({full})" if len(full) > len(party) else party for party, full in longest.items())
        raise SettingError(f"{name!r} {problem}. The parties are: {'; '.join(listed)}.")


def find_party(contract: Contract, name: str) -> str:
    """The findings' spelling of a party, given its short or legal name. Raises SettingError if none or two fit."""
    return Cast(contract).find(name)


def _parties(contract: Contract, sentences: list[str], terms: set[str]) -> dict[str, list[str]]:
    groups = [[name for name in (party.alias, party.name) if name] for party in contract.parties]
    uses, promises, spelling = _actors(sentences, {name.lower() for group in groups for name in group}, terms)
    opening = " ".join(contract.text[:_OPENING].split())
    alike = [*_SYNONYMS, *({one.lower(), other.lower()} for one, other in _EITHER_NAME.findall(opening))]
    busiest = [actor for actor, _ in uses.most_common(2)]
    for actor, count in uses.most_common(MAX_PARTIES):
        if any(actor == name.lower() for group in groups for name in group):
            continue
        if len(owners := [group for group in groups if _same(actor, group, alike)]) == 1:
            owners[0].append(spelling[actor])
            continue
        active = sum(any(uses[name.lower()] for name in group) for group in groups)
        likely = promises[actor] or re.fullmatch(_TRADES, actor) or count > 1
        if (active < 2 and likely) or (count > 2 and (promises[actor] > 1 or actor in busiest)):
            groups.append([spelling[actor]])

    def used(name: str) -> int:
        return uses[name.lower()]

    silent = [g for party, g in zip(contract.parties, groups, strict=False) if not (party.alias or any(map(used, g)))]
    if sum(any(map(used, group)) for group in groups) < 2 and not _MUTUAL.search(opening):
        for role in _one_way_roles(sentences, groups)[: max(0, 2 - len(groups) + len(silent))]:
            if len(groups) == 2 and len(silent) == 1:
                silent.pop().insert(0, role)
            else:
                groups.append([role])
    if len(groups) - len(silent) > 1:  # such a name is no party, or one that goes by another name
        groups = [group for group in groups if group not in silent]
    parties: dict[str, list[str]] = {}
    for group in groups:
        short = max(group, key=lambda name: min(used(name), 0.5) if name.lower() in ("you", "we") else used(name))
        short = group[0] if any({short.lower(), group[0].lower()} == pair for pair in _SYNONYMS) else short
        short = spelling.get(short.lower(), short)
        parties.setdefault(short.title() if re.fullmatch(_TRADES, short.lower()) else short, []).extend(group)
    return parties


def _one_way_roles(sentences: list[str], groups: list[list[str]]) -> list[str]:
    """Where only one side discloses, a role such as Recipient is that party's name."""
    roles = Counter(role.title() for text in sentences for role in re.findall(rf"(?i)\b(?:{_SECRET_ROLES})\b", text))
    taken = {name.title() for group in groups for name in group}
    return [role for role, count in roles.most_common() if count > 2 and role not in taken]


def _actors(
    sentences: list[str], named: set[str], terms: set[str]
) -> tuple[Counter[str], Counter[str], dict[str, str]]:
    """By lower-case name: how often it does what only a person can, how often it promises, and its usual spelling."""
    found, short_names = [], named & terms
    for text in sentences:
        for verb in _ACTING.finditer(text):
            words = _ACTOR.search(text, max(0, verb.start() - 60), verb.start())
            name = _FILLER.sub("", words[0]) if words else ""
            if name and (verb[1] or verb[2] or name.lower() in short_names or re.fullmatch(_TRADES, name.lower())):
                found.append((name, bool(verb[1])))
    raw, known = Counter(name.lower() for name, _ in found), named | terms
    uses, promises, spellings = Counter[str](), Counter[str](), Counter[str]()
    for name, promise in found:
        # A heading may run into the name, as in "DELIVERY Acme will".
        endings = [name.split(" ", cut)[-1] for cut in range(name.count(" ") + 1)]
        name = max(endings, key=lambda ending: (ending.lower() in known and len(ending), raw[ending.lower()]))
        if not _NO_PARTY.search(name) or name.lower() in named:
            uses[name.lower()] += 1
            promises[name.lower()] += promise
            spellings[name] += 1
    return uses, promises, {name.lower(): name for name, _ in reversed(spellings.most_common())}


def _same(actor: str, names: list[str], alike: list[set[str]]) -> bool:
    """Whether a name in use is a synonym, the plural or the initials of one of these, or the start of a legal name."""
    for name in names:
        initials = "".join(word[0] for word in _plain(name).split())
        if (
            any({actor, name.lower()} <= group for group in alike)
            or actor.removesuffix("s") == name.lower().removesuffix("s")
            or (len(actor) > 1 and actor in (initials, initials[:-1]))
            or (f"{_plain(name)} ".startswith(f"{_plain(actor)} ") and (len(names) == 1 or name == names[1]))
        ):
            return True
    return False


def _plain(name: str) -> str:
    return " ".join(re.findall(r"\w+", name.casefold().replace(".", ""))).removeprefix("the ")


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
