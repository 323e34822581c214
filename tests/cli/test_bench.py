import csv
import json
import sys
from pathlib import Path

import pytest

from promptclf.cli import main


@pytest.fixture
def command(server, tmp_path, monkeypatch, capsys):
    """Runs promptclf beside a config with a trained and a hosted system."""
    monkeypatch.chdir(tmp_path)
    Path("work").mkdir()
    rows = [f"The fee is {n}.,Fees,deal {n}\nThe law of state {n} governs.,Law,deal {n}\n" for n in range(10)]
    Path("work/rows.csv").write_text("text,label,contract\n" + "".join(rows))
    hosted = f"prompt: zero_shot, model: openai:any, base_url: '{server.url}', price: [100, 0], calibrate: false"
    systems = f"  svm: {{baseline: tfidf_svm}}\n  '[/hosted]': {{{hosted}}}\n"
    Path("work/topics.yaml").write_text(f"data: rows.csv\nfolds: 2\nsystems:\n{systems}")
    server.respond = lambda body: json.dumps(
        {"answer": "Fees" if "fee is" in body["messages"][-1]["content"] else "Law"}
    )

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["promptclf", "bench", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


def table(path):
    return {row["System"]: row for row in csv.DictReader(Path(path).read_text("utf-8-sig").splitlines())}


def test_systems_are_run_one_by_one_and_scored_again(command, server):
    status, out, _ = command("work/topics.yaml", "--only", "svm")
    assert (status, server.requests) == (0, [])
    assert "Not run yet: [/hosted]." in out
    assert "Report: benchmarks/topics/report.html" in out

    assert command("work/topics.yaml")[0] == 0
    assert float(table("benchmarks/topics/leaderboard.csv")["[/hosted]"]["macro_f1"]) == 1
    assert float(table("benchmarks/topics/costs.csv")["[/hosted]"]["Dollars"]) == pytest.approx(0.7)
    assert server.url not in Path("benchmarks/topics/results.json").read_text().replace(f"any at {server.url}", "")

    status, out, _ = command("benchmarks/topics", "--metrics", "f1:Law", "-o", "again")
    assert (status, len(server.requests)) == (0, 20)
    assert out.split()[:2] == ["System", "f1:Law"]


def test_failed_rows_and_mistakes_set_the_exit_status(command, server):
    server.respond = lambda body: server.completion(None, refusal="No.")
    status, _, error = command("work/topics.yaml", "--only", "[/hosted]", "-o", "out")
    assert (status, error.splitlines()[-1]) == (1, "Error: Some rows failed, and count as wrong, for [/hosted].")
    assert "Warning: The test rows come from only 10 contracts" in error
    assert error.startswith("Warning: The data has no `task`, so [/hosted] will see only")
    assert [table("out/leaderboard.csv")["[/hosted]"][name] for name in ("Failed", "accuracy")] == ["20", "0.0"]
    assert command("absent.yaml") == (1, "", "Error: There is no config file absent.yaml.\n")
    assert "cannot be read" in command("work")[2]
    assert "is a table, not a config" in command("work/rows.csv")[2]
    Path("work/rows.csv").write_text("text,verdict\nPay.,Fees\n")
    assert "name one with `label_column` under `data`" in command("work/topics.yaml")[2]
