"""A prompting method: a Jinja file, and the settings that it declares."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from jinja2 import TemplateError, TemplateNotFound, meta, nodes
from pydantic import BaseModel, Field, ValidationError

from promptclf.errors import PromptError
from promptclf.prompt_files import find, read_source
from promptclf.prompting.templates import Conversation, Templates
from promptclf.task import NONE, Example, Fields, Task

_TASK_FIELDS = ("name", "question", "labels", "descriptions", "multi_label", "yes_no", "inputs")
_INPUT, _EXAMPLE = "row{}input", "example0input"


class Settings(BaseModel):
    """Each is declared at the top of the file, as in `{% set shots = 8 %}`."""

    shots: int = Field(default=0, ge=0)
    samples: int = Field(default=1, ge=1, le=100)
    temperature: float = Field(default=0.0, ge=0)
    reasoning_tokens: int = Field(default=200, ge=1)
    similarity: bool = False


@dataclass(frozen=True)
class Case:
    """What one row's prompt is made from."""

    fields: Fields
    labels: Sequence[str]
    """Those on offer: the task's, or a shortlist."""
    examples: Sequence[Example] = ()
    """The one to keep longest comes first."""


class Method:
    def __init__(self, method: str | os.PathLike[str]) -> None:
        self.path = find("method", method).absolute()
        self.name = self.path.stem
        self._templates = Templates(self.path)
        with self._templates.mistakes_named(self.path.name):
            self.settings = self._declared(self.path.name)

    def __reduce__(self) -> tuple[type[Method], tuple[Path]]:
        return Method, (self.path,)

    @property
    def summary(self) -> str:
        """The file's opening comment."""
        source = read_source(self.path).lstrip()
        return " ".join(source[2 : source.find("#}")].split()) if source.startswith("{#") else ""

    @cached_property
    def sources(self) -> list[tuple[str, str]]:
        """The name and text of its template, and of all that it extends, includes or imports."""
        found, waiting, folder = dict[str, str](), [self.path.name], self.path.parent
        while waiting:
            if (name := waiting.pop()) in found:
                continue
            try:
                found[name] = self._templates.source(name)[0]
                used = list(meta.find_referenced_templates(self._templates.environment.parse(found[name])))
            except TemplateError:  # it may be optional, or in a branch that is never taken
                found[name], used = found.get(name, ""), []
            waiting += filter(None, used)
            if None in used:  # a name that the template works out as it runs
                waiting += (file.relative_to(folder).as_posix() for file in folder.rglob("*.j2"))
        return sorted(found.items())

    def converse(self, task: Task, case: Case, known: Sequence[str] | None = None) -> Conversation:
        """`known` holds the right labels, when the model is to write a worked example."""
        examples = [
            _row(task, [example.inputs[name] for name in task.inputs])
            | {"labels": example.labels, "answer": _answer(example.labels), "reasoning": example.reasoning}
            for example in reversed(case.examples)  # a model leans most on what it read last
        ]
        # Plain data, so that a template can call none of a Task's methods.
        shown = {name: getattr(task, name) for name in _TASK_FIELDS}
        values = _row(task, case.fields) | {"task": shown, "question": task.question, "labels": list(case.labels)}
        answer = None if known is None else _answer(known)
        return self._templates.render(self.path.name, **values, examples=examples, known=answer)

    def shows_examples(self, task: Task) -> bool:
        return _EXAMPLE in _words(self._trial(task, 1))

    def check(self, task: Task, shots: int) -> None:
        """Render a made-up row, so that a mistake shows before any request is sent."""
        conversation = self._trial(task, shots)
        for position, name in enumerate(task.inputs):
            if _INPUT.format(position) not in _words(conversation):
                raise PromptError(f"{self.path} never shows the row's {name}: add {{{{ inputs[{name!r}] }}}}.")
        if shots and not self.shows_examples(task):
            raise PromptError(f"{self.path} sets `shots` but never shows an example: loop over `examples`.")
        if conversation.pause == len(conversation.messages):
            raise PromptError(f"{self.path} ends with reason(): add a message after it that asks for the label.")

    def _trial(self, task: Task, shots: int) -> Conversation:
        fields = tuple(_INPUT.format(position) for position in range(len(task.inputs)))
        example = Example(inputs=dict.fromkeys(task.inputs, _EXAMPLE), labels=task.labels[:1], reasoning="Why.")
        return self.converse(task, Case(fields, task.labels, [example][:shots]))

    def _declared(self, name: str, children: tuple[str, ...] = ()) -> Settings:
        """The file's own settings, over those of the file that it extends."""
        if name in children:
            raise TemplateNotFound(name, f"{name} extends itself. A built-in method is 'methods/NAME.j2'.")
        source, filename, _ = self._templates.source(name)
        body = self._templates.environment.parse(source, name, filename).body
        settings = Settings()
        for node in body:
            if isinstance(node, nodes.Extends) and isinstance(node.template, nodes.Const):
                try:
                    settings = self._declared(node.template.value, (*children, name))
                except TemplateNotFound as error:
                    raise PromptError(f"{filename}, line {node.lineno}: {error}") from None
        for node in body:
            if isinstance(node, nodes.Assign) and (key := getattr(node.target, "name", "")) in Settings.model_fields:
                try:
                    settings = Settings(**settings.model_dump() | {key: node.node.as_const()})  # type: ignore[attr-defined]
                except (ValidationError, nodes.Impossible) as error:
                    problem = error.errors()[0]["msg"] if isinstance(error, ValidationError) else "must be a constant"
                    raise PromptError(f"{filename}, line {node.lineno}: {key}: {problem}.") from None
        return settings


def _words(conversation: Conversation) -> str:
    return " ".join(message.content for message in conversation.messages).lower()


def _row(task: Task, fields: Sequence[str]) -> dict[str, object]:
    return {"text": fields[0], "inputs": dict(zip(task.inputs, fields, strict=True))}


def _answer(labels: Sequence[str]) -> str:
    return ", ".join(labels) or NONE
