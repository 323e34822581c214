"""Turns messages into tokens: with the model's chat template if it has one, else as plain text."""

from collections.abc import Sequence
from functools import cached_property, partial

from promptclf.models.base import Message
from promptclf.models.transformer.pretrained import Pretrained
from promptclf.models.turns import render_turns


class ChatFormat:
    def __init__(self, pretrained: Pretrained) -> None:
        self._tokeniser, self._as_text = pretrained.tokeniser, pretrained.as_text
        self._causal, self._templated = pretrained.kind == "causal", bool(pretrained.tokeniser.chat_template)
        self.stop = "\nUser:" if self._causal and not self._templated else None
        """Where a model that continues a transcript has finished its own turn."""

    def prompt(self, messages: Sequence[Message]) -> list[int]:
        """The tokens up to where the reply starts."""
        messages = [Message(message.role, self._as_text(message.content)) for message in messages]
        if self._templated:
            return self._encode(self._render(messages))
        return self._encode(_transcript(messages) if self._causal else _flatten(messages), framed=True)

    def opening(self, text: str) -> list[int]:
        """The tokens of a reply that begins with `text`."""
        if not self._causal:
            return self._encode(self._as_text(text))
        # After a line break, because some tokenisers put a space before the first word.
        return self._encode("\n" + " " * self._spaces_replies + self._as_text(text))[len(self._encode("\n")) :]

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokeniser.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False))

    @cached_property
    def _spaces_replies(self) -> bool:
        """Whether the format, or a SentencePiece tokeniser, puts a space before the model's own turns."""
        turns = [Message("user", "?"), Message("assistant", "Zebra"), Message("user", "?")]
        answered, asked = (self._tokeniser.decode(self.prompt(messages)) for messages in (turns, turns[:1]))
        return " Zebra" in answered and not asked.endswith(" ")

    def _encode(self, text: str, framed: bool = False) -> list[int]:
        return list(self._tokeniser.encode(text, add_special_tokens=framed, verbose=False))

    def _render(self, messages: Sequence[Message]) -> str:
        settings = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False, "thinking": False}
        text = render_turns(partial(self._tokeniser.apply_chat_template, **settings), messages)
        return f"{text}\n</think>\n\n" if text.rstrip().endswith("<think>") else text


def _transcript(messages: Sequence[Message]) -> str:
    return "\n\n".join([*(f"{message.role.title()}: {message.content}" for message in messages), "Assistant:"])


def _flatten(messages: Sequence[Message]) -> str:
    """One instruction. T5 cannot see line breaks, so a word sets the examples' answers apart."""
    parts = ["Answer: " * (message.role == "assistant") + message.content for message in messages]
    return "\n\n".join(parts + ["Answer:"] * any(message.role == "assistant" for message in messages))
