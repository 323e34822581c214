"""The training loop, and the transformer on tiny encoders built from configurations."""

import random
import shutil
import tempfile

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer

from promptclf.classifiers.supervised import baseline, load_classifier, training
from promptclf.classifiers.supervised.adaptation import read_corpus
from promptclf.classifiers.supervised.encoders import architecture
from promptclf.classifiers.supervised.networks import Encoding
from promptclf.classifiers.supervised.tokens import TokenReader
from promptclf.errors import ModelError, SettingError

ENDS = {"Law": "the courts decide", "Payment": "invoices are due"}
TEXTS = [f"{start} {end}" for start in ("we agree", "you agree", "they agree", "agree", "we") for end in ENDS.values()]
LABELS = list(ENDS) * 5
TINY = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
QUICK = {"epochs": 2, "batch_size": 4}


def reader(size):
    return TokenReader.learn([(text,) for text in TEXTS * 2], size)


def write_encoder(folder, kind, **settings):
    tokeniser = transformers.PreTrainedTokenizerFast(
        tokenizer_object=reader(16).tokeniser, pad_token="[PAD]", mask_token="[MASK]", unk_token="[UNK]"
    )
    tokeniser.save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokeniser), pad_token_id=tokeniser.pad_token_id, **TINY | settings
    )
    torch.manual_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("bert"), "bert", max_position_embeddings=32)


def encoder_weights(classifier):
    return classifier.network_.body.encoder.embeddings.word_embeddings.weight


def test_it_learns_in_silence_leaves_no_file_and_is_saved_whole(bert, tmp_path, monkeypatch, capfd):
    folder, empty = shutil.copytree(bert, tmp_path / "bert"), tmp_path / "empty"
    empty.mkdir()
    monkeypatch.chdir(empty)
    monkeypatch.setattr(tempfile, "tempdir", str(empty))
    capfd.readouterr()
    classifier = baseline("transformer", encoder=folder, head="deep", **QUICK).fit(TEXTS, LABELS)
    assert capfd.readouterr() == ("", "")
    assert [path for path in empty.rglob("*") if path.is_file()] == []
    assert classifier.score(TEXTS, LABELS) == 1
    assert list(classifier.history_[1]) == ["epoch", "train_loss", "validation_loss", "validation_score"]

    classifier.save(tmp_path / "model")
    shutil.rmtree(folder)
    texts = ["the courts", "we agree " * 100 + "invoices are due"]
    together = load_classifier(tmp_path / "model").predict_proba(texts)
    assert together == pytest.approx(np.concatenate([classifier.predict_proba([t]) for t in texts]), abs=1e-5)


def test_the_best_epoch_is_kept_and_training_stops():
    swapped = (TEXTS, LABELS[::-1])  # so that learning makes validation worse
    classifier = baseline("bow_mlp", patience=2, batch_size=4).fit(TEXTS, LABELS, validation=swapped)
    assert [epoch["epoch"] for epoch in classifier.history_] == [1, 2, 3]
    scores = torch.tensor(classifier._scores([(text,) for text in TEXTS]))
    loss = torch.nn.functional.cross_entropy(scores, torch.tensor([1, 0] * 5))
    assert loss == pytest.approx(classifier.history_[0]["validation_loss"])


def test_a_seed_fixes_the_result_and_the_callers_generators_are_left_alone():
    before = random.getstate(), torch.get_rng_state().tolist()
    runs = [baseline("bow_mlp", seed=seed, epochs=1).fit(TEXTS, LABELS).history_ for seed in (0, 0, 1)]
    assert runs[0] == runs[1] != runs[2]
    assert (random.getstate(), torch.get_rng_state().tolist()) == before


def test_class_weights_raise_a_rare_label():
    texts, labels = ["same"] * 10, ["Common"] * 9 + ["Rare"]
    gaps = []
    for balance in (0, 1):
        classifier = baseline("bow_mlp", balance=balance, epochs=1, learning_rate=0.02)
        [[common, rare]] = classifier.fit(texts, labels, validation=(texts, labels))._scores([("same",)])
        gaps.append(common - rare)
    assert gaps[0] > 1 > abs(gaps[1])


