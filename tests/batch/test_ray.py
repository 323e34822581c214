import json
import os
import pickle
import secrets
import socket
import subprocess
import sys
import threading
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from promptclf import Task
from promptclf.batch import cluster
from promptclf.batch.cluster.driver import Driver
from promptclf.batch.cluster.stand_ins import Remote
from promptclf.batch.cluster.start import QUIET, private_folder
from promptclf.batch.cluster.workers import _Tickets
from promptclf.batch.portfolio import review_portfolio
from promptclf.batch.shared_rows import predictions_on_ray
from promptclf.classifiers import CascadeClassifier, PromptClassifier
from promptclf.classifiers.supervised.catalogue import baseline
from promptclf.cli import app
from promptclf.errors import CostLimitError
from promptclf.models import AnswerStore, CappedModel, Decision, Generation, Message, StoredModel, load_model
from promptclf.models.local.model import LocalModel
from promptclf.models.specs import is_hosted
from promptclf.progress import no_progress

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Ray has no clusters on Windows")

KEY, SECRET = "sk-never-leaves-the-driver", "Zanzibar"
POINTS = '{"points": [{"missing": "the colour", "question": "Which colour must the zebras be?"}]}'
SETTINGS = {
    "RAY_AUTH_TOKEN": secrets.token_hex(32),  # or Ray would write one in the home folder
    "RAY_worker_niceness": "0",  # or the workers would starve on a busy machine
}
PATIENCE = 600


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    """They have their own home and working folder, so that they find none of the driver's files."""
    home = tmp_path_factory.mktemp("nodes")
    with private_folder() as logs:
        variables = os.environ | QUIET | SETTINGS | {"PROMPTCLF_HOME": str(home), "RAY_TMPDIR": logs}
        command = [sys.executable, Path(__file__).with_name("cluster_nodes.py")]
        with subprocess.Popen(command, cwd=home, env=variables, stdin=-1, stdout=-1, text=True) as process:
            address, pids = json.loads(process.stdout.readline())
            yield SimpleNamespace(address=address, raylets=list(map(psutil.Process, pids)), home=home, logs=Path(logs))


def start(*arguments):
    command = [sys.executable, "-m", "promptclf", *map(str, arguments)]
    return subprocess.Popen(
        command, env=os.environ | SETTINGS | {"OPENAI_API_KEY": KEY}, stdout=-1, stderr=-1, text=True
    )


def here(*arguments):
    assert app(list(map(str, arguments)), standalone_mode=False) in (None, 0)


def workers_of(raylet):
    return [child for child in raylet.children() if "MapWorker" in " ".join(child.cmdline())]


def holding(folder, *words):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return [path for path in files if any(word.encode() in path.read_bytes() for word in words)]


class Stall:
    """Holds the server's answers until it has requests for two pieces of work, so that both workers are busy."""

    def __init__(self, server, piece_of):
        self.pieces, self.busy, self.release = set(), threading.Event(), threading.Event()
        respond = server.respond

        def stalled(body):
            if (piece := piece_of(body["messages"][-1]["content"])) is not None:
                self.pieces.add(piece)
                if len(self.pieces) > 1:
                    self.busy.set()
                self.release.wait(PATIENCE)
            return respond(body)

        server.respond = stalled

    def kill(self, process, victims):
        try:
            deadline = time.monotonic() + PATIENCE
            while not self.busy.wait(0.1):
                assert process.poll() is None, process.communicate()
                assert time.monotonic() < deadline, "The workers were never busy at once."
            found = victims()
            assert found
            for victim in found:
                victim.kill()
        finally:
            self.release.set()
        return process.communicate(timeout=PATIENCE)


def sent(server):
    requests = Counter(json.dumps(body, sort_keys=True) for body in server.requests)
    server.requests.clear()
    return requests


def reviews(folder):
    found = {path.relative_to(folder): json.loads(path.read_bytes()) for path in Path(folder).rglob("review.json")}
    return {path: (review["text"], review["model"], review["findings"]) for path, review in found.items()}


