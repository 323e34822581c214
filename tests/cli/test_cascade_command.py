import json
import re
import sys
from pathlib import Path

import pandas as pd
import pytest

from promptclf import Task
from promptclf.classifiers.labelled import LabelledTable
from promptclf.cli import main
from promptclf.cli.cascade import Cascade

CUES = {"Fees": ["invoices are due", "rent is paid"], "Law": ["Ohio courts decide", "English statutes govern"]}
NEW = ["Invoices are due and rent is paid.", "Ohio courts decide and English statutes govern.", "Zebra law."]


@pytest.fixture
def classify(server, tmp_path, monkeypatch, capsys):
    """Runs the command on NEW, beside a server that gives the label that the text names."""

    def run(*arguments, hosted=True):
        model = ["--model", "openai:any", "--base-url", server.url] * hosted
        command = ["promptclf", "classify", "new.csv", "--task", "topic.yaml", "-o", "out.jsonl", *model, *arguments]
        monkeypatch.setattr(sys, "argv", command)
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capsys.readouterr())

    def respond(body):
        text = body["messages"][-1]["content"].rpartition("Text: ")[2].partition("\n")[0]
        return json.dumps({"answer": "Law" if re.search("law|Ohio|English", text) else "Fees"})

    server.respond = respond
    monkeypatch.chdir(tmp_path)
    Path("topic.yaml").write_text("question: Which topic?\nlabels: [Fees, Law]\n")
    rows = [(f"Under part {n}, {cues[n % 2]}.", label) for n in range(50) for label, cues in CUES.items()]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv("train.csv", index=False)
    pd.DataFrame({"text": NEW}).to_csv("new.csv", index=False)
    return run


def results(column):
    return [json.loads(line)[column] for line in Path("out.jsonl").read_text().splitlines()]


def test_a_dry_run_foretells_what_reaches_the_model_and_each_row_says_whether_it_did(classify, server):
    options = ["--train", "train.csv", "--cascade", "tfidf_svm", "--budget", "0.1"]
    code, plan = classify(*options, "--dry-run")
    assert code == 0 and not server.requests and not Path("out.jsonl").exists()
    code, summary = classify(*options)
    share = f"of 3 ({sum(results('asked_llm')) / 3:.1%})"
    assert code == 0 and f"{share} would reach" in plan and f"{share} reached the language model" in summary
    assert f"{len(server.requests)} requests to send" in plan
    assert results("predicted") == [["Fees"], ["Law"], ["Law"]] and results("asked_llm")[2]


def test_rows_left_to_a_person_have_no_label_and_are_no_failure(classify, server):
    options = ["--cascade", "tfidf_svm", "--budget", "0", "--precision", "0.9", "--abstain"]
    code, summary = classify("--train", "train.csv", *options)
    assert (results("status")[2], results("predicted")[2]) == ("abstained", None)
    assert code == 0 and "left to a person" in summary and "failed" not in summary and not server.requests


def test_with_enough_labels_a_trained_model_is_the_default_unless_a_model_is_named(classify, server, home):
    code, summary = classify("--train", "train.csv", hosted=False)
    assert code == 0 and "answers alone" in summary and not home.exists()
    assert results("predicted")[:2] == [["Fees"], ["Law"]]
    assert classify("--train", "train.csv", "--dry-run", hosted=False)[0] == 0
    assert classify("--train", "train.csv")[0] == 0
    assert len(server.requests) == 3 and results("asked_llm") == [None] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--budget", "0.1"], "give --train"),
        (["--train", "train.csv", "--budget", "10"], "such as 0.1"),
        (["--train", "train.csv", "--cascade", "svm"], "nor a baseline"),
        (["--train", "train.csv", "--recall", "0.9"], "--abstain"),
        (["--train", "train.csv", "--budget", "0.1", "--no-calibrate"], "takes neither"),
    ],
)
def test_a_mistake_stops_the_command_before_any_request(classify, server, arguments, message):
    code, output = classify(*arguments)
    assert code == 1 and message in output and not server.requests


@pytest.mark.parametrize(
    ("counts", "descriptions", "trained"),
    [
        ((50, 49, 1), {}, True),
        ((50, 48, 1), {}, False),
        ((200, 38, 1), {}, False),
        ((50, 50, 0), {}, False),
        ((50, 50, 0), {"C": "the third"}, True),
    ],
)
def test_how_many_labels_are_enough(counts, descriptions, trained):
    task = Task(question="Which?", labels=["A", "B", "C"], descriptions=descriptions)
    labels = [(label,) for label, count in zip(task.labels, counts, strict=True) for _ in range(count)]
    known = LabelledTable(task, [("text",)] * len(labels), labels, None, None)
    assert bool(Cascade().settled(known, prompt_chosen=False)) == trained
