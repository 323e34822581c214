"""What every baseline does, and what only the linear ones and the saved file do."""

import json
import pickle
import stat
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import safetensors
import safetensors.numpy
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import f1_score

from promptclf import Task
from promptclf.classifiers.supervised import BASELINES, baseline, is_saved_model, load_classifier
from promptclf.classifiers.supervised.archive import FILE, Archive
from promptclf.classifiers.supervised.calibration import Calibration
from promptclf.classifiers.supervised.data import Data
from promptclf.errors import ModelError, SettingError

TOPICS = {"Law": "the courts of England decide", "Payment": "invoices are due monthly", "Secrecy": "keep data secret"}
OPENINGS = ["each party agrees", "the supplier agrees", "the buyer accepts", "it is agreed", "both sides accept"]
SMALL = {"vectors": None, "dimensions": 16, "hidden": 16, "dropout": 0.1, "learning_rate": 0.03}
QUICK = {"epochs": 2, "batch_size": 8}
PARAMS = {"bow_mlp": QUICK | {"learning_rate": 0.02}, "textcnn": QUICK | SMALL, "bilstm": QUICK | SMALL}
NAMES = [name for name in BASELINES if name != "transformer"]  # it has tests of its own


def make(name, **params):
    return baseline(name, **PARAMS.get(name, {}) | params)


def clauses():
    rows = [(f"{opening} that {text}", label) for opening in OPENINGS for label, text in TOPICS.items()]
    return [text for text, _ in rows], [label for _, label in rows]


@pytest.fixture(scope="module", params=NAMES)
def fitted(request):
    return make(request.param).fit(*clauses())


def test_it_learns_and_gives_probabilities(fitted):
    texts = [f"we confirm that {text}" for text in TOPICS.values()]
    assert list(fitted.predict(texts)) == list(fitted.classes_) == list(TOPICS)
    assert fitted.predict_proba(texts).sum(axis=1) == pytest.approx(1)
    assert (fitted.predict_proba(texts).diagonal() > 0.5).all()
    assert [(p.status, p.source) for p in fitted.classify(["§§", ""])] == [("ok", "trained model"), ("invalid", None)]


def test_a_row_does_not_depend_on_its_batch(fitted):
    texts = ["invoices", "keep the courts secret " * 150, "\u200b", "data are due"]
    alone = np.concatenate([fitted.predict_proba([text]) for text in texts])
    assert fitted.predict_proba(texts) == pytest.approx(alone, abs=1e-5)


def test_the_end_of_a_long_text_is_read(fitted):
    law, payment = fitted.predict_proba(["it is agreed " * 200 + f"{TOPICS[end]} " * 30 for end in ("Law", "Payment")])
    assert law[0] > payment[0]


def test_a_saved_model_gives_the_same_answers(fitted, tmp_path):
    fitted.save(tmp_path / "model")
    loaded, texts = load_classifier(tmp_path / "model"), clauses()[0]
    assert type(loaded) is type(fitted)
    assert loaded.classify(texts) == fitted.classify(texts)
    assert pickle.loads(pickle.dumps(fitted)).classify(texts) == fitted.classify(texts)  # as joblib sends it


@pytest.mark.parametrize("name", NAMES)
def test_several_labels_and_inputs_with_labels_of_one_row_and_of_none(name):
    task = Task(question="?", labels=[*TOPICS, "Once", "Never"], multi_label=True, inputs=["party", "text"])
    texts, labels = clauses()
    rows = [("buyer", text) for text in [*texts, *OPENINGS, f"{texts[0]} and {texts[1]}", "a zebra"]]
    y = [[label] for label in labels] + [[]] * 5 + [["Law", "Payment"], ["Once"]]
    classifier = make(name, task=task, **({"epochs": 4} if name in PARAMS else {})).fit(rows, y)
    assert classifier.predict([rows[1], rows[15]])[:, :3].tolist() == [[0, 1, 0], [0, 0, 0]]
    assert not classifier.predict_proba(rows)[:, 4].any()
    assert not classifier.predict(rows)[:, 4].any()


