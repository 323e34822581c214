"""The quick form of eval/faults.py, and the faults of the machine itself."""

import os
import runpy
import shutil
import signal
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants as hub

from promptclf.errors import ModelError
from promptclf.models import AnswerStore, Decision, Message, load_model
from promptclf.models.damage import check_seal, seal
from promptclf.models.hub import hub_file

resource = pytest.importorskip("resource", reason="Windows has neither these limits nor these signals")

faults = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "eval" / "faults.py")))


@pytest.fixture
def run():
    with faults.trial(rows=160) as run:
        yield run


def as_in_a_terminal():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))


def start(*arguments, **process):
    command = [sys.executable, "-m", "promptclf", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **process)


def test_a_run_survives_a_faulty_server_and_kills_and_then_asks_only_what_failed(run):
    faults.survive_kills(run, kills=3)
    assert {*faults.LASTING, "rejected parameter"} < set(run.server.faults)

    run.server.answered.clear()
    run.finish(run.start("again.csv"), "again.csv")
    assert sorted(run.server.answered.elements()) == [row for row in range(run.rows) if faults.fault_of(row)]

    faults.survive_a_kill_while_writing(run, "last.csv")


def test_two_runs_share_a_store(run):
    processes = {output: run.start(output) for output in ("one.jsonl", "two.csv")}
    for output, process in processes.items():
        run.finish(process, output)


def test_ctrl_c_says_how_to_go_on_and_waits_for_no_reply(run):
    run.server.held = 5
    process = run.start("out.csv", preexec_fn=as_in_a_terminal)
    run.wait_for(20)
    process.send_signal(signal.SIGINT)
    assert "run the same command to go on" in process.communicate()[0]
    assert (process.returncode, run.files_with("Zanzibar")) == (130, {"answers.sqlite"})

    run.server.held = None
    run.finish(run.start("out.csv"), "out.csv")
    assert run.server.answered.total() <= run.rows + faults.CONCURRENCY


def test_ctrl_c_stops_a_local_model_and_keeps_its_answers(small_gguf, tmp_path):
    rows = "".join(f"Clause {row} says that the buyer shall pay {row} dollars.\n" for row in range(5000))
    (tmp_path / "rows.csv").write_text(f"text\n{rows}")
    arguments = ["rows.csv", "--question", "Is it about law?", "--no-calibrate", "--model", small_gguf]
    with start("classify", *arguments, cwd=tmp_path, preexec_fn=as_in_a_terminal) as process:
        while not (before := AnswerStore().count()) and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert "run the same command to go on" in process.communicate()[0]
    assert process.returncode == 130 and 0 < before <= AnswerStore().count() < 500
    assert not list(tmp_path.glob("*classified*"))


@pytest.mark.parametrize(("options", "message"), [([], "answer store"), (["--no-store"], "cannot be written")])
def test_a_full_disk_is_named_and_leaves_no_output(run, options, message):
    process = run.start("out.jsonl", *options, preexec_fn=fill_the_disk)
    said = process.communicate()[0]
    assert process.returncode == 1 and message in said and "Traceback" not in said
    assert not list(run.folder.glob("*out.*"))
    if options:
        assert not run.files_with("Zanzibar")
    else:
        stored = AnswerStore(run.store).count()
        assert stored > 0
        run.finish(run.start("out.jsonl"), "out.jsonl")


def test_a_full_disk_leaves_the_earlier_report_whole(example, tmp_path):
    def review(*options, **process):
        arguments = [example, "--checks", "obligations", "--top", "0", *options]
        process = start("review", *arguments, cwd=tmp_path, **process)
        return process.communicate()[0], process.returncode

    assert review()[1] == 0
    folder = tmp_path / "reviews" / example.stem
    page, names = (folder / "review.html").read_bytes(), sorted(folder.iterdir())
    said, code = review("--party", "Tickets", preexec_fn=fill_the_disk)
    assert code == 1 and "File too large" in said and "Traceback" not in said
    assert (folder / "review.html").read_bytes() == page and sorted(folder.iterdir()) == names


def test_a_damaged_store_is_named_and_its_remedy_works(run, monkeypatch):
    run.finish(run.start("first.csv"), "first.csv")
    os.truncate(run.store, run.store.stat().st_size // 2)
    process = run.start("out.csv")
    said = process.communicate()[0]
    assert process.returncode == 1 and "`promptclf cache clear`" in said and "Traceback" not in said
    assert not list(run.folder.glob("*out.*"))

    monkeypatch.setenv("PROMPTCLF_HOME", str(run.store.parent))
    start("cache", "clear").communicate()
    run.finish(run.start("out.csv"), "out.csv")


HARMS = {
    "cut short": lambda whole: whole[: len(whole) // 2],
    "header": lambda whole: whole[:2000] + b"\xff" * 4096 + whole[6096:],
    "weights": lambda whole: whole[: len(whole) // 2] + b"\xff" * 4096 + whole[len(whole) // 2 + 4096 :],
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_gguf_gives_no_answer(harm, small_gguf, tmp_path):
    (path := tmp_path / "harmed.gguf").write_bytes(HARMS[harm](small_gguf.read_bytes()))
    with pytest.raises(ModelError, match=r"harmed\.gguf.*damaged"):
        load_model(path).decide([Decision([Message("user", "Is the sky blue?")], ["Yes", "No"])])


def test_a_converted_model_is_refused_once_its_bytes_change(small_gguf, tmp_path):
    """Weights of zero load and run, so only the checksum can tell."""
    shutil.copytree(small_gguf.parent, tmp_path / "copy")
    path, later = tmp_path / "copy" / small_gguf.name, time.time() + 60
    os.utime(path, (later, later))
    assert load_model(path).identity
    with path.open("rb+") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(100_000))
    with pytest.raises(ModelError, match="checksum has changed"):
        load_model(path)


def test_a_model_that_is_made_again_gets_a_new_checksum(tmp_path):
    draft, target = tmp_path / "draft", tmp_path / "model.gguf"
    for content in (b"first", b"second"):
        draft.write_bytes(content)
        seal(draft, target)
        os.utime(target, (time.time() + 60,) * 2)
        check_seal(target)
    assert target.read_bytes() == b"second"


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("embedding", "embedder"),
        ("reader", "reader"),
        ("entailment", "cross_encoder"),
        ("relevance", "relevance_model"),
    ],
)
def test_a_damaged_download_names_the_folder_to_delete(name, load, tmp_path, monkeypatch):
    module, folders = import_module(f"promptclf.retrieval.{name}"), set()

    def cut_short(repo, name, revision):
        whole = hub_file(repo, name, revision)
        folders.update(whole.parents)
        with whole.open("rb") as file:
            (path := tmp_path / whole.name).write_bytes(file.read(10_000_000))
        return path

    monkeypatch.setattr(module, "hub_file", cut_short)
    with pytest.raises(ModelError, match="damaged") as raised:
        getattr(module, load).__wrapped__()  # past the process's own copy
    [folder] = [folder for folder in folders if folder.parent == Path(hub.HF_HUB_CACHE)]
    assert f"delete {folder}," in str(raised.value)
