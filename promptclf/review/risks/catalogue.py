"""What a reviewer should know of each clause type."""

import re
from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict

PLAIN_WORDS = 40  # a longer passage may deny a risk and also make one

_QUALIFIED = re.compile(
    r"(?i)[;:]|\b(?:unless|except|provided|but|if|until|before|prior|during|within|more|additional|other|"
    r"notice|days?|months?|years?|without(?! cause))\b"
)


class Doubt(BaseModel):
    """How to settle a doubtful passage."""

    statement: str
    """What the cross-encoder tests."""
    level: float
    """Its mean log-odds on doubtful passages, which eval/fit_risks.py prints."""
    question: str
    """What a language model is asked."""


class ClauseType(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    reason: str
    risk: bool = False
    expected: bool | list[str] = False
    """In any contract, or in one that has any of these types."""
    sign: str | None = None
    """Wording beside which an expected type is not called missing. In it and `denial`, " .. " is a few words."""
    denial: str | None = None
    """Wording that rules a risk out, which the scorer takes for the risk itself."""
    doubt: Doubt | None = None

    def has_sign(self, sentence: str) -> bool:
        return _says(self.sign, sentence)

    def is_denied(self, passage: str) -> bool:
        return len(passage.split()) <= PLAIN_WORDS and _says(self.denial, passage) and not _QUALIFIED.search(passage)


@cache
def clause_types() -> dict[str, ClauseType]:
    """By label, in a report's order."""
    entries = yaml.safe_load(Path(__file__).with_name("types.yaml").read_text(encoding="utf-8"))
    return {label: ClauseType(**entry) for label, entry in entries.items()}


def _says(wording: str | None, text: str) -> bool:
    return bool(wording and re.search(rf"(?i)\b(?:{wording.replace(' .. ', '.{1,80}')})", text))
