"""Writes questions from a sentence's own words, by the rules in asking.yaml."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

from promptclf.review.ambiguity.wording import fields

MOST_QUESTIONS = 3

_WHO_PAYS = re.compile(r"(?i)\b(?:costs?|expenses?|charges?|fees?|rates?|reimburs\w+)\b")


@dataclass(frozen=True)
class Rule:
    find: list[re.Pattern[str]]
    unless: re.Pattern[str] | None = None
    only: re.Pattern[str] | None = None
    ask: Sequence[str] = ()
    why: str = ""
    kind: Literal["vague", "missing", "reference"] = "vague"
    spare: bool = False


@dataclass(frozen=True)
class Asked:
    question: str
    phrase: str
    start: int
    """Of the phrase, in the sentence."""
    rule: Rule
    verb: str
    """Of the act that the question retells, if it does."""


def ask_by_rule(sentence: str, lead_in: str = "") -> list[Asked]:
    """The most pressing questions first."""
    asked, taken, whole = dict[str, Asked](), list[range](), f"{lead_in} {sentence}"
    for rule in _rules():
        if (rule.spare and asked) or rule.why in asked or (rule.only and not rule.only.search(whole)):
            continue
        for found in (found for pattern in rule.find for found in pattern.finditer(sentence)):
            start, end = found.span("it" if "it" in found.groupdict() else 0)
            if any(start < span.stop and span.start < end for span in taken):
                continue
            taken.append(range(start, end))
            if rule.why in asked or (rule.unless and rule.unless.search(sentence)):
                continue
            cost = "" if _WHO_PAYS.search(sentence) else ", and at whose cost"
            words = found.groupdict() | fields(sentence, start, end, lead_in) | {"cost": cost}
            if question := _filled(rule, words):
                act = words["do"] if "do" in words and words["do"] in question else ""
                asked[rule.why] = Asked(question, sentence[start:end], start, rule, act.partition(" ")[0])
    return list(asked.values())[:MOST_QUESTIONS]


def _filled(rule: Rule, words: dict[str, str]) -> str | None:
    for wording in rule.ask:
        with suppress(KeyError):
            return wording.format_map(words)
    return None


def sets_task(sentence: str) -> bool:
    """Whether the sentence tells a party to do something, with no figure or pointer that may say how."""
    return bool(_pattern(_written()["task"]).search(sentence) and not _pattern(_written()["no_task"]).search(sentence))


@cache
def _rules() -> list[Rule]:
    return [
        Rule(
            **rule
            | {"find": [_pattern(rf"(?<![\w-]){words}(?![\w-])") for words in rule["find"]]}
            | {name: _pattern(rule[name]) for name in ("unless", "only") if name in rule}
        )
        for rule in _written()["rules"]
    ]


@cache
def _pattern(words: str) -> re.Pattern[str]:
    shorthand = _written()["shorthand"]
    return re.compile(
        re.sub("|".join(shorthand), lambda name: f"(?:{_pattern(shorthand[name[0]]).pattern})", words), re.I
    )


@cache
def _written() -> dict[str, Any]:
    return dict(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()))