def test_a_review_loses_and_doubles_nothing_when_a_worker_is_killed(nodes, server):
    for number in range(5):
        (path := Path("deals", str(number), "msa.txt")).parent.mkdir(parents=True)
        path.write_text(f"{SECRET} shall deliver crate {number} promptly. Buyer shall use reasonable efforts.")
    Path("deals/cut.pdf").write_text("Not a PDF.")
    server.respond = lambda body: POINTS
    arguments = ["review", "deals", "--checks", "ambiguity,obligations", "--method", "attribute", "--docx"]
    arguments += ["--model", "openai:any", "--base-url", f"{server.url}?key={KEY}"]
    assert app([*arguments, "-o", "alone", "--no-store"], standalone_mode=False) == 1
    needed = sent(server)

    stall = Stall(server, lambda text: text if "crate" in text else None)
    with start(*arguments, "--ray", nodes.address) as process:
        out, errors = stall.kill(process, lambda: workers_of(nodes.raylets[1]))
    assert "5 contracts reviewed, 1 not reviewed" in out and out.count("Report: ") == 5, errors
    assert [line for line in errors.splitlines() if not line.startswith("Reviewing")] == [
        "Error: deals/cut.pdf is not a PDF file, despite its name: it is mislabelled or corrupt."
    ]
    assert reviews("reviews") == reviews("alone") and len(list(Path("reviews").rglob("review.docx"))) == 5
    assert sent(server) == Counter(set(needed))
    assert {Path(source.path) for source in AnswerStore().sources()} == set(Path("deals").resolve().glob("*/msa.txt"))
    assert not list(nodes.home.rglob("*.sqlite")) and not holding(nodes.logs, SECRET, KEY)
    here(*arguments[:1], *Path("deals").glob("*/msa.txt"), *arguments[2:], "-o", "again")
    assert not server.requests


def test_rows_stay_in_order_when_a_node_is_lost(nodes, server):
    rows = [
        {"id": number, "text": f"{SECRET} shall deliver crate {number // 4}, part {number}."} for number in range(30)
    ]
    rows[17]["text"] = " "
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    server.respond = lambda body: json.dumps({"answer": ["Yes", "No"][zlib.crc32(str(body["messages"]).encode()) % 2]})
    arguments = ["classify", "rows.jsonl", "--question", "Is it a duty?", "--method", "zero_shot"]
    arguments += ["--model", "openai:any", "--base-url", server.url]
    assert app([*arguments, "-o", "alone.jsonl", "--no-store"], standalone_mode=False) == 1
    needed = sent(server)

    stall = Stall(server, lambda text: next((n for n in range(1, 8) if f"crate {n}," in text), None))
    with start(*arguments, "-o", "shared.jsonl", "--ray", nodes.address) as process:
        _, errors = stall.kill(process, lambda: [nodes.raylets[1], *nodes.raylets[1].children()])
    assert process.returncode == 1 and Path("shared.jsonl").exists(), errors
    assert Path("shared.jsonl").read_text() == Path("alone.jsonl").read_text()
    assert sent(server) == needed
    assert not holding(nodes.logs, SECRET, KEY)


def test_our_own_cluster_runs_a_local_model_on_loopback_and_leaves_nothing(small_gguf, home):
    Path("deals").mkdir()
    Path("deals/a.txt").write_text(f"{SECRET} shall deliver the goods promptly.")
    options = {"checks": "ambiguity", "method": "direct", "store": False}
    review_portfolio("deals", "alone", model=LocalModel(small_gguf), **options)  # one that has written rounds otherwise
    arguments = ["--checks", "ambiguity", "--method", "direct", "--model", small_gguf, "--no-store"]
    addresses, started, programs = set(), set(), set()
    with start("review", "--ray", "deals", *arguments) as process, ThreadPoolExecutor(1) as pool:
        ended, driver = pool.submit(process.communicate, timeout=PATIENCE), psutil.Process(process.pid)
        while not ended.done():
            with suppress(psutil.Error):
                for each in [driver, *driver.children(recursive=True)]:
                    started.add(each)
                    programs.update(each.cmdline())
                    addresses |= {end.ip for link in each.net_connections() for end in (link.laddr, link.raddr) if end}
            threading.Event().wait(2)
    assert process.returncode == 0, ended.result()
    [(_, model, [found])], [(_, same_model, [expected])] = reviews("reviews").values(), reviews("alone").values()
    assert (model, found) == (same_model, expected | {"score": pytest.approx(expected["score"], abs=0.02)})
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert not [word for word in programs if word.endswith("dashboard.py")]
    [folder] = {word.partition("=")[2] for word in programs if word.startswith("--temp_dir=")}
    assert not Path(folder).exists() and not home.exists()
    assert not [each for each in psutil.wait_procs(started, timeout=60)[1] if each.status() != psutil.STATUS_ZOMBIE]


@pytest.fixture
def travel(monkeypatch):
    """Gives an object as a worker would have it, with no cluster between."""
    driver = Driver()
    monkeypatch.setattr(Remote, "send", driver.answer, raising=False)
    return SimpleNamespace(pack=driver.pack, to_worker=lambda value: driver.offer(lambda: value)())


