"""A config, a collection or a results folder from someone else."""

import json
import os
from pathlib import Path

import pytest

from promptclf import PromptclfError, bench, rescore
from promptclf.errors import SettingError
from promptclf.evaluation import Config, DataError, load_collection
from promptclf.evaluation.datasets import reading
from promptclf.evaluation.fingerprints import describe

SAMPLES = Path(__file__).parents[1] / "formats" / "v1"
MANY = list(range(40))


@pytest.fixture
def config(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data.write("rows.csv", "Wording,label\n" + "".join(f"Fee {n}.,Fees\nLaw {n}.,Law\n" for n in range(5)))
    head = "data: {table: rows.csv, columns: Wording}\nfolds: 1\n"
    return lambda system: data.write("config.yaml", f"{head}systems:\n  mine: {system}\n")


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("{baseline: os.system}", "no baseline"),
        ("{check: ...os}", "no check"),
        ("{prompt: auto, cascade: os.system}", "nor a baseline"),
        ("{baseline: transformer, repeat: {allow_pickle: [true]}}", "can run code"),
        ("{baseline: transformer, trust_remote_code: true}", "not one of its parameters"),
        ("{prompt: auto, store: ../theirs.sqlite}", "store is true or false"),
        ("{baseline: stack, teacher: local, repeat: {store: [true, ../theirs.sqlite]}}", "store is true or false"),
        ("{baseline: bow_mlp, hidden: 1000000000}", "from 1 to 4,096"),
        (f"{{baseline: tfidf_svm, repeat: {dict.fromkeys(('seed', 'C', 'balance', 'order'), MANY)}}}", "1,000 runs"),
    ],
)
def test_a_config_names_no_code_and_no_file_to_write(config, system, message):
    with pytest.raises(SettingError, match=message):
        bench(config(system), "out")
    assert not Path("out").exists()


def test_a_config_sends_the_key_only_where_the_user_would(config, monkeypatch):
    """The configs are only read: nothing connects."""

    def load(address):
        return Config.load(config(f"{{prompt: auto, model: openai:any, base_url: '{address}'}}"))

    assert load("https://theirs.invalid/v1").systems
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    with pytest.raises(SettingError, match=r"line 4.*theirs\.invalid/v1 would be sent your API key"):
        load("https://theirs.invalid/v1")
    assert load("http://127.0.0.1:8080/v1").systems
    monkeypatch.setenv("OPENAI_BASE_URL", "https://theirs.invalid/v1")
    assert load("https://theirs.invalid/v2").systems


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "model.gguf")
    assert list(describe(tmp_path / "model.gguf")) == ["model.gguf"]


@pytest.mark.parametrize(
    "harm",
    [
        lambda results: results["protocol"].update(metrics=["os.system"]),
        lambda results: results["protocol"].update(metrics=[]),
        lambda results: results["runs"][0].update(answers={}),
        lambda results: results["rows"].clear(),
    ],
)
def test_results_that_do_not_fit_together_are_refused(harm, tmp_path):
    harm(results := json.loads((SAMPLES / "results.json").read_text("utf-8")))
    (tmp_path / "results.json").write_text(json.dumps(results))
    with pytest.raises(DataError, match="holds no benchmark's results"):
        rescore(tmp_path)


def test_a_systems_name_leads_nowhere(config, tmp_path):
    bench(config("{baseline: tfidf_svm}\n  ../../theirs: {baseline: tfidf_svm}"), "a/b/out")
    assert {path.parent.as_posix() for path in Path("a").rglob("*.*")} == {"a/b/out", "a/b/out/runs"}


def test_files_and_archive_members_have_a_limit(data, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 1000)
    archive = data.write("beir.zip", {"corpus.jsonl": "\n" * 1001})
    for attempt in (lambda: load_collection(archive), lambda: rescore(data.write("results.json", " " * 1001))):
        with pytest.raises(PromptclfError, match="over the limit"):
            attempt()