@pytest.mark.parametrize("name", ["tfidf_svm", "bow_mlp"])
def test_the_fewest_rows(name):
    assert make(name).fit(["pay now", "keep secret"], ["A", "B"]).predict_proba(["pay"]).sum() == pytest.approx(1)
    assert list(make(name, task=Task(question="?")).fit(["a", "b"], ["No", "No"]).predict(["c"])) == ["No"]
    nothing = make(name, task=Task(question="?", labels=["A"], multi_label=True)).fit(["a", "b"], [[], []])
    assert nothing.classify(["a"])[0].labels == []


def test_the_inputs_and_the_form_of_the_labels_are_inferred_and_saved(tmp_path):
    texts, labels = clauses()
    frame = pd.DataFrame({"party": "buyer", "clause": texts})
    baseline("tfidf_svm").fit(frame, np.array(labels) == "Law").save(tmp_path)
    loaded = load_classifier(tmp_path)
    assert loaded.task_.inputs == ["party", "clause"]
    assert loaded.predict(frame[["clause", "party"]][:2]).tolist() == [True, False]


def test_validation_rows_set_the_thresholds():
    texts, labels = clauses()
    y = [[label] * (label != "Secrecy") for label in labels]
    wider = [["Law"] if label != "Payment" else [label] for label in labels]
    strict, lax = (baseline("tfidf_svm").fit(texts, y, validation=(texts, each)) for each in (y, wider))
    assert lax.predict_proba(texts[2:3])[0, 0] > strict.predict_proba(texts[2:3])[0, 0]
    assert lax.thresholds()[0] < strict.thresholds()[0]


def test_calibration_recovers_true_probabilities_and_a_good_threshold():
    rng = np.random.default_rng(0)
    logits = rng.normal(-3, 2, (5000, 2))
    true = 1 / (1 + np.exp(-logits))
    truth, scores = rng.random(true.shape) < true, logits / 4 + 1
    calibration = Calibration.fit(scores, truth, np.ones(2, bool), multi_label=True)
    found = calibration.probabilities(scores)
    assert np.abs(found - true).mean() < 0.01
    assert f1_score(truth, calibration.chosen(found), average="macro") > f1_score(truth, true > 0.5, average="macro")


def test_whole_groups_are_held_out_and_a_rare_label_stays_in_training():
    truth = np.c_[np.arange(60) % 2 == 0, np.arange(60) == 7]
    data = Data([("text",)] * 60, truth, np.arange(60) // 6)
    for seed in range(5):
        for seen, unseen in [data.hold_out(seed), *data.folds(seed)]:
            assert len(unseen) and not set(data.groups[seen]) & set(data.groups[unseen])
        assert 7 in data.hold_out(seed)[0]


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: baseline("svm"), "The baselines are tfidf_svm"),
        (lambda: baseline("tfidf_svm", epochs=3), "no parameter 'epochs'. It has C"),
        (lambda: baseline("tfidf_svm", C=0).fit(*clauses()), "C must be a number above 0"),
        (lambda: baseline("textcnn", kernels=3).fit(*clauses()), "kernels must be a list"),
        (lambda: baseline("tfidf_svm").fit(["a"], ["A", "B"]), "1 rows and 2 labels"),
        (lambda: baseline("tfidf_svm", task="unfair_tos").fit([], []), "no labelled rows"),
        (lambda: baseline("tfidf_svm").fit(*clauses(), validation=0.1), "must be a pair"),
        (lambda: baseline("tfidf_svm").fit(*clauses(), validation=(["a"], ["Tax"])), "In the validation rows"),
    ],
)
def test_mistakes_are_explained(attempt, message):
    with pytest.raises(SettingError, match=message):
        attempt()


def test_a_clone_is_unfitted(fitted):
    with pytest.raises(NotFittedError):
        clone(fitted).predict(["text"])


