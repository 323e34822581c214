import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import docx
import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from promptclf import Review
from promptclf.batch.ledger import LEDGER
from promptclf.reports import REPORT_FILES
from promptclf.retrieval import embedder, reader

REPLY = '{"points": [{"missing": "the colour", "question": "Which colour must the zebras be?"}]}'


def start(*arguments, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "promptclf", *map(str, arguments)],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=None
        if os.name == "nt"
        else lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
        text=True,
    )


def run(*arguments, **environment):
    process = start(*arguments, **environment)
    out, errors = process.communicate()
    return process.returncode, out, errors


def result(stem="sponsorship-agreement"):
    return Review.model_validate_json(Path("reviews", stem, "review.json").read_bytes())


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def hosted(server):
    server.respond = lambda body: REPLY
    return ["--model", "openai:any", "--base-url", server.url, "--checks", "ambiguity", "--method", "attribute"]


def test_a_review_on_a_local_model_needs_no_hub_and_no_store_keeps_nothing(example, small_gguf, free_port):
    arguments = ["review", example, "--model", small_gguf, "--top", "2", "--no-store"]
    assert run(*arguments)[0] == 0  # fetches the embedder and the reader
    # Any file that a library keeps for itself, such as ONNX Runtime's queue of usage events, would land here too.
    folders = {"HOME": os.curdir, "XDG_CACHE_HOME": str(Path.cwd()), "HF_HUB_CACHE": HF_HUB_CACHE}
    switches = {"ORT_DISABLE_TELEMETRY": "0", "CI": ""}
    code, out, _ = run(*arguments, HF_ENDPOINT=f"http://127.0.0.1:{free_port()}", **folders, **switches)
    assert code == 0
    assert {check.name: check.read for check in result().checks}["ambiguity"]["attributes"] == 2
    assert f"{len(result().unexamined)} flagged but not examined" in " ".join(out.split())
    assert sorted(path.name for path in Path().rglob("*") if path.is_file()) == sorted([*REPORT_FILES, LEDGER])


def test_the_same_job_runs_on_llama_server(example, llama_server):
    code, _, errors = run("review", example, "--model", "openai:small", "--top", "2", OPENAI_BASE_URL=llama_server)
    assert code == 0, errors
    assert result().examined[0].questions


def test_a_killed_run_repeats_no_stored_request(example, server, hosted):
    stalled, release = threading.Semaphore(0), threading.Event()
    answers = threading.Semaphore(10)

    def respond(body):
        if not answers.acquire(blocking=False):
            stalled.release()
            release.wait()
        return REPLY

    server.respond = respond
    with start("review", example, *hosted, "--concurrency", "8") as process:
        for _ in range(8):  # every connection is stalled, so ten answers have been stored
            assert stalled.acquire(timeout=120)
        process.kill()
    release.set()
    assert [path.name for path in Path("reviews").iterdir()] == [LEDGER]

    server.requests.clear()
    assert run("review", example, *hosted)[0] == 0
    assert len(server.requests) == result().checks[0].read["attributes"] - 10


def test_cache_shows_and_removes_one_contract_or_all(example, hosted, home):
    Path("secret.txt").write_text("Zanzibar Holdings shall deliver promptly.")
    run("review", example, "secret.txt", *hosted)
    shown = run("cache")[1]
    assert str(home) in shown and "secret.txt: 1 answer" in shown

    Path("secret.txt").rename("moved.txt")
    assert "Removed 1 answer" in run("cache", "clear", "moved.txt")[1]
    stored = (home / "answers.sqlite").read_bytes()
    assert b"Zanzibar" not in stored and b"Tickets" in stored
    assert run("cache", "clear", "moved.txt")[0] == 1
    assert run("cache", "clear")[0] == 0
    assert not list(home.iterdir())


def test_failed_sentences_are_reported_and_the_exit_status_says_so(example, server, hosted):
    server.respond = lambda body: "No JSON" if "Audit" in body["messages"][-1]["content"] else REPLY
    code, _, errors = run("review", example, *hosted)
    assert code == 1
    assert f"{len(result().failed)} passages" in errors
    assert result().examined


def test_one_bad_file_stops_no_other(example):
    Path("cut.docx").write_bytes(b"PK\x03\x04 and no more")
    Path("reviews/review").mkdir(parents=True)
    Path("reviews/blocked").touch()  # where its folder would be
    own = shutil.copy(example, "reviews/review/review.html")  # where its report would be
    bad = {
        "gone.txt": "not exist",
        "cut.docx": "damaged",
        own: "be replaced",
        shutil.copy(example, "blocked"): "blocked",
    }
    code, _, errors = run("review", *bad, example, "--checks", "ambiguity", "--top", "0", "--docx")
    assert code == 1
    assert all(cause in line for cause, line in zip(bad.values(), errors.splitlines(), strict=True))
    assert Path(own).read_bytes() == example.read_bytes()
    assert (
        len(docx.Document("reviews/sponsorship-agreement/review.docx").comments)
        == sum(f.tier != "low" for f in result().unexamined)
        > 0
    )


