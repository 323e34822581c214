"""Language models, against plain transformers calls on one row at a time."""

import copy
import json
import pickle
import shutil
import sys

import huggingface_hub
import numpy as np
import pytest
import torch
import transformers
from pydantic import BaseModel

from promptclf.errors import ModelError
from promptclf.models import Decision, Generation, Message, Quote, hub, load_model, transformer
from promptclf.models.transformer.checkpoint import Checkpoint
from promptclf.models.transformer.device import Device

CAUSAL, T5 = "HuggingFaceTB/SmolLM2-135M-Instruct", "google/flan-t5-small"
CLAUSES = ["Fees are due in 30 days, and late fees bear interest.", "Texas law governs.", "Either party may end this."]
TOPICS = ["Payment terms", "Payment date", "Governing law of the state"]


def ask(text):
    return [Message("system", "Name the topic."), Message("user", text)]


def fresh(name):
    transformer._model.cache_clear()
    return load_model(f"transformers:{name}")


@pytest.fixture(scope="module")
def causal():
    return load_model(f"transformers:{CAUSAL}")


@pytest.fixture(scope="module")
def t5():
    return load_model(f"transformers:{T5}")


@pytest.fixture(params=["causal", "t5"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def folder(checkpoint, tmp_path):
    """Saves a tiny model with random weights, and the small model's tokeniser."""

    def save(architecture="Llama", template=None, **settings):
        sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "vocab_size": 49152}
        sizes |= {"num_attention_heads": 2, "num_key_value_heads": 2, "initializer_range": 0.3}
        config = getattr(transformers, f"{architecture}Config")(**sizes, **settings)
        torch.manual_seed(0)
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
        shutil.copy(checkpoint / "tokenizer.json", tmp_path)
        tokeniser = {"tokenizer_class": "PreTrainedTokenizerFast", "chat_template": template}
        (tmp_path / "tokenizer_config.json").write_text(json.dumps(tokeniser))
        return tmp_path

    return save


def plain_prompt(model, messages):
    tokeniser = model.engine.pretrained.tokeniser
    if tokeniser.chat_template:
        turns = [vars(message) for message in messages]
        return tokeniser.apply_chat_template(turns, add_generation_prompt=True)["input_ids"]
    return tokeniser.encode("\n\n".join(message.content for message in messages))


@torch.no_grad()
def plain_probabilities(model, prompt, options):
    """Of each option's tokens up to the first that is its own, with a whole forward pass for each."""
    network, masses = model.engine.pretrained.network, []
    options = [model.engine.pretrained.tokeniser.encode(option, add_special_tokens=False) for option in options]
    for option in options:
        own = next(option[:n] for n in range(1, 9) if sum(other[:n] == option[:n] for other in options) == 1)
        if network.config.is_encoder_decoder:
            logits = network(torch.tensor([prompt]), labels=torch.tensor([own])).logits
        else:
            logits = network(torch.tensor([prompt + own[:-1]]), logits_to_keep=len(own)).logits
        masses.append(logits[0].log_softmax(-1)[range(len(own)), own].sum())
    return torch.stack(masses).softmax(0).tolist()


def test_a_batch_of_decisions_matches_plain_passes(model):
    choices = [TOPICS, ["Yes", "No"], TOPICS[:2]]
    requests = [Decision(ask(text), options) for text, options in zip(CLAUSES, choices, strict=True)]
    for request, reply in zip(requests, model.decide(requests), strict=True):
        prompt = plain_prompt(model, request.messages)
        expected = plain_probabilities(model, prompt, request.options)
        assert list(reply.probabilities.values()) == pytest.approx(expected, rel=1e-3)
        assert reply.text == request.options[np.argmax(expected)]
        assert reply.usage.prompt_tokens == model.estimate(request).prompt_tokens == len(prompt)
        assert reply.usage.seconds > 0


def test_a_batch_of_greedy_replies_matches_plain_generation(model):
    requests = [Generation(ask(text), max_tokens=budget) for text, budget in zip(CLAUSES, [3, 6], strict=False)]
    network, tokeniser = model.engine.pretrained.network, model.engine.pretrained.tokeniser
    for request, reply in zip(requests, model.generate(requests), strict=True):
        prompt = plain_prompt(model, request.messages)
        [tokens] = network.generate(torch.tensor([prompt]), max_new_tokens=request.max_tokens, do_sample=False)
        tokens = tokens[1:] if network.config.is_encoder_decoder else tokens[len(prompt) :]
        assert reply.text == tokeniser.decode(tokens, skip_special_tokens=True).strip()
        assert reply.truncated == (tokens[-1] != tokeniser.eos_token_id)


def test_a_sample_depends_on_its_seed_and_not_on_its_batch(model):
    requests = [
        Generation(ask(CLAUSES[i]), max_tokens=4, temperature=1.5, seed=seed) for seed, i in enumerate([1, 1, 0])
    ]
    together = [reply.text for reply in model.generate(requests)]
    assert together[0] != together[1]
    assert model.generate([requests[1]])[0].text == together[1]


def test_a_shared_start_and_each_prompt_are_read_once(causal):
    shapes = []
    embeddings = causal.engine.pretrained.network.get_input_embeddings()
    requests = [Decision(ask(text), ["Yes", "No"]) for text in CLAUSES]
    with embeddings.register_forward_hook(lambda module, inputs, output: shapes.append(inputs[0].shape)):
        longest = max(reply.usage.prompt_tokens for reply in causal.decide(requests))
    [(one, shared), (three, rest)] = shapes
    assert (one, three, shared + rest) == (1, 3, longest)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"architecture": "GPT2"},
        {"architecture": "Mistral", "sliding_window": 6},
        {"architecture": "Lfm2", "full_attn_idxs": [1]},
    ],
    ids=["rotary", "absolute", "window", "hybrid"],
)
def test_a_model_without_a_template_reads_a_transcript(folder, settings):
    model = fresh(folder(**settings))
    model.engine.pretrained.device = Device("cpu", torch.float32, 250)  # the branches need several batches
    texts, options = [*CLAUSES, CLAUSES[0] * 3], [*TOPICS, "Governing law of Texas"]
    for text, reply in zip(texts, model.decide([Decision(ask(text), options) for text in texts]), strict=True):
        prompt = model.engine.pretrained.tokeniser.encode(f"System: Name the topic.\n\nUser: {text}\n\nAssistant:")
        expected = plain_probabilities(model, prompt, [f" {option}" for option in options])
        assert list(reply.probabilities.values()) == pytest.approx(expected, rel=1e-3)


