"""Renders a Jinja file as chat messages."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from jinja2 import FunctionLoader, Template, TemplateNotFound, TemplateSyntaxError
from jinja2.loaders import split_template_path

from promptclf.errors import PromptError
from promptclf.models import Message
from promptclf.prompt_files import PROMPTS, read_source
from promptclf.prompting.sandbox import Sandbox, check_output, one_rendering


@dataclass
class Conversation:
    messages: list[Message] = field(default_factory=list)
    pause: int | None = None
    """The number of messages after which the model reasons, if it does."""


class Templates:
    """The .j2 files in prompts/, and those in a user's folder or file, each read and compiled once."""

    def __init__(self, own: Path | None = None) -> None:
        self._own, self._read = own, dict[str, tuple[str, str, None]]()
        self.environment = Sandbox(FunctionLoader(self.source))

    def source(self, name: str) -> tuple[str, str, None]:
        if name in self._read:
            return self._read[name]
        folders = [self._own.parent, PROMPTS] if self._own else [PROMPTS]
        for path in (folder.joinpath(*split_template_path(name)) for folder in folders):
            if path.is_file() and (path.suffix == ".j2" or path == self._own):
                return self._read.setdefault(name, (read_source(path), str(path), None))
        raise TemplateNotFound(name, f"there is no template {name!r}")

    def render(self, name: str, /, **values: object) -> Conversation:
        """Each `{% call user() %}` block is one message, and so for `system` and `assistant`.

        A template with no such block is one message from the user. Roles come from the template's structure, never
        from its output, so no value can start a message.
        """
        conversation, size = Conversation(), 0

        def counted(text: str) -> str:
            nonlocal size
            check_output(size := size + len(text))
            return text

        def add(role: Literal["system", "user", "assistant"], caller: Callable[[], str]) -> str:
            conversation.messages.append(Message(role, counted(caller()).strip()))
            return ""

        def reason() -> str:
            if conversation.pause is not None or not conversation.messages:
                raise ValueError("reason() stands once, after a message")
            conversation.pause = len(conversation.messages)
            return ""

        roles = {"system": partial(add, "system"), "user": partial(add, "user"), "assistant": partial(add, "assistant")}
        with self.mistakes_named(name), one_rendering():
            template = self.environment.get_template(name)
            loose = "".join(map(counted, template.generate(values | roles | {"reason": reason}))).strip()
        if loose and conversation.messages:
            raise PromptError(f"{_place_of(loose, template)}: text outside a message block would be lost.")
        return conversation if conversation.messages else Conversation([Message("user", loose)])

    @contextmanager
    def mistakes_named(self, name: str) -> Iterator[None]:
        """Turn whatever a template raises into an error with its file and line."""
        try:
            yield
        except PromptError:
            raise
        except TemplateSyntaxError as error:
            raise PromptError(f"{error.filename or name}, line {error.lineno}: {error.message}") from None
        except Exception as error:
            files = {file for _, file, _ in self._read.values()}
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else name
            raise PromptError(f"{place}: {error}") from None


def _place_of(output: str, template: Template) -> str:
    lines = read_source(Path(str(template.filename))).splitlines()
    opening = " ".join(output.partition("\n")[0].split()[:2])
    found = [f", line {number}" for number, line in enumerate(lines, 1) if opening in line]
    return f"{template.filename}{''.join(found[:1])}"


_built_in = Templates()


def render(name: str, **values: object) -> list[Message]:
    """The messages of a file in prompts/."""
    return _built_in.render(f"{name}.j2", **values).messages
