"""Wording that contract drafters are warned against, by the kind of doubt that it leaves."""

import re

# Kind: why such wording is unclear, and its pattern.
_CUES = {
    "effort": (
        "does not say how much must be done",
        r"(?:(?:commercially |all )?reasonable (?:best |commercial |good faith )?|best |diligent |good faith )"
        r"(?:efforts?|endeavou?rs?)|good faith|diligent(?:ly)?|due care|actively|vigorously",
    ),
    "reason": ("gives no test of what is reasonable", r"(?:commercially )?(?:un)?reasonabl[ey]"),
    "time": (
        "sets no deadline",
        r"as soon as (?:is )?(?:reasonably |commercially )?(?:practicable|practical|possible|feasible)"
        r"|in a timely (?:manner|fashion)|without (?:undue |unreasonable )?delay|in due course|prompt(?:ly)?|timely"
        r"|(?<!terminate )(?<!effective )(?<!terminate this Agreement )(?:immediately|forthwith)"
        r"(?! (?:preceding|following|prior|before|available|(?:to )?terminate))"
        r"|expeditious(?:ly)?|(?<!days )(?<!months )(?<!due )(?<!paid )(?<!payable )in advance",
    ),
    "frequency": (
        "does not say how often",
        r"(?<!amended )from time to time|periodic(?:ally)?|regular(?:ly)?(?! business hours)|occasional(?:ly)?"
        r"|frequent(?:ly)?|ongoing|routine(?:ly)?|repeated(?:ly)?",
    ),
    "degree": (
        "sets no threshold",
        r"material(?= (?:breach|adverse|default|change|respect|term|obligation|provision|extent))"
        r"|materially|substantial(?:ly all|ly)?|significant(?:ly)?|undue|unduly"
        r"|excessive(?:ly)?|serious(?:ly)?|major|minor|minimal"
        r"|approximately|primarily|generally(?! accepted accounting)|prominent(?:ly)?",
    ),
    "fitness": (
        "names no standard to judge by",
        r"(?:in)?adequate(?:ly)?|(?:in)?appropriate(?:ly)?|(?:in)?sufficient(?:ly)?|suitabl[ey]"
        r"|(?:un)?satisfactor(?:y|ily)|(?:un)?acceptable|(?:im)?proper(?:ly)?|efficient(?:ly)?|effectively"
        r"|competent(?! jurisdiction)|qualified|professional(?= (?:manner|and))|workmanlike|high(?:est)?[- ]quality"
        r"|first[- ]class(?! mail|,? postage)|offensive|objectionable|detrimental",
    ),
    "need": (
        "does not say who decides what is needed",
        r"(?:as|if|when|where) (?:necessary|needed|required(?! by| under| in)|appropriate|possible|feasible"
        r"|practicable)|necessary|desirable|advisable|relevant|pertinent",
    ),
    "custom": (
        "relies on a practice or comparison that it does not describe",
        r"(?:industry|professional) (?:standards?|practices?)|best practices?|(?:normal|regular) business hours"
        r"|customar(?:y|ily)|normal(?:ly)?|usual(?:ly)?|ordinary course"
        r"|(?<!or not )similar|comparable|prevailing(?! party)"
        r"|competitive",
    ),
    "discretion": (
        "leaves the decision to one side",
        r"(?:sole |absolute )?discretion|(?:deems?|deemed|considers?) (?:necessary|appropriate|fit|advisable)"
        r"|satisfaction of",
    ),
    "deferral": (
        "leaves the point to a later agreement",
        r"to be (?:mutually )?(?:agreed|determined|negotiated|decided)|mutually (?:agreed|agreeable|acceptable)",
    ),
    "open_list": (
        "does not say which ones",
        r"etc\b|and the like|among other things|various|certain(?! that)(?<!that certain)",
    ),
    "help": ("does not say what kind, or how much", r"assist(?:ance)?|cooperat(?:e|ion)|support|training"),
}
KINDS = tuple(_CUES)

_CUE = re.compile(r"\b(?:" + "|".join(f"(?P<{kind}>{cue})" for kind, (_, cue) in _CUES.items()) + r")\b", re.I)
_MODIFIERS = {"reason", "degree", "fitness", "need", "custom", "open_list", "frequency"}
_FUNCTION_WORDS = (
    "a|an|the|and|or|nor|but|of|to|in|on|at|by|for|from|with|within|without|under|upon|as|if|that|which|who|when|"
    "than|is|are|be|shall|will|may|must|can|has|have|its|their|such|any|all|this|after|before|during|prior|here\\w+"
)
_CONTENT_WORD = rf" (?!(?:{_FUNCTION_WORDS})\b)[a-z][\w'’-]*"
_MODIFIED = re.compile(rf"{_CONTENT_WORD}(?:(?! \w+(?:ed|ing|ly)\b){_CONTENT_WORD})?", re.I)
_MID_SENTENCE = re.compile(r'(?<=[a-z,] )|(?<=["“])')
_JOINT = re.compile(r",? (?:and|or|and/or) ", re.I)


def find_cues(text: str) -> list[re.Match[str]]:
    """Each cue in `text`; a match's `lastgroup` is its kind. A capital in mid-sentence marks a defined term."""
    return [cue for cue in _CUE.finditer(text) if not (cue[0].istitle() and _MID_SENTENCE.match(text, cue.start()))]


def cue_phrases(text: str) -> dict[str, str]:
    """The cues with the words that they modify ("necessary and reasonable travel"), and the kind of each."""
    spans: list[tuple[int, int, str]] = []
    for cue in find_cues(text):
        start, end, kind = *cue.span(), str(cue.lastgroup)
        if kind in _MODIFIERS and " " not in cue[0] and (modified := _MODIFIED.match(text, end)):
            end = modified.end()
        if spans and (start < spans[-1][1] or _JOINT.fullmatch(text, spans[-1][1], start)):
            start, earlier_end, kind = spans.pop()
            end = max(end, earlier_end)
        spans.append((start, end, kind))
    return {text[start:end]: kind for start, end, kind in spans}


def cue_reason(phrase: str) -> str | None:
    """Why the phrase is unclear, if it holds a cue."""
    return next((_CUES[str(cue.lastgroup)][0] for cue in find_cues(phrase)), None)
