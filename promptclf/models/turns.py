"""Gives messages to a model's chat template."""

from collections.abc import Callable, Sequence

from jinja2 import TemplateError

from promptclf.errors import ModelError
from promptclf.models.base import Message

Turns = list[dict[str, str]]


def render_turns(template: Callable[[Turns], str], messages: Sequence[Message]) -> str:
    """Where the template has no system role, that text opens the first turn."""
    try:
        return template([{"role": message.role, "content": message.content} for message in messages])
    except (TemplateError, ValueError) as error:
        if len(messages) < 2 or messages[0].role != "system":
            raise ModelError(f"The model's chat template refuses the prompt: {error}") from error
    opening = Message("user", f"{messages[0].content}\n\n{messages[1].content}")
    return render_turns(template, [opening, *messages[2:]])
