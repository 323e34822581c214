"""Rules for a clause that is on a point but says its opposite, and for a point whose subject never comes up.

Hardly any NDA in the heads' training data does so on these points, so the heads would take such a clause for support.
"""

import re
from collections.abc import Sequence

_NEGATION = re.compile(r"(?i)\b(?:not|no|nor|neither|never|nothing|none|cannot|refrain|prohibit\w*|only|solely)\b")
_HEDGE = re.compile(r"(?i)\b(?:construed|nothing in|but|except|save|other than)\b")
_FREE = r"\b(?:may|(?:is|are|be) (?:free|entitled|permitted|allowed) to|the right to)\b[^.;]{0,40}?"
_LATER = r"[^.;]{0,999}\b"  # in the same sentence
_NO_DUTY = r"\b(?:need not|not (?:be )?(?:required|obliged|obligated) to|not have to|no (?:obligation|duty) to) "

# By words of the point's statement. A permission counts only in a sentence with no negation.
_PERMISSIONS = {
    "reverse engineer": rf"{_FREE}\breverse.engineer",
    "solicit": rf"{_FREE}\bsolicit",
    "keep secret": r"\b(?:either|each) party may (?:\w+ )?(?:disclose|announce|publici[sz]e) the (?:existence|fact)",
    "no licence": r"\bgrants\b[^.;]{0,100}\b(?:perpetual|irrevocable|worldwide)\b[^.;]{0,80}\blicen[cs]e",
    "agreed purpose": rf"{_FREE}\buse\b[^.;]{{0,60}}\bfor any (?:\w+ )?purposes?\b(?! (?:\w+ )?(?:in|under|by|of)\b)",
}
_DENIALS = {
    "must tell": rf"{_NO_DUTY}(?:notify|inform|tell|give (?:\w+ ){{0,4}}notice)\b(?!{_LATER}(?:if|where|audit|exam))",
    "must return": rf"{_NO_DUTY}(?:return|destroy)(?: or \w+)? (?:\w+ )?confidential information(?:\.| (?:up)?on)",
    "continue after": r"\b(?:(?:no|none of the) (?:obligations?|provisions?|terms?)\b[^.;,]{0,60}|not )survives?\b",
    "orally": r"\b(?:oral|verbal)\w*\b[^.;,]{0,60}\bnot (?:be )?(?:considered |deemed )?(?:confidential|protected)"
    rf"(?!{_LATER}(?:unless|until|if)\b)",
    "on its own": rf"\b(?:shall|will|may|must) not (?:independently )?develop\b(?!{_LATER}(?:using|use|based|from)\b)",
}

_PEOPLE = "representative|personnel|staff|persons|people|individuals|need.to.know|permitted|authori[sz]ed"
_SUBJECTS = {
    "its employees": rf"employees|\b(?:any|an|each) employee|officer|director|{_PEOPLE}",
    "advis": rf"advis[eo]r|consultant|agent|contractor|counsel|attorney|affiliate|{_PEOPLE}",
}


def is_unraised(statement: str, texts: Sequence[str]) -> bool:
    """Nearly every NDA allows sharing with some people, so the heads assume it of one that names none."""
    rules = [re.compile(rule, re.I) for words, rule in _SUBJECTS.items() if words in statement]
    return any(not any(map(rule.search, texts)) for rule in rules)


def reverses(statement: str, sentence: str) -> bool:
    """`statement` is a point in the built-in checklist's words."""
    if _HEDGE.search(sentence := " ".join(sentence.split())):
        return False
    rules = _DENIALS if _NEGATION.search(sentence) else _PERMISSIONS
    return any(words in statement and re.search(rule, sentence, re.I) for words, rule in rules.items())
