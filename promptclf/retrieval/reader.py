"""An extractive reader: finds the words of a passage that answer a question, or finds that none do.

The model is deepset's RoBERTa, trained on SQuAD 2.0, a third of whose questions have no answer. It is published
as safetensors only, so its forward pass is written here in NumPy, which keeps torch out of the install.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import softmax
from tokenizers import ByteLevelBPETokenizer

from promptclf.models.damage import loading
from promptclf.models.hub import hub_file
from promptclf.retrieval.layers import Layers, Matrix

REPO = "deepset/roberta-base-squad2"
REVISION = "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4"
MAX_TOKENS = 512
ANSWER_TOKENS = 40
_LAYERS, _HEADS = 12, 12
_START, _SEPARATOR, _FIRST_POSITION = 0, 2, 2
_STATE_LAYERS = range(6, 10)


@dataclass(frozen=True)
class Reading:
    answer: str
    margin: float
    """How far the answer's logit lies above that of "no answer"."""
    state: Matrix
    """The middle layers' state at the first token, then over the question: how well the passage met it."""


class Reader:
    def __init__(self) -> None:
        vocabulary, merges, weights = (
            str(hub_file(REPO, name, REVISION)) for name in ("vocab.json", "merges.txt", "model.safetensors")
        )
        self._tokeniser = ByteLevelBPETokenizer(vocabulary, merges)
        self._net = Layers(Path(weights), "roberta.", 1e-5)

    def read(self, question: str, passages: Sequence[tuple[str, str]]) -> list[Reading | None]:
        """Each passage is some context, and the text after it in which the answer must lie.

        A passage that is empty, or too long for the model, gets None.
        """
        asked = [_START, *self._tokeniser.encode(question).ids, _SEPARATOR, _SEPARATOR]
        inputs = {}
        for position, (context, text) in enumerate(passages):
            opening = asked + self._tokeniser.encode(context).ids
            ids = [*opening, *self._tokeniser.encode(" " * bool(context) + text).ids, _SEPARATOR]
            if text and len(ids) <= MAX_TOKENS:
                inputs[position] = (ids, len(opening))
        readings: list[Reading | None] = [None] * len(passages)
        outputs = self.forward([ids for ids, _ in inputs.values()]) if inputs else []
        for (position, (ids, first)), (logits, states) in zip(inputs.items(), outputs, strict=True):
            starts, ends = logits[first:-1].T
            length = np.arange(len(ends)) - np.arange(len(starts))[:, None]
            spans = np.where((length >= 0) & (length < ANSWER_TOKENS), starts[:, None] + ends, -np.inf)
            start, end = np.unravel_index(spans.argmax(), spans.shape)
            readings[position] = Reading(
                answer=self._tokeniser.decode(ids[first + start : first + end + 1]).strip(),
                margin=float(spans.max() - logits[0].sum()),
                state=np.concatenate([states[0], states[1 : len(asked) - 2].mean(axis=0)]),
            )
        return readings

    def forward(self, sequences: Sequence[Sequence[int]]) -> list[tuple[Matrix, Matrix]]:
        """Each token's start and end logits, and its state. The sequences lie end to end, so nothing is padded."""
        net, cuts = self._net, np.cumsum([len(ids) for ids in sequences])[:-1]
        positions = np.concatenate([np.arange(len(ids)) for ids in sequences]) + _FIRST_POSITION
        x = net.weights["embeddings.word_embeddings.weight"][np.concatenate(sequences)]
        x += net.weights["embeddings.position_embeddings.weight"][positions]
        x = net.norm("embeddings", x + net.weights["embeddings.token_type_embeddings.weight"][0])
        states = np.zeros_like(x)
        for number in range(_LAYERS):
            layer = f"encoder.layer.{number}"
            parts = (np.split(net.dense(f"{layer}.attention.self.{n}", x), cuts) for n in ("query", "key", "value"))
            attended = np.concatenate([_attend(*part) for part in zip(*parts, strict=True)])
            x = net.after_attention(layer, x, attended)
            if number in _STATE_LAYERS:
                states += x / len(_STATE_LAYERS)
        return list(zip(np.split(net.dense("qa_outputs", x), cuts), np.split(states, cuts), strict=True))


def _attend(*projections: Matrix) -> Matrix:
    queries, keys, values = (p.reshape(len(p), _HEADS, -1).swapaxes(0, 1) for p in projections)
    weights = softmax(queries @ keys.swapaxes(1, 2) / keys.shape[-1] ** 0.5, axis=-1)
    return np.asarray((weights @ values).swapaxes(0, 1).reshape(projections[0].shape))


@cache
@loading(REPO)
def reader() -> Reader:
    """The process's one reader."""
    return Reader()