def test_a_cost_cap_and_a_rate_limit_hold_for_all_workers_together(travel, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    running, most = [], []

    def respond(body):
        running.append(1)
        most.append(len(running))
        threading.Event().wait(0.02)
        running.pop()
        return server.completion("Hello", usage={"completion_tokens": 1})

    server.respond = respond
    hosted = load_model("openai:any", base_url=server.url, price=(0, 1e6), concurrency=2)
    model = StoredModel(CappedModel(hosted, 20), AnswerStore())
    assert KEY.encode() not in travel.pack(model) and is_hosted(travel.to_worker(model))

    def work(worker):
        with pytest.raises(CostLimitError):
            requests = [Generation([Message("user", f"{worker} {n}")], max_tokens=1) for n in range(25)]
            travel.to_worker(model).generate(requests)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert len(server.requests) == AnswerStore().count() == 20 and max(most) <= 2


def test_workers_share_a_request_without_waiting_for_each_other_s_own(travel, server):
    both = threading.Barrier(2, timeout=60)

    def respond(body):
        if (text := body["messages"][-1]["content"]) != "boilerplate":
            both.wait()
        return text

    def work(own):
        requests = [Generation([Message("user", text)]) for text in ("boilerplate", own, "boilerplate")]
        return [reply.text for reply in travel.to_worker(model).generate(requests)]

    server.respond = respond
    model = StoredModel(load_model("openai:any", base_url=server.url), AnswerStore())
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(work, "ab")) == [["boilerplate", own, "boilerplate"] for own in "ab"]
    assert len(server.requests) == 3


def test_a_worker_without_the_model_s_file_gets_it_and_stores_its_answers_with_the_driver(travel, small_gguf, home):
    Path("own.gguf").write_bytes(small_gguf.read_bytes())
    model = StoredModel(load_model("own.gguf"), AnswerStore("driver.sqlite"))
    parcel = travel.pack(model)
    os.utime("own.gguf", (1, 1))  # so the worker's file at that path is another
    theirs = pickle.loads(parcel)
    assert theirs.model.path.is_relative_to(home) and theirs.model.path.read_bytes() == small_gguf.read_bytes()
    request = Decision([Message("user", "Is water wet?")], ["Yes", "No"])
    assert theirs.decide([request]) == model.lookup([request])


@pytest.mark.parametrize("kind", ["prompt", "cascade", "trained"])
def test_a_classifier_gives_a_worker_the_same_predictions(kind, travel, small_gguf, monkeypatch):
    def shared(work, items, length, crashed):
        theirs = travel.to_worker(work)
        yield from reversed(list(enumerate(map(theirs, items))))

    workers = SimpleNamespace(count=2, map=shared)
    monkeypatch.setattr(cluster, "connect", lambda address, memory: nullcontext(workers))
    texts = [f"{party} shall {act}." for party in ("Buyer", "Seller", "Agent") for act in ("pay", "pay fees", "insure")]
    labels = ["Insurance" if "insure" in text else "Payment" for text in texts]
    task = Task(question="What is it about?", labels=["Payment", "Insurance"])
    classifier = {
        "prompt": lambda: PromptClassifier(task, "zero_shot", small_gguf),
        "cascade": lambda: CascadeClassifier(task, "tfidf_svm", model=small_gguf, budget=0.5).fit(texts, labels),
        "trained": lambda: baseline("tfidf_svm", task=task).fit(texts, labels),
    }[kind]()
    rows = [(text.replace("shall", "must"),) for text in texts]
    predictions = list(predictions_on_ray(classifier, rows, len(rows), "local", no_progress))
    stored = AnswerStore().count()
    assert predictions == classifier.classify(rows) and AnswerStore().count() == stored


def test_an_item_that_kills_its_workers_is_given_up_and_a_result_counts_once():
    tickets = _Tickets("ab", str.upper)
    assert [tickets.trade(7) for _ in range(cluster.TRIES + 1)] == [(True, "a")] * cluster.TRIES + [(False, "A")]
    assert (tickets.close(7), tickets.trade(7), tickets.close(7)) == (0, (False, None), None)
    assert (tickets.trade(3), tickets.close(3)) == ((True, "b"), 1)


def test_a_missing_extra_and_a_wrong_address_are_named(monkeypatch):
    Path("a.txt").write_text("Supplier shall deliver the goods.")
    with socket.socket() as deaf, pytest.raises(cluster.ClusterError, match="Cannot join the Ray cluster at 127"):
        deaf.bind(("127.0.0.1", 0))
        review_portfolio("a.txt", top=0, ray=f"127.0.0.1:{deaf.getsockname()[1]}")
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(cluster.ClusterError, match=r"promptclf\[ray\], run: "):
        review_portfolio("a.txt", ray=True)
