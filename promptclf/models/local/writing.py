"""Generates a reply token by token, within a grammar where there is one."""

from collections.abc import Callable, Collection

import numpy as np
from llguidance import LLMatcher
from numpy.typing import NDArray

from promptclf.models.local.llama import Logits, Weights
from promptclf.models.local.scheduler import Job

CLOSING_TOKENS = 64  # allowed beyond the budget, to close a JSON reply that reached it
_CLOSERS = '"]},?.'


class Writer(Job):
    """Extends a prompt until an end token, the end of the grammar, or the budget."""

    def __init__(
        self,
        weights: Weights,
        prompt: list[int],
        *,
        budget: int,
        end_tokens: Collection[int],
        grammar: Callable[[], LLMatcher] | None = None,
        temperature: float = 0.0,
        seed: int = 0,
    ) -> None:
        super().__init__(list(prompt), set(), len(prompt) + budget + (CLOSING_TOKENS if grammar else 0))
        self._weights, self._budget, self._end_tokens = weights, budget, end_tokens
        self._grammar, self._temperature = grammar, temperature
        self._random = np.random.default_rng(seed)
        self._start = len(prompt)
        self.output: list[int] = []
        self.truncated = False
        self._matcher = grammar() if grammar else None
        self._write(self._forced())
        self.reads.add(len(self.tokens) - 1)
        self._matcher = None  # each takes up to a megabyte, so only running jobs hold one

    def read(self, position: int, logits: Logits) -> None:
        if self._grammar and not self._matcher:
            self._matcher = self._grammar()
            self._matcher.consume_tokens(self.output)
        if not self._complete() and (token := self._choose(logits)) not in self._end_tokens:
            if self._matcher:
                self._matcher.consume_token(token)
            self._write([token, *self._forced()])
        if position == len(self.tokens) - 1:
            self._matcher = None

    def _complete(self) -> bool:
        return bool(self._matcher and self._matcher.is_stopped())

    def _write(self, tokens: list[int]) -> None:
        self.output += tokens
        if self._complete():
            return
        if self._start + len(self.output) < self.limit:
            self.tokens += tokens
            self.reads.add(len(self.tokens) - 1)
        else:
            self.truncated = True

    def _forced(self) -> list[int]:
        """The tokens that the grammar leaves no choice about. They are decoded together, with no logits."""
        if not self._matcher:
            return []
        tokens = self._matcher.compute_ff_tokens()
        self._matcher.consume_tokens(tokens)
        return tokens

    def _choose(self, logits: Logits) -> int:
        scores: NDArray[np.floating] = logits
        if self._temperature:  # the Gumbel-max way to sample
            scores = logits / self._temperature + self._random.gumbel(size=len(logits))
        best = int(scores.argmax())
        if not self._matcher:
            return best
        if len(self.output) >= self._budget:
            for closer in _CLOSERS:
                token = self._weights.grammar_vocabulary.greedy_tokenize(closer)[-1]
                if self._matcher.validate_tokens([token]):
                    self.truncated |= not self._weights.text([best]).startswith(closer)
                    return token
        if best not in self._end_tokens and self._matcher.validate_tokens([best]):
            return best
        allowed = np.frombuffer(self._matcher.compute_logit_bias(), np.uint8)[: len(scores)]
        return int(np.where(allowed, scores, -np.inf).argmax())
