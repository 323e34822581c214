"""Says whether a passage entails a statement: a DeBERTa-v3 cross-encoder, trained on SNLI and MultiNLI.

Its forward pass is written here in NumPy, which keeps torch out of the install.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax
from tokenizers import Tokenizer

from promptclf.models.damage import loading
from promptclf.models.hub import hub_file
from promptclf.retrieval.layers import Layers, Matrix, gelu

REPO = "cross-encoder/nli-deberta-v3-base"
REVISION = "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
MAX_TOKENS = 512
_LAYERS, _HEAD_SIZE, _BUCKETS = 12, 64, 256
_ORDER = [1, 0, 2]  # the model's outputs are contradiction, entailment and neutral


class CrossEncoder:
    def __init__(self, repo: str = REPO, revision: str = REVISION) -> None:
        self._tokeniser = Tokenizer.from_file(str(hub_file(repo, "tokenizer.json", revision)))
        self._tokeniser.no_padding()
        self._tokeniser.no_truncation()
        self._tokeniser.encode_special_tokens = True  # "[SEP]" in a contract is text
        self._net = net = Layers(hub_file(repo, "model.safetensors", revision), "deberta.", 1e-7)
        distances = net.norm("encoder", net.weights["encoder.rel_embeddings.weight"])
        self._distances = [self._project(number, distances, "query", "key") for number in range(_LAYERS)]

    def read(self, statement: str, passages: Sequence[str]) -> list[Matrix | None]:
        """The log-probabilities of entailment, contradiction and neither. None for a passage that is too long."""
        pairs = [self._tokeniser.encode(passage, statement).ids for passage in passages]
        fitting = [ids for ids in pairs if len(ids) <= MAX_TOKENS]
        rows = iter(log_softmax(self._forward(fitting)[:, _ORDER], axis=1) if fitting else [])
        return [next(rows) if len(ids) <= MAX_TOKENS else None for ids in pairs]

    def _forward(self, sequences: Sequence[Sequence[int]]) -> Matrix:
        """The sequences lie end to end, so nothing is padded."""
        net, ends = self._net, np.cumsum([len(ids) for ids in sequences])
        spans, firsts = [slice(*pair) for pair in pairwise([0, *ends])], [0, *ends[:-1]]
        buckets = [_buckets(len(ids)) for ids in sequences]
        x = net.norm("embeddings", net.weights["embeddings.word_embeddings.weight"][np.concatenate(sequences)])
        for number, distances in enumerate(self._distances):
            parts = self._project(number, x, "query", "key", "value")
            attended = np.concatenate(
                [
                    _attend([part[:, span] for part in parts], distances, b)
                    for span, b in zip(spans, buckets, strict=True)
                ]
            )
            wanted = firsts if number == _LAYERS - 1 else slice(None)  # only first tokens reach the classifier
            x = net.after_attention(f"encoder.layer.{number}", x[wanted], attended[wanted])
        return net.dense("classifier", gelu(net.dense("pooler.dense", x)))

    def _project(self, layer: int, x: Matrix, *names: str) -> list[Matrix]:
        """Each as heads x tokens x size."""
        parts = (self._net.dense(f"encoder.layer.{layer}.attention.self.{name}_proj", x) for name in names)
        return [part.reshape(len(x), -1, _HEAD_SIZE).swapaxes(0, 1) for part in parts]


def _buckets(length: int) -> NDArray[np.int64]:
    """The row of the distance embeddings for each pair of tokens: exact when near, and logarithmic when far."""
    distance, near = np.arange(length)[:, None] - np.arange(length), _BUCKETS // 2
    growth = np.log(np.maximum(abs(distance), near) / near) / np.log((MAX_TOKENS - 1) / near)
    far = np.sign(distance) * (np.ceil(growth * (near - 1)) + near)
    rows = np.where(abs(distance) <= near, distance, far) + _BUCKETS
    return np.asarray(rows.clip(0, 2 * _BUCKETS - 1), np.int64)


def _attend(tokens: Sequence[Matrix], distances: Sequence[Matrix], buckets: NDArray[np.int64]) -> Matrix:
    """Disentangled attention: content to content, content to distance, and distance to content."""
    queries, keys, values = tokens
    low, places = buckets.min(), np.arange(len(buckets))
    far_queries, far_keys = (part[:, low : buckets.max() + 1].swapaxes(1, 2) for part in distances)
    scores = queries @ keys.swapaxes(1, 2)
    scores += (queries @ far_keys)[:, places[:, None], buckets - low]
    scores += (keys @ far_queries)[:, places, buckets - low]
    weights = softmax(scores / (3 * _HEAD_SIZE) ** 0.5, axis=-1)
    return np.asarray((weights @ values).swapaxes(0, 1).reshape(len(buckets), -1))


@cache
@loading(REPO)
def cross_encoder() -> CrossEncoder:
    """The process's one cross-encoder."""
    return CrossEncoder()
