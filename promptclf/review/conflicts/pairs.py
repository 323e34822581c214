"""Finds the pairs of norms that are about the same thing and differ, and what they differ on."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from promptclf.review.conflicts.acts import Act
from promptclf.review.conflicts.details import Detail
from promptclf.review.conflicts.norms import Norm
from promptclf.review.conflicts.words import content, overlap, spelling

LEAST_SHARED = 0.33  # of the shorter norm's weight
LEAST_FIT = 0.3
_MOST_PARTS = 12  # acts or details that are compared in one norm
_MOST_NEAREST = 12  # retrieval finds more, so a pair looks the same when every pair is compared

_WEAKER = {"must", "may"}
_ONE_PARTY = content("own pay bear")
_MONEY = frozenset(content("invoice fee amount sum price"))
_OWN = re.compile(r"(?i)\b(?:its|their|his|her|such|this|these|other)\b")
_UNLESS = re.compile(r"(?i)\b(?:except|unless|without|other than|save)\b[^;.]{0,80}?(?:consent|approv|writ|authori)")
_WITH_LEAVE = re.compile(
    r"(?i)\b(?:(?:with|upon|subject to) (?:[\w'’]+ ){0,6}(?:consent|approval)"
    r"|only (?:\w+ )?(?:by|in) (?:\w+ ){0,3}writ)"
)


@dataclass(frozen=True)
class Pair:
    """Their acts differ in force, or they have `details` that differ, or both."""

    short: Norm
    long: Norm
    similarity: float
    nearest: tuple[list[float], list[float]]
    """Each norm's similarity with those most like it, the highest first. The other of the pair may be among them."""
    acts: tuple[Act, Act]
    fit: float
    forces: frozenset[str]
    """Those of the acts, if they differ."""
    details: list[tuple[Detail, Detail]]
    """Those that stand in the most alike places come first."""

    @property
    def opposed(self) -> bool:
        """One forbids what the other allows or requires, or waives what it requires."""
        return bool(self.forces) and self.forces != _WEAKER


def differing_pairs(candidates: Iterable[tuple[Norm, Norm]]) -> list[Pair]:
    alike = {}
    nearest: dict[Norm, list[float]] = defaultdict(list)
    for a, b in candidates:
        if similarity := _similarity(a, b):
            alike[(a, b) if a.weight <= b.weight else (b, a)] = similarity
            nearest[a].append(similarity)
            nearest[b].append(similarity)
    nearest = {norm: sorted(values, reverse=True)[:_MOST_NEAREST] for norm, values in nearest.items()}
    pairs = (_compared(a, b, value, (nearest[a], nearest[b])) for (a, b), value in alike.items())
    return [pair for pair in pairs if pair]


def _compared(a: Norm, b: Norm, similarity: float, nearest: tuple[list[float], list[float]]) -> Pair | None:
    if a.text.endswith(":") and b.text.endswith(":"):  # what they apply to is in their lists
        return None
    (x, y), fit, forces = _clash(a, b)
    details = _differing(a, b)
    if _for_two_parties(a, x, y):
        details, forces = [] if details or forces else _rival_claims(a, b, x, y), frozenset()
    elif details and x.verb != y.verb:  # "shall not exceed $5" and "is limited to $9" do not differ in force
        forces = frozenset()
    if not (details or forces) or a.defers_to(b) or b.defers_to(a) or _other_matter(a, b, details):
        return None
    if "must not" in forces and _allows_with_leave(*((a, b) if y.force == "must not" else (b, a))):
        return None
    return Pair(a, b, similarity, nearest, (x, y), fit, forces, details)


def _similarity(a: Norm, b: Norm) -> float:
    """0 if they are not worth comparing."""
    if len(common := a.words & b.words) < 2:
        return 0.0
    if (shared := a.vocabulary.weight(common)) < LEAST_SHARED * min(a.weight, b.weight):
        return 0.0
    return 0.0 if _one_sentence(a, b) or _one_sentence(b, a) else shared / math.sqrt(a.weight * b.weight)


def _one_sentence(item: Norm, other: Norm) -> bool:
    """Whether `item` completes a list's lead-in, and `other` is that lead-in or another of its items."""
    leads = item.clause.lead_in
    return other.clause in leads or (item.completes_lead_in and leads[0] in other.clause.lead_in)


