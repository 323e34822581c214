"""Scores options by the probability that a reply begins with each."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp, softmax

from promptclf.models.local.llama import Logits
from promptclf.models.local.scheduler import Job

Path = tuple[int, ...]


class OptionTree:
    """The options' tokens as a tree under the prompt. Each inner node's logits are read once.

    An option that is a prefix of another scores the replies that begin with it and do not go on to the longer
    one. The options are then disjoint events, and their normalised probabilities are a distribution.
    """

    def __init__(self, prompt: list[int], options: Sequence[Sequence[int]]) -> None:
        self._options = [tuple(option) for option in options]
        self._children: dict[Path, set[int]] = defaultdict(set)
        for option in self._options:
            for depth, token in enumerate(option):
                self._children[option[:depth]].add(token)
        self._step: dict[Path, float] = {}  # log P(the path's last token | those before it)
        self._leave: dict[Path, float] = {}  # log P(the next token is off the tree | the path)

        self.jobs: list[Job] = []
        unread = set(self._children)
        for node in sorted(self._children):
            if not any((*node, token) in self._children for token in self._children[node]):
                mine = {node[:depth] for depth in range(len(node) + 1)} & unread
                unread -= mine
                self.jobs.append(_Branch(self, prompt, node, mine))

    def record(self, node: Path, logits: Logits) -> None:
        scores = logits.astype(np.float64)
        scores -= logsumexp(scores)
        for token in self._children[node]:
            self._step[(*node, token)] = scores[token]
            scores[token] = -np.inf
        if any(node[: len(option)] == option for option in self._options):
            self._leave[node] = logsumexp(scores)

    def probabilities(self) -> list[float]:
        return [float(p) for p in softmax([self._log_mass(option) for option in self._options])]

    def _log_mass(self, node: Path) -> float:
        """Of the replies that pass through `node` and reach no longer option."""
        reach = sum(self._step[node[: depth + 1]] for depth in range(len(node)))
        if node not in self._children:
            return reach
        onward = [(*node, token) for token in self._children[node]]
        parts = [self._log_mass(child) for child in onward if child not in self._options]
        return float(logsumexp([reach + self._leave[node], *parts]))


class _Branch(Job):
    def __init__(self, tree: OptionTree, prompt: list[int], path: Path, nodes: set[Path]) -> None:
        self._tree = tree
        self._nodes = {len(prompt) - 1 + len(node): node for node in nodes}
        super().__init__([*prompt, *path], set(self._nodes))

    def read(self, position: int, logits: Logits) -> None:
        self._tree.record(self._nodes[position], logits)
