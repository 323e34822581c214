import sys
from pathlib import Path

import pytest

from promptclf.classifiers.supervised import load_classifier
from promptclf.cli import main

TOPICS = {"Arbitration": "disputes go to an arbitrator", "Choice of law": "the laws of Ohio govern"}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [f"{text} in case {i},{label},contract {i}" for i in range(8) for label, text in TOPICS.items()]
    Path("clauses.csv").write_text("\n".join(["text,label,contract", *rows]))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["promptclf", "train", "clauses.csv", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_it_saves_a_model_that_loads(run):
    status, out, errors = run("-o", "model", "--param", "C=2", "--param", "characters=False")
    assert (status, errors) == (0, "")
    assert "Macro-F1 on 16 held-out rows: 1.00 (a constant answer: 0.33)" in out
    loaded = load_classifier("model")
    assert (loaded.C, loaded.characters) == (2, False)
    assert list(loaded.predict(["an arbitrator decides"])) == ["Arbitration"]


def test_a_task_validation_rows_and_windows(run):
    status, out, _ = run("-o", "model", "--task", "unfair_tos", "--validation", "clauses.csv", "--windows", "12")
    assert status == 0
    assert "In no row: Limitation of liability" in out
    text = "the laws of Ohio govern in case 1" + " and so on" * 30 + " disputes go to an arbitrator in case 2"
    assert load_classifier("model").size == 12
    assert load_classifier("model").classify([text])[0].probabilities["Arbitration"] > 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "."], "holds other files"),
        (["-o", "clauses.csv/model"], "is a file"),
        (["-o", "model", "--baseline", "forest"], "no baseline 'forest'"),
        (["-o", "model", "--param", "C"], "NAME=VALUE"),
        (["-o", "model", "--param", "C=big"], "C must be a number"),
        (["-o", "model", "--windows", "0"], "size must be"),
        (["-o", "model", "--label-column", "kind"], "no column 'kind'"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(run, arguments, message):
    status, out, errors = run(*arguments)
    assert (status, out, errors.count("\n")) == (1, "", 1)
    assert message in errors
    assert not Path("model").exists()