def test_an_attachment_answers_and_can_be_cleared(server, home):
    Path("order.txt").write_text("Supplier shall promptly deliver reasonable goods.")
    Path("prices.txt").write_text("Each crate costs five euros.")
    Path("master.txt").write_text("The goods are grown on the island of Zanzibar.")
    points = '{"points": [{"missing": "the island", "question": "On which island are the goods grown?"}]}'
    server.respond = lambda body: '{"answer": "Yes"}' if "Zanzibar" in str(body) else points
    model = ["--model", "openai:any", "--base-url", server.url]
    code, _, errors = run("review", "order.txt", "--with", "prices.txt", "--with", "master.txt", *model)
    assert code == 0, errors
    assert [span.document for span in result("order").answered[0].questions[0].evidence] == ["master.txt"]
    assert b"Zanzibar" in (home / "answers.sqlite").read_bytes()
    assert run("cache", "clear", "master.txt")[0] == 0
    assert b"Zanzibar" not in (home / "answers.sqlite").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("empty.txt", "is empty"),
        ("binary.txt", "binary data"),
        ("a.txt --recall 90", "recall must be"),
        ("a.txt --ray head", "HOST:PORT"),
        ("a.txt --with gone.pdf", "gone.pdf does not exist"),
        ("a.txt --top some", "--top must be"),
        ("a.txt -o empty.txt", "empty.txt"),
        ("a.txt --model gpt", "Unknown model 'gpt'"),
        ("a.txt --model gone.gguf", "no model file"),
        ("a.txt --model broken.gguf", "Cannot load"),
        ("a.txt --model hf:owner/refused", "HTTP 403"),
        ("a.txt", "Cannot download HuggingFaceTB/SmolLM2-1.7B-Instruct"),
        ("a.txt --model openai:any --base-url http://127.0.0.1:{port}/v1", "Cannot reach http://127.0.0.1"),
        ("a.txt --model openai:any", "OPENAI_API_KEY"),
    ],
)
def test_an_error_is_one_line(arguments, message, example, server, free_port):
    embedder(), reader()  # fetched, so that only the fault under test is met
    shutil.copy(example, "a.txt")
    Path("empty.txt").touch()
    for name in ("binary.txt", "broken.gguf"):
        Path(name).write_bytes(bytes(range(256)))
    hub = server.url.removesuffix("/v1")  # refuses every download
    arguments = arguments.format(port=free_port()).split()
    code, out, errors = run("review", *arguments, "--checks", "ambiguity", HF_ENDPOINT=hub)
    assert (code, out) == (1, "")
    assert message in errors
    assert len(errors.splitlines()) == 1


def test_clauses_prints_offsets_that_match_in_any_locale():
    text = "1. Fees. Buyer pays €5 \x1b[2J monthly. Seller delivers the goods."
    Path("a.txt").write_text(text, encoding="utf-8")
    clauses = json.loads(run("clauses", "a.txt", "--json")[1])
    assert [text[clause["start"] : clause["end"]] for clause in clauses] == [clause["text"] for clause in clauses]
    assert (clauses[-1]["section"], clauses[-1]["page"]) == ("1", None)
    code, out, _ = run("clauses", "a.txt", PYTHONIOENCODING="ascii")
    assert code == 0 and "Seller delivers" in out and "\x1b" not in out


@pytest.mark.skipif(os.name == "nt", reason="no SIGINT")
def test_ctrl_c_does_not_wait_for_a_stalled_server(example, server, hosted):
    stalled, release = threading.Event(), threading.Event()
    server.respond = lambda body: (stalled.set(), release.wait(), REPLY)[-1]
    with start("review", example, *hosted) as process:
        try:
            assert stalled.wait(120)
            process.send_signal(signal.SIGINT)
            assert "run the same command" in process.communicate(timeout=120)[1]
        finally:
            release.set()
    assert process.returncode == 130


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_not_utf8(hosted):
    name = os.fsdecode(b"caf\xe9.txt")
    Path(name).write_text("Supplier shall deliver the goods promptly.")
    assert run("review", name, *hosted)[0] == 0
    assert "Removed 1 answer" in run("cache", "clear", name)[1]


def test_a_full_review_is_summed_up_and_puts_the_user_s_side_first(example):
    Path("other.txt").write_text("Supplier shall deliver the goods. Buyer shall pay for them.")
    code, out, errors = run("review", "other.txt", example, "--top", "0", "--party", "tickets", "--checklist", "nda")
    assert code == 1 and "other.txt: 'tickets' is not a party" in errors
    assert all(f"  {check.title}: " in out for check in result().checks) and len(result().checks) == 7
    assert result().party == result().of("obligations")[0].party == "Tickets"


def test_a_folder_is_summed_up_and_a_second_run_skips_it():
    for name in ("deals/2026/msa.txt", "deals/2027/msa.txt", "deals/cut.pdf"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("Supplier shall deliver the goods promptly.")
    arguments = ["review", "deals", "--checks", "ambiguity", "--top", "0"]
    code, out, errors = run(*arguments)
    assert (code, out.count("Report: "), len(errors.splitlines())) == (1, 2, 1)
    assert "2 contracts reviewed, 1 not reviewed" in out and "portfolio.html" in out
    Path("deals/cut.pdf").unlink()
    code, out, _ = run(*arguments)
    assert code == 0 and out.startswith("0 contracts reviewed, 2 done already")
