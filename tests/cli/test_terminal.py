"""What reaches the terminal, and what Ctrl-C leaves."""

import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest

from promptclf import Index
from promptclf.classifiers.supervised import linear
from promptclf.cli import main, terminal

DRIVING = "\x1b]0;title\x07\u202e"
HOSTED = "prompt: zero_shot, model: openai:any, calibrate: false"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"The fee is {n}.,Fees{DRIVING}\nThe law of state {n} governs.,Law\n" for n in range(10))
    Path("rows.csv").write_text("text,label\n" + rows, "utf-8")


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["promptclf", *arguments])
    with pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


def files():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file() and path.parts[0] != "home")


@pytest.mark.skipif(sys.platform == "win32", reason="a name there cannot hold a control code")
def test_no_label_name_or_template_drives_the_terminal(monkeypatch, capsys):
    Path(f"new{DRIVING}.txt").write_text(f"The fee is{DRIVING} due.", "utf-8")
    Path("method.j2").write_text(f'{{% extends "methods/zero_shot.j2" %}}{{# {DRIVING} #}}', "utf-8")
    for command in (
        ["train", "rows.csv", "-o", "model"],
        ["classify", f"new{DRIVING}.txt", "--model", "model"],
        ["review", f"new{DRIVING}.txt", "--checks", "model"],
        ["clauses", f"new{DRIVING}.txt"],
        ["methods", "method.j2"],
    ):
        assert run(monkeypatch, *command) == 0
    shown = "".join(capsys.readouterr())
    assert "]0;title" in shown and not set("\x1b\x07\u202e") & set(shown)


def test_a_step_is_not_markup(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with terminal.running() as progress:
        progress(f"[/bold]{DRIVING}", 1, 2)
    assert "[/bold] ]0;title" in capsys.readouterr().err


def test_stopped_training_leaves_the_earlier_model(monkeypatch, capsys):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    assert run(monkeypatch, "train", "rows.csv", "-o", "model") == 0
    before = {name: Path(name).read_bytes() for name in files()}
    monkeypatch.setattr(terminal.os, "_exit", sys.exit)
    for moment in ((linear, "fit_svms"), (Path, "replace")):  # as it learns, and as it saves
        with monkeypatch.context() as patch:
            patch.setattr(*moment, interrupt)
            assert run(patch, "train", "rows.csv", "-o", "model", "--param", "C=9") == 130
        assert "Stopped." in capsys.readouterr().err
        assert {name: Path(name).read_bytes() for name in files()} == before


def stopped(arguments, ready):
    """What a real process says to a real signal."""
    command = [sys.executable, "-m", "promptclf", *arguments]
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal) as process:
        try:
            while not ready() and process.poll() is None:
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 130 and "Traceback" not in errors, errors
    return errors


@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent there")
@pytest.mark.parametrize("command", ["bench", "train"])
def test_ctrl_c_waits_for_no_server_and_keeps_only_what_is_finished(command, server):
    stalled, release = threading.Event(), threading.Event()
    server.respond = lambda body: (stalled.set(), release.wait(), "{}")[-1]
    systems = f"{{svm: {{baseline: tfidf_svm}}, asked: {{{HOSTED}, base_url: '{server.url}'}}}}"
    Path("config.yaml").write_text(f"data: rows.csv\nfolds: 1\nsystems: {systems}")
    Path("lease.txt").write_text("The tenant shall pay the rent.")
    teaching = ["lease.txt", "--task", "unfair_tos", "--teacher", "openai:any", "--base-url", server.url]
    before = files()
    try:
        errors = stopped([command, *(["config.yaml"] if command == "bench" else teaching), "-o", "out"], stalled.is_set)
    finally:
        release.set()
    assert "run the same command to go on" in errors
    assert [name[:12] for name in files() if name not in before] == ["out/runs/svm"] * (command == "bench")


@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent there")
def test_a_stopped_index_goes_on(monkeypatch):
    Path("many.csv").write_text("text\n" + "".join(f"Order {n} is due in full on day {n}.\n" for n in range(5000)))
    begun = Path("index/index.sqlite").exists
    assert "run the same command" in stopped(["index", "many.csv", "--index", "index"], begun)
    Path("many.csv").write_text("text\nThe tenant shall pay the rent.\n")
    assert run(monkeypatch, "index", "many.csv", "--index", "index") == 0
    assert [hit.text for hit in Index("index").search("order rent")] == ["The tenant shall pay the rent."]