def test_a_frozen_encoder_reads_each_row_once_and_is_not_changed(bert, monkeypatch):
    read, forward = [], Encoding.forward
    monkeypatch.setattr(Encoding, "forward", lambda self, ids, mask: read.append(len(ids)) or forward(self, ids, mask))
    classifier = baseline("transformer", encoder=bert, frozen=True, learning_rate=0.02, **QUICK).fit(TEXTS, LABELS)
    assert sum(read) == len(TEXTS)
    assert classifier.score(TEXTS, LABELS) == 1
    original = transformers.AutoModel.from_pretrained(bert).embeddings.word_embeddings.weight
    assert torch.equal(encoder_weights(classifier), original)


def test_adaptation_skips_the_openings_and_changes_the_encoder(bert, tmp_path):
    (tmp_path / "one.txt").write_text("This is the opening. " + "We agree the courts decide. " * 40)
    (tmp_path / ".hidden").write_bytes(b"\0")
    assert read_corpus(tmp_path, (2, 3)) == ["We agree the courts decide."] * 2
    settings = {"adapt_on": tmp_path, "adapt_sentences": (2, None), "adapt_epochs": 3, "epochs": 1, "batch_size": 4}
    classifier = baseline("transformer", encoder=bert, frozen=True, **settings).fit(TEXTS, LABELS)
    losses = [epoch["train_loss"] for epoch in classifier.adaptation_history_]
    assert losses[2] < losses[0]
    original = transformers.AutoModel.from_pretrained(bert).embeddings.word_embeddings.weight
    assert not torch.equal(encoder_weights(classifier), original)
    with pytest.raises(SettingError, match="nothing to adapt on"):
        read_corpus(tmp_path, (50, 60))


def test_longformer_reads_4096_tokens_with_global_attention_on_the_first(tmp_path):
    positions = 4096 + reader(16).tokeniser.get_vocab_size() + 2  # they count on from the padding token's number
    folder = write_encoder(tmp_path / "long", "longformer", attention_window=8, max_position_embeddings=positions)
    long = ["we agree " * 2045 + end for end in ENDS.values()]
    classifier = baseline("transformer", encoder=folder, window=4096, epochs=1, batch_size=1)
    classifier.fit([*TEXTS * 2, *long], LABELS * 2 + list(ENDS), validation=(TEXTS, LABELS)).save(tmp_path / "model")
    loaded = load_classifier(tmp_path / "model")
    [[law], [payment]] = loaded.reader_.read([(text,) for text in long])
    assert len(law) == 4095
    # One layer of local attention could not bring the last words to the first token.
    first_tokens = loaded.network_.vectors([law, payment])[:, :16]
    assert not np.array_equal(*first_tokens)
    assert loaded.predict_proba(TEXTS) == pytest.approx(classifier.predict_proba(TEXTS))


def test_a_row_takes_its_strongest_window_and_saving_memory_keeps_the_gradient(bert):
    classifier = baseline("transformer", encoder=bert, frozen=True, epochs=1).fit(TEXTS, LABELS)
    network, [row] = classifier.network_, classifier.reader_.read([(" ".join(TEXTS * 50),)])
    assert len(row) > 64  # more than a batch
    assert network.scores([row])[0] == pytest.approx(network.scores([[window] for window in row]).max(axis=0))
    gradients = []
    for network.body.batches_in_memory in (1, 100):
        with training.seeded(0):
            gradients += torch.autograd.grad(network.train()([row]).sum(), encoder_weights(classifier))
    assert gradients[0].any()
    assert torch.allclose(*gradients)


def test_bfloat16_is_for_training_only(bert, monkeypatch):
    monkeypatch.setattr(training, "has_bf16", lambda: True)
    seen, forward = set(), Encoding.forward
    spy = lambda self, *inputs: seen.add((self.training, torch.is_autocast_enabled("cpu"))) or forward(self, *inputs)  # noqa: E731
    monkeypatch.setattr(Encoding, "forward", spy)
    baseline("transformer", encoder=bert, epochs=1, batch_size=2).fit(TEXTS, LABELS).predict(TEXTS)
    assert seen == {(True, not torch.cuda.is_available()), (False, False)}


