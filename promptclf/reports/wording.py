"""Says a finding's fields in a lawyer's words."""

import re

from promptclf.review import CheckRun, Finding
from promptclf.review.results import Stage

MODALITIES = {
    "Obligation": "must",
    "Prohibition": "must not",
    "Permission": "may",
    "Entitlement": "is entitled",
    "No obligation": "need not",
    "No entitlement": "is not entitled",
}
_SHORT = 400  # characters
_LABELS = {
    "risks": {
        "Rofr/Rofo/Rofn": "Right of first refusal, offer or negotiation",
        "Affiliate License-Licensor": "License from affiliates",
        "Affiliate License-Licensee": "License to affiliates",
        "Unlimited/All-You-Can-Eat-License": "Unlimited license",
        "Revenue/Profit Sharing": "Revenue or profit sharing",
    },
    "conflicts": {
        "Modality": "Opposite requirements",
        "Structure": "Opposite in effect",
        "Object": "Inconsistent details",
        "Conditional": "Conflict under a condition",
    },
    "checklist": {"Entailment": "Confirmed", "Contradiction": "Contradicted"},
    "ambiguity": {"ambiguous": "Ambiguous", "answered": "Answered"},
    "term": {"Fixed": "Fixed term", "Auto-renewing": "Renews automatically"},
    "obligations": MODALITIES,
}
_STAGES: dict[Stage, tuple[str, str]] = {  # who reads at a stage, and what that makes a finding
    "rules": ("the rules", "Found by a rule"),
    "scorer": ("the fast scorer", "Found by the fast scorer"),
    "attributes": ("the question writer", "Examined for questions"),
    "retrieval": ("the search for answers", "Examined for questions, with a search of the text for answers"),
    "verdict": ("the language model", "Judged by the language model"),
}
_SOURCES = {
    "trained model": "a trained model",
    "token scores": "the language model's own odds",
    "token scores and similarity": "the language model's odds and similarity of meaning",
    "votes": "the language model's repeated answers",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def plain_label(check: str, label: str) -> str:
    if words := _LABELS.get(check, {}).get(label):
        return words
    if label.casefold() == "yes":  # to a user's own question, for which the check's name stands
        return check[:1].upper() + check[1:].replace("_", " ")
    return re.sub(r"(?i)\bip\b", "IP", label.capitalize()) if check == "risks" else label


def headline(finding: Finding) -> str:
    """Such as "Cap on liability" or "Supplier must not"."""
    if finding.label is None:
        return "Not reviewed"
    if finding.ambiguous and finding.stage == "scorer":
        return "Possibly ambiguous"
    label = plain_label(finding.check, finding.label)
    return f"{finding.party or 'A party'} {label}" if finding.check == "obligations" else label


def reason(finding: Finding) -> str | None:
    """None if it would only repeat a short passage, as an obligation's gist may."""
    text = " ".join(finding.text.split())
    repeats = finding.reason and finding.reason.rstrip(" .…") in text and len(text) < _SHORT
    return None if repeats else finding.reason


def deadline_name(finding: Finding) -> str:
    return "Notice period" if finding.check == "term" else "Deadline"


def how_reached(finding: Finding) -> str:
    parts = [_STAGES[finding.stage][1]]
    if finding.score_source == "verdict":
        parts += ["a yes-or-no verdict, with no probability"] * (finding.stage != "rules")
    elif finding.score is not None:
        score = "over 99%" if finding.score >= 0.995 else f"{finding.score:.0%}"
        tier = f" ({finding.tier})" if finding.tier else ""
        source = f", from {_SOURCES[finding.score_source]}" if finding.score_source else ""
        parts.append(f"score {score}{tier}{source}")
    return "; ".join(parts) + "."


def how_much_read(run: CheckRun) -> str:
    """Such as "Passages read: 120 by the fast scorer, 25 by the language model." """
    shares = [f"{run.read[stage]:,} by {reader}" for stage, (reader, _) in _STAGES.items() if run.read.get(stage)]
    return f"Passages read: {', '.join(shares) or 'none'}."
