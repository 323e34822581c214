"""What each way of judging a statement gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from promptclf.models import Status
from promptclf.review.results import Stage

LABELS = ENTAILMENT, CONTRADICTION, NOT_MENTIONED = "Entailment", "Contradiction", "Not mentioned"


class Evidence(NamedTuple):
    start: int
    end: int
    score: float
    shown: bool
    """False for a runner-up."""


@dataclass(frozen=True)
class Verdict:
    stage: Stage
    label: str | None = None
    probabilities: dict[str, float] | None = None
    """None for a rule, and for a language model's own answer."""
    evidence: list[Evidence] = field(default_factory=list)
    """The best to show comes first."""
    reasoning: str | None = None
    status: Status = "ok"
    error: str | None = None


SILENT = Verdict("rules", NOT_MENTIONED)
"""There was nothing to read."""