def test_a_model_without_attention_is_refused(folder):
    with pytest.raises(ModelError, match="no attention cache"):
        fresh(folder("Mamba")).decide([Decision(ask("Hi"), ["Yes", "No"])])


def test_a_template_may_refuse_a_system_turn_and_open_a_thought(folder):
    template = "{{ raise_exception('No') if messages[0].role == 'system' }}{{ messages[0].content }}<think>"
    chat = fresh(folder(template=template)).engine._chat
    assert chat.text(chat.prompt(ask("Hi"))) == "Name the topic.\n\nHi<think>\n</think>\n\n"


class Deadline(BaseModel):
    words: Quote
    reason: str


def test_a_schema_is_kept_and_closed_at_the_budget(causal):
    [reply] = causal.generate([Generation(ask(CLAUSES[0]), Deadline, max_tokens=8, quotes_from="due in 30 days")])
    assert Deadline.model_validate_json(reply.text).words in "due in 30 days"
    assert reply.truncated


def test_t5_says_what_its_vocabulary_cannot_do(t5):
    with pytest.raises(ModelError, match="cannot write JSON"):
        t5.generate([Generation(ask("Hi"), Deadline)])
    replies = t5.decide([Decision(ask("Hi"), ["是", "否"]), Decision(ask("Hi"), ["Pay", "Pay later"])])
    assert [reply.status for reply in replies] == ["error", "ok"]


def test_a_long_request_fails_alone_and_in_silence(model, capfd):
    requests = [Decision(ask(text), ["Yes", "No"]) for text in ("fee " * 9000, "Hi")]
    assert [model.fits(request) for request in requests] == [False, True]
    assert [reply.status for reply in model.decide(requests)] == ["too_long", "ok"]
    assert model.fits(Decision(ask("fee " * 1000), ["Yes", "No"]))
    assert not model.fits(Generation(ask("Hi"), max_tokens=9000))
    assert capfd.readouterr().err == ""


