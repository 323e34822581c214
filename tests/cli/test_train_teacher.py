import csv
import json
import stat
import sys
from pathlib import Path

import pytest

from promptclf import bench
from promptclf.classifiers.supervised import load_classifier
from promptclf.cli import main
from promptclf.errors import SettingError
from promptclf.models import AnswerStore

FEES = [f"The buyer pays invoice number {number} within a month." for number in range(6)]
LAW = [f"The law of Ohio governs order number {number} in full." for number in range(6)]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, server):
    monkeypatch.chdir(tmp_path)
    Path("task.yaml").write_text("question: Which topics?\nmulti_label: true\nlabels: [Fees, Law]")
    Path("clauses.csv").write_text("\n".join(["text", *FEES, *LAW]))

    def respond(body):
        text = body["messages"][-1]["content"]
        if "FAIL" in text:
            return server.completion(None, refusal="No.")
        answer = "Fees" if "invoice" in text else "Law" if "Ohio" in text else "None"
        return server.completion(json.dumps({"answer": answer}), usage={"prompt_tokens": 60})

    server.respond = respond

    def run(*arguments, teacher=True):
        hosted = ["--teacher", "openai:any", "--base-url", server.url, "--task", "task.yaml"] * teacher
        monkeypatch.setattr(sys, "argv", ["promptclf", "train", "-o", "model", *hosted, *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def table(name="model.model-labelled.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_given_labels_and_the_models_stay_apart(run):
    Path("clauses.csv").write_text("\n".join(["Text,Label", "=Pay rent.,fees", "Hello.,none", "FAIL,", *FEES, *LAW]))
    status, out, errors = run("clauses.csv")
    assert (status, errors) == (1, "Error: clauses.csv, row 4 is refused: No.\n")
    assert "12  model-labelled: teacher" in out and "not its accuracy" in out
    assert [(row["label"], row["model_label"], row["labelled_by"]) for row in table()[:4]] == [
        ("Fees", "", "given"),
        ("None", "", "given"),
        ("", "", ""),
        ("", "Fees", "model-labelled: teacher"),
    ]
    assert table()[0]["text"] == "'=Pay rent."
    assert stat.S_IMODE(Path("model.model-labelled.csv").stat().st_mode) == 0o600
    assert load_classifier("model").model_labelled_["rows"] == {"given": 2, "model-labelled: teacher": 12}
    assert run("clauses.csv")[1].splitlines()[1:] == out.splitlines()[1:]


def test_classify_says_that_a_student_learnt_from_a_model(run, monkeypatch, capsys):
    run("clauses.csv")
    monkeypatch.setattr(sys, "argv", ["promptclf", "classify", "clauses.csv", "--model", "model"])
    with pytest.raises(SystemExit):
        main()
    assert "model-labelled rows. Its teacher was any at" in capsys.readouterr().out


def test_a_folder_is_read_despite_a_bad_file_and_the_store_knows_its_contracts(run):
    Path("contracts").mkdir()
    for name, text in {"a.txt": " ".join(FEES), "b.md": " ".join(LAW), "c.pdf": "broken"}.items():
        Path("contracts", name).write_text(text)
    status, _, errors = run("contracts")
    assert status == 1 and "c.pdf is not a PDF" in errors
    assert [row["contract"] for row in table()] == ["contracts/a.txt"] * 6 + ["contracts/b.md"] * 6
    assert load_classifier("model").classify(["Ohio law governs."])[0].labels == ["Law"]
    assert [source.name for source in AnswerStore().sources()] == ["a", "b"]


def test_a_dry_run_sends_nothing_and_a_capped_run_resumes(run, server):
    status, out, _ = run("clauses.csv", "--dry-run", "--price", "1000,0")
    assert (status, server.requests) == (0, []) and "Price: about $" in out
    status, _, errors = run("clauses.csv", "--max-cost", "0.4", "--price", "1000,0")
    assert status == 1 and "run again" in errors and not Path("model").exists()
    assert 0 < len(server.requests) * 0.06 <= 0.4
    assert run("clauses.csv", "--price", "1000,0")[0] == 0
    prompts = [json.dumps(body["messages"]) for body in server.requests]
    assert len(prompts) == len(set(prompts))


def test_labels_typed_into_the_table_are_not_lost_and_teach_the_next_model(run):
    assert run("clauses.csv", "--no-store")[0] == 0 and not AnswerStore().path.exists()
    path = Path("model.model-labelled.csv")
    path.write_bytes(edited := path.read_bytes().replace(b",,Fees,", b",Law,Fees,", 1))
    assert "has labels that the inputs lack" in run("clauses.csv")[2]
    assert "is an input" in run(str(path))[2]
    assert "give it a --teacher" in run(str(path), "--task", "task.yaml", teacher=False)[2]
    assert path.read_bytes() == edited
    assert run(str(path), "-o", "second")[0] == 0
    assert [row["label"] for row in table("second.model-labelled.csv")] == ["Law"] + [""] * 11


@pytest.mark.parametrize(
    ("arguments", "teacher", "message"),
    [
        (["clauses.csv", "--teacher-rows", "many"], True, "a number or all"),
        (["clauses.csv", "--max-cost", "1", "--no-store"], True, "leave out --no-store"),
        (["clauses.csv", "--windows", "50"], True, "no --windows"),
        (["clauses.csv", "--label-column", "kind"], True, "no column 'kind'"),
        (["missing.pdf"], True, "does not exist"),
        (["."], True, "name a table itself"),
        (["clauses.csv", "--teacher", "local"], False, "needs --task"),
        (["clauses.csv", "--write", "2"], False, "add --teacher"),
        (["clauses.csv", "clauses.csv"], False, "one labelled table"),
    ],
)
def test_a_mistake_is_one_line_and_sends_nothing(run, server, arguments, teacher, message):
    status, out, errors = run(*arguments, teacher=teacher)
    assert (status, out, errors.count("\n"), server.requests) == (1, "", 1, [])
    assert message in errors


def test_a_benchmark_hides_the_training_labels_and_counts_the_teacher(run, server):
    # The training labels are the wrong way round.
    rows = [f"{text},{label}" for texts, label in ((FEES, "Law"), (LAW, "Fees")) for text in texts]
    Path("data.csv").write_text("\n".join(["text,label", *rows]))
    Path("test.csv").write_text("text,label\nPay the invoice.,Fees\nOhio law.,Law")
    system = {"baseline": "tfidf_svm", "teacher": "openai:any", "base_url": server.url, "teacher_rows": "all"}
    config = {"data": {"table": "data.csv", "test": "test.csv", "task": "task.yaml"}, "systems": {"student": system}}
    bench(config, "results")
    [saved] = [json.loads(path.read_text()) for path in Path("results/runs").iterdir()]
    assert [answer["labels"] for answer in saved["answers"].values()] == [["Fees"], ["Law"]]
    assert saved["fits"]["0"]["labels"] == 0
    assert saved["fits"]["0"]["usage"]["prompt_tokens"] == 60 * len(server.requests) > 0
    with pytest.raises(SettingError, match="whole number"):
        bench(config | {"systems": {"student": system | {"teacher_rows": -1}}})
