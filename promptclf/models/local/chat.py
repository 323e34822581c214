"""Turns messages into tokens with the model's own chat template."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from promptclf.errors import ModelError
from promptclf.models.base import Message, defuse
from promptclf.models.local.llama import Weights
from promptclf.models.turns import render_turns

THINK, END_THINK = "<think>", "</think>"


class ChatFormat:
    def __init__(self, weights: Weights) -> None:
        if not weights.chat_template:
            raise ModelError("This GGUF file has no chat template: name an instruction-tuned model.")
        self._weights = weights
        bos, eos = (weights.text([token]) if token >= 0 else "" for token in (weights.bos, weights.eos))
        try:
            self._formatter = Jinja2ChatFormatter(weights.chat_template, eos_token=eos, bos_token=bos)
        except TemplateError as error:
            raise ModelError(f"The model's chat template is not valid: {error}") from error
        self._controls = re.compile("|".join(map(re.escape, [THINK, END_THINK, *weights.control_texts])))

    def prompt(self, messages: Sequence[Message], thinking: bool = False) -> list[int]:
        """The tokens up to where the reply starts or, with `thinking`, where the thoughts do."""
        text = self._render(messages, thinking)
        if thinking and not text.rstrip().endswith(THINK):
            text += f"{THINK}\n"
        elif not thinking and text.rstrip().endswith(THINK):  # the template has no switch
            text += f"\n{END_THINK}\n\n"
        elif text.endswith("<|start|>assistant"):  # the harmony format: skip its analysis channel
            text += "<|channel|>final<|message|>"
        tokens = self._weights.tokenise(text)
        if self._weights.adds_bos and tokens[:1] != [self._weights.bos]:
            tokens.insert(0, self._weights.bos)
        return tokens

    def opening(self, text: str) -> list[int]:
        """The tokens of a reply that begins with `text`."""
        return self.words(" " * self._spaces_replies + text)

    @cached_property
    def _spaces_replies(self) -> bool:
        """Whether the template, or a SentencePiece tokeniser, puts a space before the model's own turns."""
        turns = [Message("user", "?"), Message("assistant", "Zebra"), Message("user", "?")]
        spaced = " Zebra" in self._weights.text(self.prompt(turns))
        return spaced and not self._weights.text(self.prompt(turns[:1])).endswith(" ")

    def words(self, text: str) -> list[int]:
        """Tokens that spell `text` in a reply, without the space that some tokenisers put first."""
        return self._weights.grammar_vocabulary.tokenize_str(self._as_text(text))

    def _as_text(self, text: str) -> str:
        return self._controls.sub(lambda match: defuse(match[0]), text)

    def _render(self, messages: Sequence[Message], thinking: bool) -> str:
        def template(turns: Any) -> str:
            return self._formatter(messages=turns, enable_thinking=thinking, thinking=thinking).prompt

        return render_turns(template, [Message(message.role, self._as_text(message.content)) for message in messages])
