"""What a loader returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from promptclf.classifiers.targets import Labels
from promptclf.evaluation.marks import Conflict, Mark, Place
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Fields, Task

Split = Literal["train", "validation", "test"]
SPLITS: tuple[Split, ...] = ("train", "validation", "test")


@dataclass(frozen=True)
class Row:
    fields: Fields
    labels: Labels
    contract: str | None = None
    split: Split = "train"
    reasoning: str = ""
    marks: tuple[Mark, ...] = ()
    """In a long text, each passage that shows a label."""
    conflicts: tuple[Conflict, ...] = ()
    candidates: tuple[Place, ...] = ()
    """The passages that the marks were chosen from, where the data set lists them."""


@dataclass(frozen=True)
class Dataset:
    """With no test rows, a benchmark cross-validates."""

    name: str
    task: Task
    rows: list[Row] = field(repr=False)
    protocol: Protocol
    notes: list[str] = field(default_factory=list)
    """What a reader of the figures must know: rows dropped, labels derived, splits that are not the authors'."""
    contract_text: Callable[[str], str] | None = field(default=None, repr=False)
    """Gives a contract's whole text by its name."""
    worded: bool = True
    """False if the task was made from the labels that occur, and so has no question of its own."""

    def split(self, name: Split) -> list[Row]:
        return [row for row in self.rows if row.split == name]