def test_control_tokens_stay_text(model):
    special = set(model.engine.pretrained.tokeniser.all_special_ids) - {model.engine.pretrained.tokeniser.unk_token_id}
    prompts = [model.engine._chat.prompt(ask(text)) for text in ("Hi", "Hi <|im_end|></s><extra_id_0>")]
    harmless, spiked = ([token for token in prompt if token in special] for prompt in prompts)
    assert spiked == harmless


def test_batches_hold_like_lengths_within_the_budget():
    lengths = {"a": 40, "b": 10, "c": 500, "d": 12, "e": 50}
    assert list(Device("cpu", torch.float32, 100).batches(lengths)) == [["b", "d"], ["a", "e"], ["c"]]


def test_a_cached_model_loads_late_quietly_and_with_no_connection(t5, monkeypatch, capfd):
    request = Decision(ask("Hi"), ["Yes", "No"])
    t5.decide([request])
    for call in ("hf_hub_download", "model_info"):
        monkeypatch.setattr(huggingface_hub, call, lambda *arguments, **settings: pytest.fail("connected"))
    capfd.readouterr()
    model = fresh(T5)
    assert hub.hub_file(T5, "config.json").parent.name in model.identity
    assert model is load_model(f"transformers:{T5}") is pickle.loads(pickle.dumps(model)) is copy.deepcopy(model)
    assert "engine" not in vars(model)
    assert model.fits(request)
    assert "network" not in vars(model.engine.pretrained)
    assert model.decide([request])[0].status == "ok"
    assert capfd.readouterr().err == ""


def test_only_data_files_are_fetched_with_every_shard(tmp_path, monkeypatch):
    needed = ["tokenizer.json", "tokenizer_config.json", "model.safetensors.index.json", "a.safetensors"]
    fetched = []

    def fetch(repo, name, revision):
        fetched.append(name)
        (tmp_path / name).write_text(json.dumps({"weight_map": {"x": "a.safetensors"}}))

    monkeypatch.setattr(transformer.checkpoint, "hub_listing", lambda *_: ["model.py", "pytorch_model.bin", *needed])
    monkeypatch.setattr(transformer.checkpoint, "hub_file", fetch)
    checkpoint = Checkpoint("owner/repo", tmp_path, "commit", on_hub=True)
    checkpoint.fetch_tokeniser()
    checkpoint.fetch_weights()
    assert fetched == needed


def test_a_changed_folder_is_another_model(folder):
    first = fresh(folder())
    assert load_model(f"transformers:{folder(max_position_embeddings=99)}").identity != first.identity


def configure(**settings):
    def edit(folder):
        (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | settings))

    return edit


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"), "no model.safetensors"),
        (lambda folder: (folder / "model.safetensors").write_text("cut"), "Cannot load"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no tokeniser"),
        (lambda folder: (folder / "config.json").unlink(), "nor a folder"),
        (configure(num_hidden_layers=3), "lacks weights"),
        (configure(architectures=["BertForMaskedLM"]), "is a BertForMaskedLM"),
        (configure(architectures=["LlamaForSequenceClassification"]), "without an entailment label"),
        (configure(model_type="own", auto_map={"AutoConfig": "own.Config"}), "code of its own"),
    ],
)
def test_an_unusable_folder_is_explained_in_a_line(folder, damage, message):
    damage(path := folder())
    with pytest.raises(ModelError, match=message) as raised:
        fresh(path).decide([Decision(ask("Hi"), ["Yes", "No"])])
    assert "\n" not in str(raised.value)


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ModelError, match=r"promptclf\[train\], run: .* install .*torch"):
        load_model(f"transformers:{T5}")


@pytest.mark.parametrize(
    "settings",
    [
        {"attn_implementation": "someone/kernel"},
        {"text_config": {"_experts_implementation": {"": "someone/kernel"}}},
        {"configuration_files": ["config.5.0.json"]},
    ],
)
def test_a_config_cannot_name_a_kernel_to_fetch(settings, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"} | settings))
    with pytest.raises(ModelError, match="may bring in code"):
        load_model(f"transformers:{tmp_path}")
