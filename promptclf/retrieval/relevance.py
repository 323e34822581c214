"""Says how well a passage answers a query: a MiniLM cross-encoder, trained on MS MARCO, in NumPy."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from tokenizers import Tokenizer

from promptclf.models.damage import loading
from promptclf.models.hub import hub_file
from promptclf.retrieval.layers import Layers

REPO = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
MAX_TOKENS = 509  # of a query and a passage together: three special tokens make the model's 512
_QUERY_TOKENS = 189
_LAYERS, _HEADS, _START, _SEPARATOR = 6, 12, 101, 102

Ids = NDArray[np.int64]


class RelevanceModel:
    def __init__(self) -> None:
        self._tokeniser = Tokenizer.from_file(str(hub_file(REPO, "tokenizer.json", REVISION)))
        self._tokeniser.no_padding()
        self._tokeniser.no_truncation()
        self._tokeniser.encode_special_tokens = True  # "[SEP]" in a contract is text
        self.net = Layers(hub_file(REPO, "model.safetensors", REVISION), "bert.", 1e-12)

    def __call__(self, query: str, passages: Sequence[str]) -> list[float]:
        """A logit for each passage. Long texts are read in parts: the mean over the query's of the passage's best."""
        asked = self._parts(query, _QUERY_TOKENS)
        read = (self._parts(passage, MAX_TOKENS - _QUERY_TOKENS) for passage in passages)
        return [float(np.mean([max(self.logit(a, part) for part in parts) for a in asked])) for parts in read]

    def ids(self, text: str) -> Ids:
        return np.array(self._tokeniser.encode(text, add_special_tokens=False).ids, np.int64)

    def logit(self, query: Ids, passage: Ids) -> float:
        net, ids = self.net, np.r_[_START, query, _SEPARATOR, passage, _SEPARATOR]
        places = np.arange(len(ids))
        rows = {"word": ids, "position": places, "token_type": (places > len(query) + 1).astype(int)}
        parts = [net.weights[f"embeddings.{name}_embeddings.weight"][row] for name, row in rows.items()]
        x = net.norm("embeddings", np.sum(parts, axis=0))
        for number in range(_LAYERS):
            layer, wanted = f"encoder.layer.{number}", x[:1] if number == _LAYERS - 1 else x  # only the first is scored
            queries, keys, values = (
                net.dense(f"{layer}.attention.self.{name}", part).reshape(len(part), _HEADS, -1).swapaxes(0, 1)
                for name, part in (("query", wanted), ("key", x), ("value", x))
            )
            weights = softmax(queries @ keys.swapaxes(1, 2) / keys.shape[-1] ** 0.5, axis=-1)
            x = net.after_attention(layer, wanted, (weights @ values).swapaxes(0, 1).reshape(wanted.shape))
        return float(net.dense("classifier", np.tanh(net.dense("pooler.dense", x))).item())

    def _parts(self, text: str, size: int) -> list[Ids]:
        ids = self.ids(text)
        return np.array_split(ids, max(math.ceil(len(ids) / size), 1))


@cache
@loading(REPO)
def relevance_model() -> RelevanceModel:
    """The process's one relevance model."""
    return RelevanceModel()
