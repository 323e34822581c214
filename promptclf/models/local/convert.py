"""Writes a SmolLM2-style checkpoint (Llama architecture, safetensors) as a 16-bit GGUF file, without torch."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy, and so safetensors, bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

METADATA_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")


def is_convertible(folder: Path) -> bool:
    """Whether the metadata describe the one architecture and tokeniser that `write_gguf` is right for."""
    config, tokeniser, settings = _metadata(folder)
    splitters = [step.get("type") for step in (tokeniser.get("pre_tokenizer") or {}).get("pretokenizers", [])]
    return (
        config.get("architectures") == ["LlamaForCausalLM"]
        and not any(config.get(key) for key in ("rope_scaling", "attention_bias", "mlp_bias", "head_dim"))
        and "rope_theta" in config
        and splitters == ["Digits", "ByteLevel"]
        and "chat_template" in settings
    )


def write_gguf(folder: Path, shards: Sequence[Path], target: Path, on_tensor: Callable[[int, int], None]) -> int:
    """Convert one tensor at a time, so that memory stays small. Returns the number of tensors."""
    config, tokeniser, settings = _metadata(folder)
    writer = gguf.GGUFWriter(target, "llama")
    _add_architecture(writer, config)
    _add_vocabulary(writer, config, tokeniser, settings)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors: list[tuple[Path, str, np.dtype[Any]]] = []
    for shard in shards:
        with safe_open(shard, "numpy") as file:
            for name in file.keys():  # noqa: SIM118
                shape = file.get_slice(name).get_shape()
                dtype = np.dtype(np.float16 if len(shape) > 1 else np.float32)
                gguf_name = names.get_name(name, try_suffixes=[".weight"]) or name
                writer.add_tensor_info(gguf_name, shape, dtype, int(np.prod(shape)) * dtype.itemsize)
                tensors.append((shard, name, dtype))

    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (shard, name, dtype) in enumerate(tensors, 1):
            with safe_open(shard, "numpy") as file:  # reopened, so that pages already read are given back
                tensor = file.get_tensor(name).astype(dtype)
            if count := heads.get(name.split(".")[-2]):
                tensor = _interleave(tensor, count)
            writer.write_tensor_data(tensor)
            on_tensor(done, len(tensors))
    finally:
        writer.close()
    return len(tensors)


def _interleave(weight: NDArray[Any], heads: int) -> NDArray[Any]:
    """transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows."""
    rows = np.arange(len(weight)).reshape(heads, 2, -1)
    return weight[rows.transpose(0, 2, 1).ravel()]


def _metadata(folder: Path) -> list[dict[str, Any]]:
    return [json.loads((folder / name).read_bytes()) for name in METADATA_FILES]


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_vocabulary(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokeniser: dict[str, Any], settings: dict[str, Any]
) -> None:
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    types = [gguf.TokenType.UNUSED] * len(tokens)
    for text, index in tokeniser["model"]["vocab"].items():
        tokens[index], types[index] = text, gguf.TokenType.NORMAL
    for added in tokeniser["added_tokens"]:
        tokens[added["id"]] = added["content"]
        types[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokeniser["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])
