"""The quick form of eval/faults.py, and the faults of the machine itself."""

import resource
import runpy
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

from promptclf.models import AnswerStore

faults = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "eval" / "faults.py")))


@pytest.fixture
def run():
    with faults.trial(rows=160) as run:
        yield run


def test_a_run_survives_a_faulty_server_and_kills_and_then_asks_only_what_failed(run):
    faults.survive_kills(run, kills=3)
    assert {*faults.LASTING, "rejected parameter"} < set(run.server.faults)

    run.server.answered.clear()
    run.finish(run.start("again.csv"), "again.csv")
    assert sorted(run.server.answered.elements()) == [row for row in range(run.rows) if faults.fault_of(row)]


def test_two_runs_share_a_store(run):
    processes = {output: run.start(output) for output in ("one.jsonl", "two.csv")}
    for output, process in processes.items():
        run.finish(process, output)


def test_ctrl_c_says_how_to_go_on_and_waits_for_no_reply(run):
    run.server.held = 5
    process = run.start("out.csv", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    run.wait_for(20)
    process.send_signal(signal.SIGINT)
    assert "run the same command to go on" in process.communicate()[0]
    assert (process.returncode, run.files_with("Zanzibar")) == (130, {"answers.sqlite"})


@pytest.mark.parametrize(("options", "message"), [([], "answer store"), (["--no-store"], "cannot be written")])
def test_a_full_disk_is_named_and_leaves_no_output(run, options, message):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    process = run.start("out.jsonl", *options, preexec_fn=fill)
    said = process.communicate()[0]
    assert process.returncode == 1 and message in said and "Traceback" not in said
    assert not list(run.folder.glob("*out.*"))
    if options:
        assert not run.files_with("Zanzibar")
    else:
        stored = AnswerStore(run.store).count()
        assert stored > 0
        run.finish(run.start("out.jsonl"), "out.jsonl")
