"""Renders a Jinja file in prompts/ as chat messages."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from promptclf.models import Message

_PACKAGE = Path(__file__).parents[1]

# prompts/ lies inside an installed package, and beside the package in a checkout.
_environment = ImmutableSandboxedEnvironment(
    loader=FileSystemLoader([_PACKAGE / "prompts", _PACKAGE.parent / "prompts"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(name: str, **values: object) -> list[Message]:
    """Each `{% call user() %}` block is one message, and so for `system` and `assistant`.

    Roles come from the template's structure, never from its output, so no value can start a message.
    """
    messages: list[Message] = []

    def add(role: Literal["system", "user", "assistant"], caller: Callable[[], str]) -> str:
        messages.append(Message(role, caller().strip()))
        return ""

    roles = {"system": partial(add, "system"), "user": partial(add, "user"), "assistant": partial(add, "assistant")}
    _environment.get_template(f"{name}.j2").render(**roles, **values)
    return messages
