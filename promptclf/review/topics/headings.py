"""What a heading says of the topic. LEDGAR's topics are themselves headings that drafters wrote."""

import re
from functools import cache

import Stemmer

from promptclf.classifiers.supervised.compact import bare
from promptclf.task import Task

GENERAL = "General"
"""Also the topic of a provision that fits no other."""

_LINKS = {"a", "and", "in", "of", "the", "to", "with"}
_CONTAINERS = (GENERAL, "Agreements", "Miscellaneous")  # "Supply Agreement" says nothing of what is under it


def named(heading: str) -> str | None:
    """The topic that a heading is, in the singular or the plural."""
    topic = _names().get(_name(heading))
    return None if topic in (GENERAL, "Agreements") or not stems(heading) else topic


def hinted(heading: str) -> list[str]:
    """The topics whose words are all in a heading, as those of Confidentiality are in "Confidential Information"."""
    given = stems(heading)
    if given & stems("disclosure nondisclosure"):  # LEDGAR's Disclosures are an issuer's, and seldom what is meant
        given |= stems("confidentiality")
    return [topic for topic, needed in topic_stems().items() if needed <= given]


def stems(heading: str) -> frozenset[str]:
    """Without "Terms", as in "Payment Terms", which is not the agreement's term."""
    words = [word for word in bare(heading).split() if word not in _LINKS and word != "terms"]
    return frozenset(Stemmer.Stemmer("english", 0).stemWords(words))


@cache
def topic_stems() -> dict[str, frozenset[str]]:
    return {topic: stems(name) for name, topic in _names().items() if topic not in _CONTAINERS}


@cache
def _names() -> dict[str, str]:
    return {_name(topic): topic for topic in Task.load("ledgar").labels}


def _name(heading: str) -> str:
    words = [word for word in bare(heading).split() if word not in _LINKS]
    return " ".join(re.sub(r"(?<=x)es$|(?<!s)s$", "", re.sub(r"ies$", "y", word)) for word in words)