def _clash(a: Norm, b: Norm) -> tuple[tuple[Act, Act], float, frozenset[str]]:
    """The acts that fit best of those that differ in force, unless either has a better match that agrees with it."""
    fits = {(x, y): _fit(a, x, y) for x, y in product(a.acts[:_MOST_PARTS], b.acts[:_MOST_PARTS])}
    agreed: dict[Act, float] = defaultdict(lambda: LEAST_FIT)
    clashing = []
    for (x, y), fit in sorted(fits.items(), key=lambda item: (-item[1], item[0][0].force != item[0][1].force)):
        if x.force == y.force or ("need not" in (x.force, y.force) and "must" not in (x.force, y.force)):
            agreed[x], agreed[y] = max(agreed[x], fit), max(agreed[y], fit)
        elif {x.force, y.force} == _WEAKER and overlap(x.subject, y.subject) < LEAST_FIT:
            continue  # "either party may terminate" and "the licence will terminate"
        elif fit > max(agreed[x], agreed[y]):
            clashing.append((x, y))
    acts = max(clashing or fits, key=fits.__getitem__)
    return acts, fits[acts], frozenset(act.force for act in acts if clashing)


def _other_matter(a: Norm, b: Norm, details: list[tuple[Detail, Detail]]) -> bool:
    """Whether they run alike up to the detail but for what they name, as with a set-up fee and a licence fee."""
    if not details or details[0][0].unit == "party":
        return False
    ours, theirs = (content(norm.text.partition(d.text)[0]) for norm, d in zip((a, b), details[0], strict=True))
    own = [stem for stem in ours if stem not in b.words], [stem for stem in theirs if stem not in a.words]
    if not all(0 < len(stems) <= 2 and not _MONEY.issuperset(stems) for stems in own):
        return False
    rest = [stem for stem in ours if stem in b.words]
    same_place = ours.index(own[0][0]) == theirs.index(own[1][0])
    return len(rest) > 1 and same_place and rest == [stem for stem in theirs if stem in a.words]


def _allows_with_leave(allowing: Norm, forbidding: Norm) -> bool:
    """One allows with consent what the other forbids without it."""
    return bool(_WITH_LEAVE.search(allowing.text) and _UNLESS.search(forbidding.text))


def _for_two_parties(norm: Norm, x: Act, y: Act) -> bool:
    ours, theirs = x.subject & norm.vocabulary.parties, y.subject & norm.vocabulary.parties
    return bool(ours and theirs and not ours & theirs) and x.passive == y.passive


def _rival_claims(a: Norm, b: Norm, x: Act, y: Act) -> list[tuple[Detail, Detail]]:
    """The parties, if each is to own or pay for the very same thing."""
    if x.verb != y.verb or x.verb not in _ONE_PARTY or x.force != "must" or _OWN.search(f"{a.text} {b.text}"):
        return []
    if len(a.parties) != 1 or len(b.parties) != 1 or a.words ^ b.words != {*a.parties, *b.parties}:
        return []
    ours, theirs = (
        Detail("party", n.parties[0], spelling(n.parties[0], n.text), a.words & b.words, None) for n in (a, b)
    )
    return [(ours, theirs)]


def _fit(norm: Norm, x: Act, y: Act) -> float:
    """How far two acts are the same one, from 0 to 1."""
    weight = norm.vocabulary.weight
    words = weight(x.words & y.words) / max(math.sqrt(weight(x.words) * weight(y.words)), 0.1)
    return 0.7 * words + 0.1 * ((x.verb == y.verb) + (x.verb in y.words) + (y.verb in x.words))


def _differing(a: Norm, b: Norm) -> list[tuple[Detail, Detail]]:
    ours, theirs = a.details[:_MOST_PARTS], b.details[:_MOST_PARTS]
    own = [[d for d in one if not any(map(d.agrees, other))] for one, other in ((ours, theirs), (theirs, ours))]
    rivals = [(d, e) for d, e in product(*own) if d.unit == e.unit]
    return sorted(rivals, key=lambda pair: -overlap(pair[0].near, pair[1].near) - (pair[0].role == pair[1].role))
