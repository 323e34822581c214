import gguf
import numpy as np
import pytest

from promptclf.models.local import convert, llama
from promptclf.models.local.model import LocalModel


@pytest.fixture(scope="session")
def full_model(full_gguf):
    return LocalModel(full_gguf)


@pytest.fixture
def batches(monkeypatch):
    """Every batch of cells that reaches llama.cpp."""
    seen, decode = [], llama.Context.decode
    monkeypatch.setattr(llama.Context, "decode", lambda self, cells: (seen.append(list(cells)), decode(self, cells)))
    return seen


@pytest.fixture(scope="session")
def recurrent_model(checkpoint, tmp_path_factory):
    """Makes a one-layer Mamba with random weights, the small model's vocabulary and any chat template."""

    def make(template=None, thinking=False):
        config, tokeniser, settings = convert._metadata(checkpoint)
        path = tmp_path_factory.mktemp("mamba") / "mamba.gguf"
        writer = gguf.GGUFWriter(path, "mamba")
        convert._add_vocabulary(writer, config, tokeniser, {"chat_template": template or settings["chat_template"]})
        sizes = {"context_length": 2048, "embedding_length": 32, "block_count": 1, "feed_forward_length": 0}
        sizes |= {"head_count": 0, "ssm_conv_kernel": 4, "ssm_inner_size": 64, "ssm_state_size": 16}
        for name, size in {**sizes, "ssm_time_step_rank": 8, "layer_norm_rms_eps": 1e-5}.items():
            getattr(writer, f"add_{name}")(size)
        layer = {"attn_norm.weight": (32,), "ssm_in.weight": (128, 32), "ssm_conv1d.weight": (64, 4), "ssm_d": (64,)}
        layer |= {"ssm_conv1d.bias": (64,), "ssm_x.weight": (40, 64), "ssm_dt.weight": (64, 8), "ssm_dt.bias": (64,)}
        layer |= {"ssm_a": (64, 16), "ssm_out.weight": (32, 64)}
        shapes = {"token_embd.weight": (config["vocab_size"], 32), "output_norm.weight": (32,)}
        rng = np.random.default_rng(0)
        for name, shape in (shapes | {f"blk.0.{name}": shape for name, shape in layer.items()}).items():
            tensor = rng.normal(0, 0.5, shape).astype(np.float32)
            writer.add_tensor(name, -abs(tensor) / 50 if name.endswith("ssm_a") else tensor)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        return LocalModel(path, thinking)

    return make
