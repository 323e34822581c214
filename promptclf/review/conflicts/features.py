"""What the scorer sees of a pair. Where the two norms stand in the contract is no part of it."""

import math
import re

from promptclf.review.conflicts.norms import Norm
from promptclf.review.conflicts.pairs import Pair
from promptclf.review.conflicts.words import overlap

_KIN = 0.7  # of a pair's similarity, from which a third norm is of its family

_EXCEPTS = re.compile(r"(?i)\b(?:except|unless|without|other than|save|until|to the extent|provided that)\b")
_OVERRIDES = re.compile(
    r"(?i)\b(?:notwithstanding|however|nevertheless|despite|regardless|required by (?:applicable )?law)\b"
)
_ADDS = re.compile(r"(?i)\b(?:also|addition(?:al|ally)?|further|thereafter|otherwise|remaining|other(?! part))\b")
_POINTS_BACK = re.compile(r"(?i)\b(?:such|said|foregoing|these|this (?!agreement|contract)|section|article|clause)")


def features(pair: Pair) -> dict[str, float]:
    found = _wording(pair) | _standing(pair) | _acts(pair) | _difference(pair) | _scope(pair) | _qualifiers(pair)
    return {name: float(value) for name, value in found.items()}


def _wording(pair: Pair) -> dict[str, float]:
    short, long = pair.short, pair.long
    shared = short.vocabulary.weight(short.words & long.words)
    return {
        "similarity": pair.similarity,
        "short covered": shared / short.weight,
        "short rest": math.log1p(max(0, short.weight - shared)),
    }


def _standing(pair: Pair) -> dict[str, float]:
    """A conflict is a lone pair, whereas provisions made from one template come in families."""
    short, long = pair.nearest
    others = [*short, 0.0]
    if pair.similarity in others:
        others.remove(pair.similarity)
    return {
        "short has a closer": short[0] - pair.similarity,
        "long has a closer": long[0] - pair.similarity,
        "stands out": pair.similarity - others[0],
        "family": math.log(sum(value > _KIN * pair.similarity for value in (*short, *long)) - 1),
    }


def _acts(pair: Pair) -> dict[str, float]:
    x, y = pair.acts
    return {
        "act fit": pair.fit,
        "same verb": x.verb == y.verb and bool(pair.forces),
        "same subject": overlap(x.subject, y.subject),
        "stated": (x.stated or y.stated) and bool(pair.forces),
    }


def _difference(pair: Pair) -> dict[str, float]:
    near, unit, roles = 0.0, "", {found.role for both in pair.details[:1] for found in both}
    if pair.details:
        ours, theirs = pair.details[0]
        near, unit = (pair.long.has(ours.near) + pair.short.has(theirs.near)) / 2, ours.unit
    return {
        "opposed": pair.opposed,
        "weaker": bool(pair.forces) and not pair.opposed,
        "detail": bool(pair.details),
        "detail in place": near,
        "same role": len(roles) == 1 and None not in roles,
        "other role": len(roles) > 1,
        "several details": min(len(set(side)) for side in zip(*pair.details, strict=True)) > 1 if pair.details else 0,
        "law": unit == "law",
        "forum": unit == "forum",
        "quality": unit.startswith("is "),
    }


def _scope(pair: Pair) -> dict[str, float]:
    """Signs that they are parallel provisions, each for its own party, product or period."""
    short, long = pair.short, pair.long
    parties = short.vocabulary.parties
    ours, theirs = (act.subject & parties for act in pair.acts)
    swaps = {(short.slots[at], long.slots[at]) for at in short.slots.keys() & long.slots.keys()}
    detail = {stem for both in pair.details[:1] for found in both for stem in str(found.value).split()}
    own = short.words - long.words - detail, long.words - short.words - detail
    swapped = any(a != b and {a, b} <= parties for a, b in swaps)
    others = len(short.parties) == len(long.parties) and set(short.parties) != set(long.parties)
    return {
        "same actor": bool(ours & theirs),
        "mirror": (swapped or others) and not detail & parties,
        "short party": not set(short.parties) <= set(long.parties),
        "other names": min(2, len(short.names & own[0]), len(long.names & own[1])),
        "short names": min(2, len(short.names & own[0])),
        "other labels": bool(short.labels - long.labels and long.labels - short.labels),
    }


def _qualifiers(pair: Pair) -> dict[str, float]:
    """Signs that the drafter meant one to be an exception or an addition to the other."""
    short, long = pair.short, pair.long
    denying, other = (short, long) if pair.acts[0].force in ("must not", "need not") else (long, short)
    return {
        "denial has an exception": pair.opposed and _only(_EXCEPTS, denying, other),
        "one condition": bool(short.condition) != bool(long.condition),
        "other conditions": 1 - overlap(short.condition, long.condition) if short.condition and long.condition else 0,
        "overrides": _only(_OVERRIDES, short, long) or _only(_OVERRIDES, long, short),
        "adds": _only(_ADDS, short, long),
        "points back": _only(_POINTS_BACK, short, long),
    }


def _only(sign: re.Pattern[str], one: Norm, other: Norm) -> bool:
    return bool(sign.search(one.text)) and not sign.search(other.text)
