"""What a classifier says about one row."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from promptclf.errors import PromptclfError
from promptclf.models.base import Status, Usage
from promptclf.task import Fields, listed

Source = Literal["token scores", "token scores and similarity", "votes", "trained model", "trained and language models"]


@dataclass(frozen=True)
class Prediction:
    status: Status = "ok"
    labels: list[str] | None = None
    """Empty if none applies, and None if the row failed or was left to a person."""
    probabilities: dict[str, float] | None = None
    """None if the row failed, or if the model gave no scores."""
    raw_probabilities: dict[str, float] | None = None
    """The language model's own, before any correction."""
    source: Source | None = None
    """Where the probabilities came from."""
    reasoning: str | None = None
    stated_confidence: float | None = None
    """What the model wrote, from 0 to 1. It is not a probability."""
    note: str | None = None
    """What was left out to fit a limit: examples, or the end of the reasoning."""
    error: str | None = None
    usage: Usage = field(default_factory=Usage)
    asked_llm: bool | None = None
    """Whether a cascade sent the row to its language model."""


def for_each_row(rows: Sequence[Fields], answers: dict[Fields, Prediction]) -> list[Prediction]:
    """From an answer for each distinct row. A repeat costs nothing."""
    unused = dict(answers)
    return [unused.pop(row) if row in unused else replace(answers[row], usage=Usage()) for row in rows]


class FailedRowsError(PromptclfError):
    """Some rows have no answer. `predictions` holds every row's outcome."""

    def __init__(self, predictions: Sequence[Prediction]) -> None:
        super().__init__(predictions)
        self.predictions = list(predictions)
        self.rows = [row for row, prediction in enumerate(predictions) if prediction.status != "ok"]

    def __str__(self) -> str:
        first = self.predictions[self.rows[0]]
        return (
            f"{len(self.rows)} of {len(self.predictions)} rows failed (counting from 0): {listed(self.rows, 20)}. "
            f"Row {self.rows[0]} is {first.status}: {first.error} classify() returns every row with its status."
        )
