"""What a benchmark saves: enough to score it again with no model and no data set."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    SerializerFunctionWrapHandler,
    ValidationError,
    field_serializer,
    field_validator,
    model_validator,
)

from promptclf.evaluation.datasets import DataError, Row
from promptclf.evaluation.datasets.reading import read_bytes
from promptclf.evaluation.marks import Conflict, Mark, Marked, Place, ScoredSpan
from promptclf.evaluation.metrics import with_metrics
from promptclf.evaluation.outcomes import Outcomes
from promptclf.evaluation.protocol import Protocol
from promptclf.files import write_private
from promptclf.models import Status, Usage
from promptclf.prediction import Source
from promptclf.task import Task

FILE = "results.json"
LONG = 500  # characters, from which a text that several rows share is saved once

Kind = Literal["prompted", "trained", "ambiguity", "check", "search", "trivial"]


class GoldRow(BaseModel):
    fields: list[str]
    labels: list[str]
    contract: str
    stratum: int = 0
    marks: tuple[Mark, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    candidates: tuple[Place, ...] = ()

    @classmethod
    def of(cls, row: Row, contract: str, stratum: int) -> GoldRow:
        return cls.model_validate(vars(row) | {"contract": contract, "stratum": stratum})

    def beside(self, answer: Answer) -> Marked:
        spans = answer.spans or () if answer.status == "ok" else None
        return Marked(self.fields[0], self.marks, self.conflicts, self.candidates, spans)


class Answer(BaseModel):
    status: Status = "ok"
    labels: list[str] | None = None
    """Empty if none applies, and None if the row failed."""
    probabilities: list[float] | None = None
    """In the order of the task's labels."""
    source: Source | None = None
    reasoning: str | None = None
    note: str | None = None
    error: str | None = None
    spans: list[ScoredSpan] | None = None
    """None if the system points at no places."""
    usage: Usage = Usage()


class Fit(BaseModel):
    """What a fold took before its first answer: training, or measuring label bias."""

    labels: int
    usage: Usage = Usage()
    history: list[dict[str, float | None]] = []


class Run(BaseModel):
    """One system with one value for each of its repeated settings, at one training size."""

    format_version: Literal[1]
    system: str
    kind: Kind
    variant: str = ""
    curve_size: int | None = None
    """None unless the run is a point of a learning curve."""
    seed: int
    settings: Any = None
    fingerprint: str = ""
    model: str | None = None
    versions: dict[str, str] = {}
    fits: dict[int, Fit] = {}
    """By fold."""
    answers: dict[int, Answer] = {}
    """By position in the results' rows."""

    @property
    def labels(self) -> int:
        """How many labelled rows it was given, in the average fold."""
        return round(sum(fit.labels for fit in self.fits.values()) / max(len(self.fits), 1))


class Saved(BaseModel):
    """A results.json."""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """From a results.json, or the folder that holds one."""
        path = Path(path, FILE) if Path(path).is_dir() else Path(path)
        try:
            return cls.model_validate_json(read_bytes(path))
        except OSError as error:
            raise DataError(f"{path} cannot be read: {error.strerror}.") from None
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"] == ("format_version",):
                raise DataError(f"{path} has format {json.dumps(first['input'])}: upgrade promptclf.") from None
            place = ".".join(map(str, first["loc"]))
            raise DataError(f"{path} holds no benchmark's results: {place} {first['msg']}.") from None

    def save(self, path: Path) -> None:
        write_private(path, self.model_dump_json(exclude_defaults=True).encode())


class Results(Saved):
    format_version: Literal[1]
    name: str
    dataset: str
    task: Task
    protocol: Protocol
    seed: int
    folds: int
    sampling: str
    notes: list[str] = []
    warnings: list[str] = []
    unfinished: dict[str, str] = {}
    """The systems that stopped, each with the reason."""
    pending: list[str] = []
    """The config's systems that have not been run, or not since their settings changed."""
    training_labels: dict[str, int] = {}
    """How many of the first fold's training rows have each label."""
    rows: list[GoldRow]
    runs: list[Run]

    @field_serializer("rows", mode="wrap")
    def _share_texts(self, rows: list[GoldRow], serialise: SerializerFunctionWrapHandler) -> list[dict[str, Any]]:
        """A row with `like` takes its first input and its candidates from the row at that position."""
        saved, firsts = list(serialise(rows)), dict[object, int]()
        for position, row in enumerate(rows):
            first = firsts.setdefault((row.fields[0], row.candidates), position)
            if first < position and len(row.fields[0]) >= LONG:
                saved[position] |= {"like": first, "fields": row.fields[1:]}
                saved[position].pop("candidates", None)
        return saved

    @field_validator("rows", mode="before")
    @classmethod
    def _restore_texts(cls, rows: Any) -> Any:
        try:
            for row in rows:
                if isinstance(row, dict) and "like" in row:
                    like = rows[row["like"]]
                    row |= {"fields": [like["fields"][0], *row["fields"]], "candidates": like.get("candidates", ())}
        except LookupError, TypeError:
            raise ValueError("are damaged") from None
        return rows

    @model_validator(mode="after")
    def _check(self) -> Self:
        with_metrics(self.protocol, self.protocol.metrics, self.task)
        if not all(run.answers and 0 <= min(run.answers) <= max(run.answers) < len(self.rows) for run in self.runs):
            raise ValueError("a run does not fit the rows")
        return self

    def with_metrics(self, names: Sequence[str]) -> Self:
        return self.model_copy(update={"protocol": with_metrics(self.protocol, names, self.task)})

    def weights(self, positions: Sequence[int]) -> list[float]:
        """How many rows of its stratum each of these stands for."""
        strata = [self.rows[position].stratum for position in positions]
        everywhere, here = Counter(row.stratum for row in self.rows), Counter(strata)
        return [everywhere[stratum] / here[stratum] for stratum in strata]

    def outcomes(self, run: Run, positions: Sequence[int]) -> Outcomes:
        rows, answers = [self.rows[position] for position in positions], [run.answers[p] for p in positions]
        answered = [answer for answer in answers if answer.status == "ok"]
        scored = answered and all(answer.probabilities for answer in answered)
        placed = any(answer.spans is not None for answer in answers)
        over = self.protocol.average_over
        return Outcomes.of(
            self.task,
            self.protocol,
            [row.labels for row in rows],
            [answer.labels if answer.status == "ok" else None for answer in answers],
            [answer.probabilities or [0.0] * len(self.task.labels) for answer in answers] if scored else None,
            weights=self.weights(positions),
            contracts=[row.contract for row in rows],
            parts=None if over is None else [row.fields[over] for row in rows],
            marked=list(map(GoldRow.beside, rows, answers, strict=True)) if placed else None,
        )
