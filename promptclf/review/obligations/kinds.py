"""Says what a duty or a right is about, from its verb, its other words and its heading."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import yaml

OTHER = "Other"
CUES = Path(__file__).with_name("cues.yaml")

_STRENGTHS = {"settle": 2.5, "hint": 1.0}
_NEAR = 40  # characters: a cue counts half as much again at this distance from the verb, and more if it is nearer
_HEADING, _SENTENCE = 1.0, 0.4  # against 1 for a cue far into the clause
_READ = 3000  # characters, so that a text with no full stops takes linear time
_ASIDE = re.compile(
    r"\bat (?:\S+ ){0,4}?(?:cost|expense|charge)(?: and expense)?|\([^()]*\)|"
    r"\b(?:unless|except|provided,? (?:that|however))\b.*"
)


def kind_of(action: str, sentence: str, heading: str) -> str:
    """`action` is the clause from its verb on, and `sentence` is all of it with any lead-in."""
    action, sentence, heading = _ASIDE.sub("", action[:_READ].lower()), sentence[-_READ:].lower(), heading.lower()
    scores = defaultdict[str, float](float)
    for kind, strength, pattern in _cues():
        if found := pattern.search(action):
            scores[kind] += strength * (1 + _NEAR / (_NEAR + found.start()) + (found.start() == 0) / 2)
        elif pattern.search(sentence):
            scores[kind] += strength * _SENTENCE
        if pattern.search(heading):
            scores[kind] += strength * _HEADING
    kind = max(scores, key=lambda kind: scores[kind], default=OTHER)
    return kind if scores[kind] >= 1 else OTHER


@cache
def _cues() -> list[tuple[str, float, re.Pattern[str]]]:
    return [
        (kind, _STRENGTHS[strength], re.compile(rf"(?<!\w)(?:{'|'.join(cues)})"))
        for kind, strengths in yaml.safe_load(CUES.read_text("utf-8")).items()
        for strength, cues in strengths.items()
    ]
