"""Names the kind of a conflict, and says what differs."""

import re

from promptclf.review.conflicts.acts import Force
from promptclf.review.conflicts.pairs import Pair

WORDED_ALIKE = 0.45  # the share of their two-word phrases that both norms have

_IF = re.compile(r"(?i)\b(?:if|in the event|in case|when|whenever|where|unless|until|provided that|so long as)\b")
_DOES: dict[Force, str] = {"must": "requires", "may": "allows", "must not": "rules out", "need not": "does not require"}


def kind_of(pair: Pair) -> str:
    """One of the labels of the task `norm_conflict`."""
    if _about_details(pair):
        return "Object"
    sides = (pair.short, pair.long), (pair.long, pair.short)
    if any(_IF.search(one.text) and other.has(one.condition) < 0.5 for one, other in sides):
        return "Conditional"
    phrases = pair.short.phrases, pair.long.phrases
    return "Modality" if len(phrases[0] & phrases[1]) >= WORDED_ALIKE * len(phrases[0] | phrases[1]) else "Structure"


def reason_for(pair: Pair) -> str:
    """As seen from the norm that comes first in the contract."""
    step = 1 if pair.short.clause.start < pair.long.clause.start else -1
    if _about_details(pair):
        ours, theirs = pair.details[0][::step]
        return f'Two provisions on the same matter differ: "{ours.text}" against "{theirs.text}".'
    here, there = pair.acts[::step]
    when = " when a condition is met" * (kind_of(pair) == "Conditional")
    clash = f"This {_DOES[here.force]} what another provision {_DOES[there.force]}{when}"
    return f'{clash}: "{here.modal}" against "{there.modal}".'


def _about_details(pair: Pair) -> bool:
    return bool(pair.details) and not pair.opposed
