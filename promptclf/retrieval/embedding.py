"""Sentence embeddings from all-MiniLM-L6-v2, on ONNX Runtime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from promptclf.models.damage import loading
from promptclf.models.hub import hub_file
from promptclf.onnx import onnx_runtime

REPO = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WINDOW = 256  # tokens: the length that the model was trained for
DIMENSIONS = 384

Vectors = NDArray[np.float32]


class Embeds(Protocol):
    """What an index needs of an embedding model."""

    @property
    def name(self) -> str:
        """Changes whenever the vectors do."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""


class Embedder:
    name = f"{REPO}@{REVISION[:12]}, int8"

    def __init__(self) -> None:
        from joblib import cpu_count
        from tokenizers import Tokenizer

        onnxruntime = onnx_runtime()
        self._tokeniser = Tokenizer.from_file(str(hub_file(REPO, "tokenizer.json", REVISION)))
        self._tokeniser.no_padding()
        self._tokeniser.enable_truncation(WINDOW)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._threads = cpu_count()
        self._session = onnxruntime.InferenceSession(
            str(hub_file(REPO, "onnx/model_quantized.onnx", REVISION)), options, providers=["CPUExecutionProvider"]
        )

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text. A long text is read in windows, never cut."""
        # One text a run, and one run a core: the int8 model scales by the whole batch, which would make a
        # text's vector depend on its neighbours.
        with ThreadPoolExecutor(self._threads) as pool:
            return np.array(list(pool.map(self._embed, texts)), np.float32).reshape(len(texts), DIMENSIONS)

    def _embed(self, text: str) -> Vectors:
        encoding = self._tokeniser.encode(text)
        total = np.zeros(DIMENSIONS, np.float32)
        for window in [encoding, *encoding.overflowing]:
            ids = np.array([window.ids], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            total += self._session.run(None, inputs)[0][0].sum(axis=0)
        total /= np.linalg.norm(total)
        return total


@cache
@loading(REPO)
def embedder() -> Embedder:
    """The process's one embedder."""
    return Embedder()
