"""Whole commands, watched from outside the process, so that native libraries are seen too."""

import json
import logging
import os
import pickle
import subprocess
import sys
import zipfile
from base64 import b64encode
from pathlib import Path

import pytest

from promptclf import CascadeClassifier, PromptClassifier, Task
from promptclf.cli import app
from promptclf.models import AnswerStore

CONTRACT = """1. Services. Zanzibar Ltd shall promptly deliver the goods in reasonable condition.
2. Term. This Agreement lasts for one year, and either party may terminate it on notice.
3. Law. This Agreement is governed by the laws of Ohio.
"""
ROWS = {f"Zanzibar Ltd {act} {n}.": label for n in range(6) for act, label in [("pays", "Fees"), ("sues in", "Law")]}
TABLE = "text,label\n" + "".join(f"{text},{label}\n" for text, label in ROWS.items())
COMMANDS = """
import sys, warnings
from promptclf.cli import app

warnings.filterwarnings("error", category=EncodingWarning, module="promptclf")  # Windows' default is not UTF-8
model = ["--model", "hf:HuggingFaceTB/SmolLM2-135M-Instruct", *sys.argv[1:]]
for command in (
    ["review", "work/deal.txt", *model, "--top", "1", "--docx", "-o", "work/reviews"],
    ["classify", "work/deal.txt", "--question", "Is it about law?", *model, "--no-calibrate", "-o", "work/out.xlsx"],
    ["index", "work/deal.txt", "--index", "work/index"],
    ["search", "delivery", "--index", "work/index"],
    ["train", "work/rows.csv", "--baseline", "stack", "-o", "work/model"],
    ["bench", "work/bench.yaml", "-o", "work/bench"],
):
    assert not app(command, standalone_mode=False), command
"""


def holders(folder, text):
    """The files that hold the text, inside a workbook or a Word file too."""

    def parts(path):
        yield path.read_bytes()
        if path.suffix in (".xlsx", ".docx"):
            with zipfile.ZipFile(path) as archive:
                yield from map(archive.read, archive.namelist())

    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if any(text.encode() in part for part in parts(path))]


def test_once_the_models_are_fetched_nothing_connects_and_text_is_only_where_it_was_asked_for(
    program, small_gguf, tmp_path, home
):
    home.mkdir()
    (home / "models").symlink_to(next(folder for folder in small_gguf.parents if folder.name == "models"))

    def run(name, before=(), options=()):
        (folder := tmp_path / name / "work").mkdir(parents=True)
        (folder / "deal.txt").write_text(CONTRACT)
        (folder / "rows.csv").write_text(TABLE)
        (folder / "bench.yaml").write_text("data: rows.csv\nfolds: 2\nsystems: {svm: {baseline: tfidf_svm}}\n")
        command = [*before, sys.executable, "-X", "warn_default_encoding", "-c", COMMANDS, *options]
        subprocess.run(command, cwd=folder.parent, env=os.environ | {"TMPDIR": str(folder.parent)}, check=True)

    def strays():
        return [path for path in holders(tmp_path, "Zanzibar") if "work" not in path.relative_to(tmp_path).parts]

    run("fetching")
    assert strays() == [home / "answers.sqlite"]
    app(["cache", "clear", "deal"], standalone_mode=False)
    assert strays() == []

    trace = tmp_path / "trace"
    watched = [program("strace"), "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", trace]
    run("watched", watched, ["--no-store"])
    assert "exited with 0" in trace.read_text()
    assert [line for line in trace.read_text().splitlines() if "AF_INET" in line] == []
    assert strays() == []


@pytest.fixture
def echo(server, tmp_path, monkeypatch):
    """A server that reasons by quoting its prompt, picks the first option, and names the key in its errors."""

    def respond(body):
        prompt, form = body["messages"][-1]["content"], json.dumps(body.get("response_format"))
        if "sues in 5" in prompt:
            return 400, {
                "message": f"Refused for {server.addressed[-1][1]['Authorization']} at {server.addressed[-1][0]}"
            }
        if '"enum"' in form:
            return json.dumps({"answer": json.JSONDecoder().raw_decode(form.partition('"enum": ')[2])[0][0]})
        return '{"points": []}' if "points" in form else prompt

    server.respond = respond
    monkeypatch.chdir(tmp_path)
    return server


def test_a_purge_wipes_one_contract_from_free_pages_and_keeps_the_others(echo, home):
    for name in ("Zanzibar", "Timbuktu"):
        Path(f"{name[0]}.txt").write_text(CONTRACT.replace("Zanzibar", name).replace("This", f"This {name}"))
        options = ["--question", "Is it law?", "--method", "cot", "--model", "openai:any", "--base-url", echo.url]
        assert not app(["classify", f"{name[0]}.txt", *options], standalone_mode=False)
    assert holders(home, "Zanzibar") == holders(home, "Timbuktu") == [AnswerStore().path]

    app(["cache", "clear", "Z.txt"], standalone_mode=False)
    assert not holders(home, "Zanzibar") and holders(home, "Timbuktu")
    app(["cache", "clear"], standalone_mode=False)
    assert not holders(home, "Timbuktu")


@pytest.mark.parametrize("place", ["environment", "password", "query"])
def test_a_key_is_in_no_log_store_report_or_saved_estimator(place, echo, tmp_path, monkeypatch, caplog, capfd):
    key = "sk-not-a-real-key"
    url = {"password": echo.url.replace("//", f"//me:{key}@"), "query": f"{echo.url}?key={key}"}.get(place, echo.url)
    if place == "environment":
        monkeypatch.setenv("OPENAI_API_KEY", key)
    caplog.set_level(logging.DEBUG, "promptclf")
    Path("deal.txt").write_text(f"{CONTRACT}4. Suits. Zanzibar Ltd sues in 5 courts at most, as appropriate.")
    Path("rows.csv").write_text(TABLE)
    system = f'{{prompt: zero_shot, model: "openai:any", base_url: "{url}"}}'
    Path("bench.yaml").write_text(f"data: rows.csv\nfolds: 2\nsystems:\n  asked: {system}\n")
    Path("task.yaml").write_text("question: What is it about?\nlabels: [Fees, Law]\n")

    hosted = ["--model", "openai:any", "--base-url", url]
    for command in (
        ["review", "deal.txt", "--checks", "ambiguity", "--method", "attribute", "--docx", *hosted],
        ["classify", "rows.csv", "--task", "task.yaml", "--method", "zero_shot", "-o", "out.xlsx", *hosted],
        ["bench", "bench.yaml"],
    ):
        assert app(command, standalone_mode=False) == 1, command  # a row is refused
    app(
        ["train", "deal.txt", "rows.csv", "--task", "task.yaml", "--teacher", *hosted[1:], "-o", "student"],
        standalone_mode=False,
    )
    assert Path("student").is_dir()
    Path("bench.yaml").unlink()

    task, options = Task.load("task.yaml"), {"model": "openai:any", "base_url": url}
    for classifier in (
        PromptClassifier(task, "zero_shot", **options),
        CascadeClassifier(task=task, cheap="tfidf_svm", budget=0.5, **options),
    ):
        classifier.fit(list(ROWS), list(ROWS.values())).classify(["Zanzibar Ltd pays and sues."])
        Path(f"{type(classifier).__name__}.pickle").write_bytes(pickle.dumps(classifier))

    assert holders(tmp_path, "Refused for")
    said = "".join([*capfd.readouterr(), caplog.text])
    for form in (key, b64encode(f"me:{key}".encode()).decode()):
        assert holders(tmp_path, form) == [] and form not in said
