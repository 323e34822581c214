"""The default model's hidden states, a third of the way up: a copy of its first blocks reads each sentence."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import gguf
import numpy as np
from joblib import cpu_count
from llama_cpp import LLAMA_POOLING_TYPE_NONE, Llama
from numpy.typing import NDArray

from promptclf import load_model

BLOCKS = 8  # of 24


def hidden_states(sentences: Sequence[str]) -> NDArray[np.float32]:
    """The mean over each sentence's tokens, but the first, whose state is huge whatever the word."""
    with TemporaryDirectory() as folder:
        _copy_first_blocks(load_model("local").path, path := Path(folder) / "first.gguf")
        options = {"n_ctx": 1024, "n_batch": 1024, "n_ubatch": 1024, "n_threads_batch": cpu_count(), "verbose": False}
        model = Llama(str(path), embedding=True, pooling_type=LLAMA_POOLING_TYPE_NONE, **options)
        return np.array([np.mean(model.embed("\n" + " ".join(text.split()))[1:], axis=0) for text in sentences], "f")


def _copy_first_blocks(source: Path, target: Path) -> None:
    reader, writer = gguf.GGUFReader(source), gguf.GGUFWriter(target, "llama")
    for name, field in reader.fields.items():
        if not name.startswith(("GGUF.", "general.architecture")):
            value = BLOCKS if name == "llama.block_count" else field.contents()
            writer.add_key_value(name, value, *field.types)
    for tensor in reader.tensors:
        if not tensor.name.startswith("blk.") or int(tensor.name.split(".")[1]) < BLOCKS:
            writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
