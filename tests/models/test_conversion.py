import subprocess
import sys

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast

from promptclf.errors import ModelError
from promptclf.models import Message, load_model
from promptclf.models.local import fetch
from promptclf.models.local.llama import Cell, Context
from promptclf.models.local.model import LocalModel

SPEC = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
TEXTS = [
    "The Supplier shall use commercially reasonable efforts to deliver within 30 days.",
    "4.2(a)  “Fees” means €1,250,000.75 — or 12½% of Net Sales;\n\n\tit's the Buyer's choice (§ 7). 合同 🙂",
]


def test_tokens_match_transformers(checkpoint, full_model, example):
    # This class runs the model's tokenizer.json as it is; AutoTokenizer leaves out its step that splits off digits.
    reference = PreTrainedTokenizerFast.from_pretrained(checkpoint)
    for text in [*TEXTS, example.read_text(encoding="utf-8")]:
        rendered = reference.apply_chat_template(
            [{"role": "user", "content": text}], add_generation_prompt=True, tokenize=False
        )
        assert full_model.chat.prompt([Message("user", text)]) == reference.encode(rendered)


def test_logits_match_transformers(checkpoint, full_model, small_gguf):
    tokens = full_model.chat.prompt([Message("user", " ".join(TEXTS))])
    reference = AutoModelForCausalLM.from_pretrained(checkpoint, dtype=torch.float32)
    expected = reference(torch.tensor([tokens])).logits[0].detach().numpy()

    def logits(model):
        context = Context(model.weights, 256, 1)
        context.decode([Cell(token, position, [0], True) for position, token in enumerate(tokens)])
        return np.array([context.logits(row) for row in range(len(tokens))])

    assert np.abs(logits(full_model) - expected).mean() < 0.03
    assert (logits(LocalModel(small_gguf)).argmax(1) == expected.argmax(1)).mean() > 0.75


def start():
    code = f"from promptclf import load_model; load_model({SPEC!r}, progress=lambda step, *_: print(step, flush=True))"
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True)


def test_a_killed_conversion_leaves_no_model_and_two_runs_then_convert_once(home, small_gguf):
    with start() as killed:
        next(line for line in killed.stdout if "Quantising" in line)
        killed.kill()
    assert not list(home.rglob("*Q4_K_M.gguf"))

    runs = [start(), start()]
    assert sorted(bool(run.communicate()[0]) for run in runs) == [False, True]
    assert [run.returncode for run in runs] == [0, 0]
    (made,) = home.rglob("*.gguf")
    assert made.read_bytes() == small_gguf.read_bytes()


def test_a_changed_file_is_another_model(tmp_path):
    path = tmp_path / "model.gguf"
    path.write_bytes(b"one")
    first = load_model(path)
    assert load_model(path) is first
    path.write_bytes(b"other")
    assert load_model(path).identity != first.identity


def test_another_architecture_is_refused_before_its_weights_are_fetched():
    with pytest.raises(ModelError, match="name a GGUF build"):
        load_model("hf:distilbert/distilgpt2")


def test_a_repository_of_gguf_files_gives_its_q4_k_m_and_needs_no_listing_again(monkeypatch, tmp_path):
    parts = ["m-Q4_K_M-00001-of-00002.gguf", "m-Q4_K_M-00002-of-00002.gguf"]
    listings, fetched = [["m-Q8_0.gguf", "mmproj-Q4_K_M.gguf", *parts], ["a.gguf", "b.gguf"]], []
    monkeypatch.setattr(fetch, "hub_listing", lambda repo: listings.pop(0))
    monkeypatch.setattr(fetch, "hub_file", lambda repo, name: fetched.append(name) or tmp_path / name)
    assert [fetch.hub_gguf("owner/repo", print).name for _ in range(2)] == [parts[0]] * 2
    assert fetched == parts * 2
    with pytest.raises(ModelError, match=r"name one, such as hf:owner/other/a\.gguf"):
        fetch.hub_gguf("owner/other", print)