def test_torch_is_not_imported_until_a_network_needs_it():
    code = (
        "import sys; from promptclf.classifiers.supervised import baseline\n"
        "baseline('transformer'), baseline('tfidf_svm').fit(['a b', 'c d'], ['A', 'B']).predict(['a b'])\n"
        "print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "accelerate", None)
    with pytest.raises(ModelError, match=r"textcnn needs accelerate. To add promptclf\[train\], run: "):
        baseline("textcnn").fit(*clauses())


@pytest.fixture
def saved(tmp_path):
    baseline("tfidf_svm").fit(*clauses()).save(tmp_path / "model")
    return tmp_path / "model"


def test_saving_is_private_and_replaces_only_a_model(saved, tmp_path):
    other = baseline("tfidf_svm").fit(["a", "b"], ["A", "B"])
    other.save(saved)
    assert list(load_classifier(saved).classes_) == ["A", "B"]
    if sys.platform != "win32":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (saved, *saved.iterdir())] == [0o700, 0o600]
    for path, message in ((tmp_path, "holds other files"), (saved / FILE, "is a file")):
        assert not is_saved_model(path)
        with pytest.raises(SettingError, match=message):
            other.save(path)
    with pytest.raises(ModelError, match="not a saved model"):
        load_classifier(tmp_path)


@pytest.mark.parametrize("harm", [lambda b: b[:-9], lambda b: b[:-1] + bytes([b[-1] ^ 1]), lambda b: b""])
def test_a_damaged_model_is_refused(saved, harm):
    (saved / FILE).write_bytes(harm((saved / FILE).read_bytes()))
    with pytest.raises(ModelError, match="is damaged"):
        load_classifier(saved)


@pytest.mark.parametrize(
    "change",
    [
        {"baseline": "os.system"},
        {"params": {"__class__": "os.system"}},
        {"bag": [[0, "os.system", ["a"]]]},
        {"baseline": "bow_mlp", "params": {"hidden": 10**9}},
    ],
)
def test_a_model_from_someone_else_names_no_code_and_no_endless_network(saved, change):
    archive = Archive.read(saved)
    archive.values |= change
    archive.write(saved)
    with pytest.raises(ModelError, match="is damaged"):
        load_classifier(saved)


def test_a_killed_runs_draft_is_not_in_the_way(saved):
    (saved / FILE).rename(saved / f".{FILE}.draft")
    baseline("tfidf_svm").fit(*clauses()).save(saved)
    assert is_saved_model(saved)


def test_two_spellings_of_a_contract_are_one_group():
    data, _ = Data.read(list("abcd"), ["No", "Yes"] * 2, Task(question="Is it?"), ["Acme Inc.", "acme  inc", "Bell", 1])
    assert data.groups.tolist() == [0, 0, 1, 2]


def test_a_newer_model_is_refused(saved):
    with safetensors.safe_open(saved / FILE, "np") as file:
        header = file.metadata()
    assert json.loads(header["model"])["baseline"] == "tfidf_svm"
    (saved / FILE).write_bytes(safetensors.numpy.save({"new": np.zeros(1)}, header | {"format_version": "2"}))
    with pytest.raises(ModelError, match="newer promptclf"):
        load_classifier(saved)


@pytest.mark.parametrize("labels", [["Audit", "Other", "Other"], [["Audit"], [], []]])
def test_a_label_that_cannot_be_held_out_is_still_given(labels):
    texts = ["The buyer may inspect the ledgers.", "The seller shall deliver goods.", "Fees are due monthly."]
    assert baseline("tfidf_svm").fit(texts * 4, labels * 4).classify(texts)[0].labels == ["Audit"]


def test_a_label_that_only_validation_rows_have_is_never_given():
    task = Task(question="Which?", labels=["Fee", "Law"], multi_label=True)
    texts = ["Fees are due.", "Ohio law governs."] * 6
    fitted = baseline("tfidf_svm", task=task).fit(texts, [["Fee"], []] * 6, validation=(texts, [["Fee"], ["Law"]] * 6))
    assert fitted.predict(texts[:2]).tolist() == [[1, 0], [0, 0]]
