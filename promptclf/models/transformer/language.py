"""Generates and decides with a causal or an encoder-decoder language model."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from llguidance import LLTokenizer
from llguidance.hf import from_tokenizer

from promptclf.errors import ModelError
from promptclf.models.base import Decision, Generation, Reply, Request, decided
from promptclf.models.options import OptionTree, Path
from promptclf.models.transformer.chat import ChatFormat
from promptclf.models.transformer.engine import Size
from promptclf.models.transformer.pretrained import Network, Pretrained
from promptclf.models.transformer.rows import CausalRows, EncoderDecoderRows, Logits, Rows
from promptclf.models.transformer.writing import Writer, most_tokens

MAX_LENGTH = 32768
UNSTATED_LENGTH = 2048  # for relative positions, as T5's: they set no limit, but memory grows with its square

Reader = Callable[[Logits], int | None]
"""Takes a sequence's next logits, and gives the token to go on with, or None when it has read enough."""


@dataclass
class _Work:
    """The sequences that go on from one prompt, and how to make the reply once they are read."""

    readers: list[Reader]
    reply: Callable[[], Reply]


class LanguageEngine:
    def __init__(self, pretrained: Pretrained) -> None:
        self.pretrained, self._chat = pretrained, ChatFormat(pretrained)
        self._causal, self._config = pretrained.kind == "causal", pretrained.config.get_text_config()
        self._opening = lru_cache(maxsize=4096)(self._chat.opening)
        self.limit = min(getattr(self._config, "max_position_embeddings", None) or UNSTATED_LENGTH, MAX_LENGTH)

    def measure(self, request: Request) -> Size:
        if isinstance(request, Generation) and request.schema and "{" not in self._chat.text(self._opening("{")):
            raise ModelError(f"{self.pretrained.name} cannot write JSON, as its vocabulary has no braces.")
        prompt, reply = len(self._chat.prompt(request.messages)), self._reply_length(request)
        return Size(prompt, prompt + reply if self._causal else max(prompt, reply + 1))

    def run(self, network: Network, requests: Mapping[int, Request]) -> Iterator[dict[int, Reply]]:
        batches = self.pretrained.device.batches
        prompts = {key: self._chat.prompt(request.messages) for key, request in requests.items()}
        lengths = {key: len(prompts[key]) + self._reply_length(request) for key, request in requests.items()}
        for batch in batches(lengths):
            rows = (CausalRows if self._causal else EncoderDecoderRows)(network, [prompts[key] for key in batch])
            work = [self._work(requests[key]) for key in batch]
            unfinished = _read(rows, [(row, reader) for row, item in enumerate(work) for reader in item.readers])
            # Every sequence takes a copy of its prompt's cache, so they too go in batches.
            for group in batches(dict.fromkeys(unfinished, lengths[batch[-1]])):
                _finish(rows.fork(), group)
            yield {key: item.reply() for key, item in zip(batch, work, strict=True)}

    def _reply_length(self, request: Request) -> int:
        if isinstance(request, Generation):
            return most_tokens(request)
        return max(len(self._opening(option)) for option in request.options)

    def _work(self, request: Request) -> _Work:
        if isinstance(request, Decision):
            return self._score(request)
        writer = Writer(request, self._chat, self._end_tokens, self._vocabulary if request.schema else None)
        return _Work([writer.read], writer.reply)

    def _score(self, request: Decision) -> _Work:
        options = [tuple(self._opening(option)) for option in request.options]
        if len(set(options)) < len(options) or not all(options):
            error = "The model's vocabulary cannot tell the options apart."
            return _Work([], partial(Reply, status="error", error=error))
        tree = OptionTree(options)
        return _Work(
            [_Branch(tree, path).read for path in tree.branches],
            lambda: decided(dict(zip(request.options, tree.probabilities(), strict=True))),
        )

    @cached_property
    def _end_tokens(self) -> list[int]:
        stated = self.pretrained.network.generation_config.eos_token_id
        ends = {self.pretrained.tokeniser.eos_token_id, *(stated if isinstance(stated, list) else [stated])}
        return sorted(ends - {None})

    @cached_property
    def _vocabulary(self) -> LLTokenizer:
        size = max(self._config.vocab_size, len(self.pretrained.tokeniser))
        try:
            return from_tokenizer(self.pretrained.tokeniser, size, self._end_tokens)
        except ValueError as error:
            raise ModelError(f"{self.pretrained.name} cannot be held to a schema: {error}") from error


class _Branch:
    """Follows one path of an option tree."""

    def __init__(self, tree: OptionTree, path: Path) -> None:
        self._tree, self._path, self._depth = tree, path, 0

    def read(self, logits: Logits) -> int | None:
        node = self._path[: self._depth]
        if node in self._tree.branches[self._path]:
            self._tree.record(node, logits)
        self._depth += 1
        return None if node == self._path else self._path[len(node)]


def _read(rows: Rows, readers: list[tuple[int, Reader]]) -> list[tuple[int, Reader, int]]:
    """Show each reader its row's logits. Returns those that go on, each with its row and its next token."""
    return [(row, reader, token) for row, reader in readers if (token := reader(rows.logits[row])) is not None]


def _finish(rows: Rows, unfinished: list[tuple[int, Reader, int]]) -> None:
    while unfinished:
        sources, readers, tokens = zip(*unfinished, strict=True)
        rows.step(list(sources), list(tokens))
        unfinished = _read(rows, list(enumerate(readers)))
