"""What a reviewer should know of each clause type."""

from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel, ConfigDict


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
    doubt: Doubt | None = None


@cache
def clause_types() -> dict[str, ClauseType]:
    """By label, in a report's order."""
    entries = yaml.safe_load(Path(__file__).with_name("types.yaml").read_text(encoding="utf-8"))
    return {label: ClauseType(**entry) for label, entry in entries.items()}
