"""Tells a general question about a common type of clause, such as "Which law applies?", from any other."""

from collections import Counter
from functools import cache
from math import log
from pathlib import Path

import numpy as np
import yaml

from promptclf.retrieval import embedder, stems

EXAMPLES = Path(__file__).with_suffix(".yaml")
LEAST_FIT = 1.0  # of 1.5


class Subjects:
    def __init__(self, examples: dict[str, list[str]]) -> None:
        self._names = list(examples)
        centres = np.array([embedder().embed(questions).mean(axis=0) for questions in examples.values()])
        self._centres = centres / np.linalg.norm(centres, axis=1, keepdims=True)
        self._words = [_words(" ".join(questions)) for questions in examples.values()]
        self._uses = Counter(word for words in self._words for word in words)

    def of(self, question: str) -> str | None:
        """The type whose examples are nearest in meaning, and leave fewest of the question's words unexplained."""
        weights = {word: log(len(self._names) / max(self._uses[word], 1)) for word in _words(question)}
        shares = np.array([sum(weights[word] for word in weights.keys() & words) for words in self._words])
        fits = self._centres @ embedder().embed([question])[0] + shares / (2 * sum(weights.values()) or 1)
        return self._names[fits.argmax()] if fits.max() >= LEAST_FIT else None


@cache
def subjects() -> Subjects:
    return Subjects(yaml.safe_load(EXAMPLES.read_bytes()))


def _words(text: str) -> set[str]:
    return {word[:6] for word in stems([text])[0]}