def test_word_vectors_start_from_an_encoders_table(bert):
    classifier = baseline("textcnn", vectors=bert, dimensions=16, hidden=4, epochs=1, learning_rate=1e-9)
    ours = classifier.fit(TEXTS, LABELS).network_.body.words.table.weight.detach()
    theirs = transformers.AutoModel.from_pretrained(bert).embeddings.word_embeddings.weight.detach()
    assert np.corrcoef(torch.pdist(ours), torch.pdist(theirs))[0, 1] > 0.999


@pytest.mark.parametrize(("first", "second"), [(3, 3), (100, 3), (3, 100), (100, 40), (10, 3), (0, 50), (50, 0)])
def test_windows_fit_and_hold_every_token_of_both_inputs(first, second):
    words = [[f"{letter}{i}" for i in range(count)] for letter, count in (("a", first), ("b", second))]
    row = tuple(" ".join(part) for part in words)
    tokens = TokenReader.learn([row, row], 16)
    [windows] = tokens.read([row])
    assert max(map(len, windows)) <= 16
    assert len(windows) == 1 or first + second > 13
    for kind, part in enumerate(words):
        read = {tokens.tokeniser.id_to_token(number) for window in windows for number, of in window if of == kind}
        assert read - {"[CLS]", "[SEP]"} == set(part)


def test_a_control_token_in_a_text_is_text():
    tokens = TokenReader.of(Tokenizer.from_str(reader(16).tokeniser.to_str()), 16)
    [[window]] = tokens.read([("we [SEP] agree",)])
    assert window[:, 0].tolist().count(tokens.tokeniser.token_to_id("[SEP]")) == 1


def test_a_saved_configuration_names_no_code():
    settings = {"model_type": "bert", "auto_map": {}, "_attn_implementation": "a/b", "part": {"attn_implementation": 1}}
    assert architecture(settings) == {"model_type": "bert", "part": {}}


def test_pickled_weights_need_consent(bert, tmp_path):
    folder = shutil.copytree(bert, tmp_path / "old", ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save(transformers.AutoModel.from_pretrained(bert).state_dict(), folder / "pytorch_model.bin")
    classifier = baseline("transformer", encoder=folder, epochs=1, batch_size=2)
    with pytest.raises(ModelError, match="set allow_pickle"):
        classifier.fit(TEXTS, LABELS)
    assert classifier.set_params(allow_pickle=True).fit(TEXTS, LABELS).history_
    classifier.save(tmp_path / "model")
    assert not load_classifier(tmp_path / "model").allow_pickle


def test_mistakes_are_explained(bert, tmp_path):
    with pytest.raises(SettingError, match="at most 32 tokens"):
        baseline("transformer", encoder=bert, window=64).fit(TEXTS, LABELS)
    transformers.GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(ModelError, match="name an encoder"):
        baseline("transformer", encoder=tmp_path).fit(TEXTS, LABELS)
    with pytest.raises(ModelError, match="diverged"):
        baseline("bow_mlp", learning_rate=1e30).fit(TEXTS, LABELS)


@pytest.mark.parametrize(("labelled", "epochs", "largest"), [(5, 20, 10), (5, 3, 3), (5, 1, 1), (40, 8, 1), (0, 4, 4)])
def test_rows_with_no_label_take_turns(labelled, epochs, largest):
    generator = np.random.default_rng(0)
    lengths, truth = generator.integers(1, 50, 100).tolist(), np.zeros((100, 2), bool)
    truth[generator.permutation(100)[:labelled], 1] = True
    groups = training.take_turns(lengths, truth, epochs)
    assert sorted(row for group in groups for row in group) == list(range(100))
    assert all(len(group) == 1 for group in groups if truth[group].any())
    assert max(map(len, groups)) == largest <= epochs
    assert all(lengths[group[-1]] == max(lengths[row] for row in group) for group in groups)
