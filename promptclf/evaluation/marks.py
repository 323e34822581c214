"""Places in a row's first input: those that the data's authors marked, and those that a system scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

Place = tuple[int, int]  # a start and an end


class Mark(NamedTuple):
    """A passage that shows a label."""

    start: int
    end: int
    label: str


class Conflict(NamedTuple):
    """Two norms that contradict each other, each with every place where its words stand."""

    first: tuple[Place, ...]
    second: tuple[Place, ...]
    label: str


class ScoredSpan(NamedTuple):
    start: int
    end: int
    label: str
    score: float
    flagged: bool = True
    """False for a runner-up, which a review would not show. It counts only for metrics of a ranking."""
    second: Place | None = None
    """The other side of a pair."""


@dataclass(frozen=True)
class Marked:
    """One row's marks beside one system's spans."""

    text: str
    marks: Sequence[Mark] = ()
    conflicts: Sequence[Conflict] = ()
    candidates: Sequence[Place] = ()
    spans: Sequence[ScoredSpan] | None = ()
    """None if the row failed."""


def meet(one: Place, other: Place) -> bool:
    """They share at least half of the shorter, so two ways of cutting sentences still agree."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return shared > 0 and 2 * shared >= min(one[1] - one[0], other[1] - other[0])


def finds(span: ScoredSpan, conflict: Conflict) -> bool:
    """Its two sides meet the two norms, in either order and whatever kind it names."""
    if span.second is None:
        return False
    return any(
        any(meet(one, place) for place in conflict.first) and any(meet(other, place) for place in conflict.second)
        for one, other in ((span[:2], span.second), (span.second, span[:2]))
    )
