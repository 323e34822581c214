"""What every check is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from promptclf.review.context import ReviewContext
from promptclf.review.results import Finding, Stage


@dataclass(frozen=True)
class Outcome:
    """The fields after `findings` are those of `CheckRun`."""

    findings: list[Finding]
    method: str
    read: dict[Stage, int]
    missing: list[str] = field(default_factory=list)
    note: str | None = None


class Check(ABC):
    """Its constructor checks the settings, and downloads nothing. One instance reviews any number of contracts."""

    name: str
    title: str

    def verify(self, context: ReviewContext) -> None:  # noqa: B027 (most checks need nothing)
        """Raise SettingError if the review lacks something that this check needs. No check has run yet."""

    @abstractmethod
    def run(self, context: ReviewContext) -> Outcome:
        """The weightiest findings come first."""
