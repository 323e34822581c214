"""A classification task: a question, its labels and its input fields."""

import difflib
import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from promptclf.errors import PromptError, SettingError
from promptclf.prompt_files import Place, find, read_yaml

MAX_LABELS = 999  # with "None", the most that a hosted model's schema takes
MAX_INPUTS = 100
NONE = "None"
_NULL = (None, "", "~", "null")  # a file's values are all read as text


def _unless_null(value: object, info: ValidationInfo) -> object:
    return None if value in _NULL and value not in info.data.get("labels", ()) else value


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
OptionalName = Annotated[Name | None, BeforeValidator(_unless_null)]
Fields = tuple[str, ...]
"""A row's value for each of a task's inputs."""


class Example(BaseModel):
    """A labelled row. With `reasoning` it is a worked example."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    inputs: dict[str, Name]
    labels: list[Name]
    reasoning: OptionalName = None


class TaskMistakeError(PromptError):
    """Says which part of a task is wrong, so that a file's line can be named."""

    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(place, problem)
        self.place, self.problem = place, problem

    def __str__(self) -> str:
        return ": ".join(filter(None, [".".join(map(str, self.place)), self.problem]))


class Task(BaseModel):
    """`labels` is a list of names, or a mapping from each name to its description."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Name = "task"
    question: Name
    labels: list[Name] = Field(default=["No", "Yes"], min_length=1, max_length=MAX_LABELS)
    descriptions: dict[Name, str] = {}
    multi_label: bool = False
    inputs: list[Name] = Field(default=["text"], min_length=1, max_length=MAX_INPUTS)
    default: OptionalName = None
    """The label that holds when no other does. "No", "None" and "Other" need not be named."""
    shares: dict[Name, Annotated[float, Field(gt=0, lt=1)]] = {}
    """The share of rows expected to have a label."""
    references: dict[Name, Annotated[list[Name], Field(min_length=1)]] = {}
    """For an input, values to measure label bias on, in place of the stock clauses."""
    examples: list[Example] = []

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            first = error.errors()[0]
            known = f"is not a field. The fields are {', '.join(type(self).model_fields)}"
            problem = known if first["type"] == "extra_forbidden" and len(first["loc"]) == 1 else first["msg"]
            if first["type"] == "too_long":
                problem = f"there are {len(first['input']):,}, which is over the limit of {first['ctx']['max_length']}"
            elif first["loc"][:1] == ("labels",) and isinstance(first["input"], dict):
                problem = "write a label with a description as `Name: description`, with no dash before it"
            raise TaskMistakeError(first["loc"], f"{problem}.") from None
        self._check()

    @model_validator(mode="before")
    @classmethod
    def _split_descriptions(cls, fields: dict[str, Any]) -> dict[str, Any]:
        labels, more = fields.get("labels"), fields.get("descriptions", {})
        if not isinstance(labels, Mapping):
            return fields
        described = {name: text for name, text in labels.items() if text not in _NULL}
        return fields | {
            "labels": list(labels),
            "descriptions": {**described, **more} if isinstance(more, Mapping) else more,
        }

    @classmethod
    def load(cls, task: str | os.PathLike[str] | Task) -> Task:
        """A built-in task by its name, or a YAML file by its path."""
        if isinstance(task, Task):
            return task
        path = find("task", task)
        fields, line_of = read_yaml(path)
        try:
            return cls(**{"name": path.stem} | fields)
        except TaskMistakeError as error:
            raise PromptError(f"{path}, line {line_of(error.place)}: {error}") from None

    @property
    def yes_no(self) -> bool:
        return not self.multi_label and sorted(map(fold, self.labels)) == ["no", "yes"]

    @property
    def options(self) -> list[str]:
        """What a model chooses between."""
        return [*self.labels, NONE] if self.multi_label else self.labels

    @property
    def fallback(self) -> str | None:
        """The option that holds when no other does, if there is one."""
        if self.multi_label:
            return NONE
        if self.default:
            return self.label(self.default)
        return next((label for label in self.labels if fold(label) in ("no", "none", "other")), None)

    @property
    def claims(self) -> list[str]:
        """What each option says of a text. Empty for the fallback."""
        claims, fallback, yes_no = [], self.fallback, self.yes_no
        for option in self.options:
            description = self.descriptions.get(option)
            if option == fallback:
                claims.append("")
            elif yes_no:
                claims.append(description or self.question)
            else:
                claims.append(f"{option}: {description}" if description else option)
        return claims

    def label(self, name: str) -> str:
        """The task's own spelling of a label."""
        if name in self.labels:
            return name
        known = {fold(label): label for label in self.labels}
        if fold(name) in known:
            return known[fold(name)]
        close = [known[match] for match in difflib.get_close_matches(fold(name), known, n=1)]
        hint = f"Did you mean {close[0]!r}?" if close else f"Its labels are {listed(self.labels)}."
        raise SettingError(f"{name[:60]!r} is not a label of the task {self.name}. {hint}")

    def _check(self) -> None:
        for field, names in (("labels", self.options), ("inputs", self.inputs)):
            if (position := _repeated(names)) is not None:
                if position == len(self.labels) and field == "labels":
                    raise TaskMistakeError((field,), f"a multi-label task offers {NONE!r} by itself: leave it out.")
                raise TaskMistakeError((field, position), f"{names[position]!r} is there twice.")
        if len(self.options) < 2:
            raise TaskMistakeError(("labels",), "a task needs two labels, unless it is multi_label.")
        for field, keys, known in (
            ("descriptions", self.descriptions, self.labels),
            ("shares", self.shares, self.labels),
            ("references", self.references, self.inputs),
        ):
            if unknown := [key for key in keys if key not in known]:
                raise TaskMistakeError((field, unknown[0]), f"is not one of {listed(known)}.")
        if self.default and (self.multi_label or fold(self.default) not in map(fold, self.labels)):
            raise TaskMistakeError(("default",), "must be one of the labels of a single-label task.")
        if not self.multi_label and sum(self.shares.values()) > 1.001:
            raise TaskMistakeError(("shares",), "add up to more than 1.")
        for position, example in enumerate(self.examples):
            self._check_example(example, ("examples", position))

    def _check_example(self, example: Example, place: Place) -> None:
        if set(example.inputs) != set(self.inputs):
            raise TaskMistakeError((*place, "inputs"), f"must give {listed(self.inputs)}.")
        if not self.multi_label and len(example.labels) != 1:
            raise TaskMistakeError((*place, "labels"), "must hold one label.")
        try:
            for label in example.labels:
                self.label(label)
        except SettingError as error:
            raise TaskMistakeError((*place, "labels"), str(error)) from None


def fold(text: str) -> str:
    """Without differences of letter case, spacing, Unicode form or a final full stop."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def listed(items: Iterable[object], most: int = 10) -> str:
    names = [str(item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _repeated(names: Sequence[str]) -> int | None:
    first: dict[str, int] = {}
    return next((i for i, name in enumerate(names) if first.setdefault(fold(name), i) != i), None)
