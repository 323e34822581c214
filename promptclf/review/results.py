"""What a review finds. `Review` is the model behind review.json."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from promptclf.documents import Clause
from promptclf.models import Status
from promptclf.prediction import Source

Stage = Literal["rules", "scorer", "attributes", "retrieval", "verdict"]
Tier = Literal["high", "medium", "low"]


class _Result(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, json_schema_serialization_defaults_required=True)


class Span(_Result):
    """A stretch of the contract or of an attachment: `text` is that document's `text[start:end]`."""

    start: int
    end: int
    text: str
    section: str | None = None
    page: int | None = None
    document: str | None = None
    """The `name` of the attachment that it is in. Null for the contract itself."""


class Attachment(_Result):
    """Another document whose text may answer questions. It gets no findings."""

    name: str
    text: str
    markdown: bool = False
    """The text holds Markdown's markup, which the reports hide."""


class Question(_Result):
    """A question to put to the other side."""

    text: str
    kind: Literal["vague", "missing", "reference"]
    reason: str
    """Why the sentence raises it."""
    phrase: Span | None = None
    """The unclear words. Null for a missing detail."""
    answered: bool = False
    """The contract answers it, so it is set aside."""
    evidence: list[Span] = Field(default_factory=list)
    """The passages that answer it."""
    also_raised_by: list[Span] = Field(default_factory=list)
    """Other sentences whose like question was merged into this one."""


class Finding(_Result):
    """A passage, and what one check found about it."""

    check: str
    text: str
    start: int | None
    """Null for a checklist's statement with no evidence, and for a string given to `assess` that is not in the text."""
    end: int | None
    section: str | None = None
    page: int | None = None
    """The page on which it starts. Null if the file has no fixed pages."""
    status: Status = "ok"
    error: str | None = None
    label: str | None = None
    """One of the check's labels. Null if a stage failed."""
    reason: str | None = None
    """Why it matters, or what is wrong."""
    concern: bool = False
    """It needs a reviewer's attention. Other findings only describe the contract."""
    party: str | None = None
    """Whom it binds or entitles."""
    kind: str | None = None
    """The kind of obligation."""
    statement: str | None = None
    """The checklist's statement that it is about."""
    deadline: Span | None = None
    """The words that set a time limit or a notice period."""
    related: list[Span] = Field(default_factory=list)
    """The other side of a conflict, or further evidence."""
    ambiguous: bool | None = None
    """Null for other checks, and if a stage failed."""
    score: float | None = None
    score_source: Source | Literal["verdict"] | None = None
    """A score is a probability unless it is a "verdict", which is 1 or 0. A rule gives such a verdict."""
    tier: Tier | None = None
    stage: Stage
    """The last stage that looked at it. With "rules" and "scorer", no language model did."""
    questions: list[Question] = Field(default_factory=list)
    merged_into: list[int] = Field(default_factory=list)
    """The `start` of each finding that holds a question merged from this one."""
    reasoning: str | None = None
    truncated: bool = False
    """The model reached its token budget, so it may have had more to say."""

    @classmethod
    def at(cls, place: Clause | Span, **fields: Any) -> Self:
        return cls(**{name: getattr(place, name) for name in ("text", "start", "end", "section", "page")} | fields)

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if not question.answered]

    def settle(self, label: Literal["ambiguous", "answered", "clear"]) -> None:
        self.label = label
        self.ambiguous = self.concern = label == "ambiguous"

    def fail(self, status: Status, error: str | None) -> None:
        self.status, self.error, self.label, self.ambiguous, self.concern = status, error, None, None, False


class CheckRun(_Result):
    """What one check did."""

    name: str
    title: str
    method: str
    """How it reaches its findings, for a reader who is no engineer."""
    read: dict[Stage, int]
    """How many passages each stage read."""
    missing: list[str] = Field(default_factory=list)
    """The clause types that it expected and did not find."""
    note: str | None = None
    """What it could not do or did not find."""
    seconds: float


class Review(_Result):
    """A contract's text and its findings, by check, and within a check the weightiest first."""

    format_version: Literal[1] = 1
    name: str
    model: str | None
    """Null if no language model was used."""
    sentences: int
    """How many sentences the contract has."""
    party: str | None = None
    """The user's own side, as the findings spell it."""
    checks: list[CheckRun]
    seconds: float
    findings: list[Finding]
    text: str
    markdown: bool = False
    """The text holds Markdown's markup, which the reports hide."""
    attachments: list[Attachment] = Field(default_factory=list)

    def of(self, check: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.check == check]

    @property
    def examined(self) -> list[Finding]:
        """Still ambiguous after a stage beyond the fast scorer."""
        return [finding for finding in self.findings if finding.ambiguous and finding.stage != "scorer"]

    @property
    def unexamined(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.ambiguous and finding.stage == "scorer"]

    @property
    def answered(self) -> list[Finding]:
        return [finding for finding in self.of("ambiguity") if finding.label == "answered"]

    @property
    def failed(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.status != "ok"]
