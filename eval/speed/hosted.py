"""A hosted run, against a loopback server with latency and a rate limit, and a run whose answers are all stored."""

import argparse
import json
import math
import sys
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path
from random import Random

from processes import job_for, run_classify, run_side, write_rows
from workloads import LARGER, Row, Workload, sized

from promptclf import PromptClassifier, Task, load_model
from promptclf.evaluation.datasets import load_dataset
from promptclf.models import AnswerStore, Model, Reply, StoredModel
from promptclf.models.store import Source

LATENCY, RATE = 0.4, 40  # seconds; requests a second, of which one second's worth may come at once
HOSTED_ROWS, CACHED_ROWS, DSPY_CACHED_ROWS = 100, 10_000, 200  # in the small run
TASK = Task(name="liability", question="Does the clause limit the provider's liability?")


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, latency: float, rate: float) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.latency, self.rate, self.lock = latency, rate, threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reset()

    def reset(self) -> None:
        self.room, self.filled, self.answered, self.refused = self.rate, time.monotonic(), 0, 0

    def wait(self) -> float:
        """Take a request from the bucket, or say in how many seconds there will be one."""
        with self.lock:
            now = time.monotonic()
            self.room, self.filled = min(self.rate, self.room + (now - self.filled) * self.rate), now
            if self.room < 1:
                self.refused += 1
                return (1 - self.room) / self.rate
            self.room, self.answered = self.room - 1, self.answered + 1
            return 0


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"]))
        if wait := self.server.wait():
            headers = {"retry-after-ms": math.ceil(wait * 1000), "retry-after": math.ceil(wait)}
            return self.send(429, {"error": {"message": "Rate limit reached"}}, headers)
        time.sleep(self.server.latency)
        scores = [{"token": label, "logprob": math.log(chance)} for label, chance in chances(request).items()]
        best, opening = max(scores, key=lambda score: score["logprob"]), '{"answer": "'
        tokens = [{"token": opening, "logprob": 0}, best | {"top_logprobs": scores}]
        message = {"role": "assistant", "content": json.dumps(dict.fromkeys(("answer", "label"), best["token"]))}
        choice = {"index": 0, "message": message, "finish_reason": "stop", "logprobs": {"content": tokens}}
        usage = {"prompt_tokens": len(request) // 4, "completion_tokens": 6, "total_tokens": len(request) // 4 + 6}
        return self.send(200, {"id": "0", "model": "local", "choices": [choice], "usage": usage}, {})

    def send(self, status: int, body: object, headers: dict[str, object]) -> None:
        content = json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json", "Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments: object) -> None:
        pass


def chances(request: bytes) -> dict[str, float]:
    yes = (zlib.crc32(request) % 997 + 1) / 1000
    return {"Yes": yes, "No": 1 - yes}


@contextmanager
def serving(latency: float, rate: float) -> Iterator[Server]:
    with Server(latency, rate) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def workload(count: int, options: argparse.Namespace) -> Workload:
    """Real sentences, numbered so that no two rows are the same."""
    rows, count = load_dataset("unfair_tos").rows, math.ceil(count * options.scale)
    numbered = zip(range(count * (LARGER + 1)), cycle(Random(options.seed).sample(rows, len(rows))))
    return Workload(TASK, *sized([Row((f"{number}. {row.fields[0]}",), ()) for number, row in numbered], count))


def limited(name: str, options: argparse.Namespace, folder: Path) -> None:
    """We run with our defaults, and store each answer. The peers get just the threads that the limit needs."""
    work, peer = workload(HOSTED_ROWS, options), options.peers / "bin" / "python"
    print(f"\n{name}: {RATE} requests a second, {LATENCY} s each")
    print(f"Side | {len(work.small)} rows, s | {len(work.large)} rows, s | Share of the limit | 429s | No answer")
    with serving(LATENCY, RATE) as server:
        store, workers = str(folder / "store.sqlite"), math.ceil(RATE * LATENCY) + 1
        job, reach = job_for(work, url=server.url, workers=workers), ("--model=openai:local", "--base-url", server.url)
        sides = {
            "python": lambda: run_side(
                sys.executable, "ours.py", job | {"model": "openai:local", "store": store}, folder, server.reset
            ),
            "command": lambda: run_classify(work, folder, *reach, between=server.reset, PROMPTCLF_HOME=str(folder)),
            "scikit-llm": lambda: run_side(peer, "scikit_llm.py", job, folder, server.reset),
            "dspy": lambda: run_side(peer, "dspy_program.py", job, folder, server.reset),
        }
        for side in filter(sides.__contains__, options.sides):
            timing = sides[side]()
            share = server.answered / (RATE + RATE * (timing.large - LATENCY))
            figures = f"{timing.small:.1f}", f"{timing.large:.1f}", f"{share:.2f}", server.refused
            print(side, *figures, timing.answers.count(None), sep=" | ", flush=True)


class Instant(Model):
    """Fills the store in a hosted model's name, with no requests."""

    def __init__(self, identity: str) -> None:
        self.identity = identity

    def answer_in_groups(self, requests):
        yield list(self.answer(requests))

    def answer(self, requests):
        for position, request in enumerate(requests):
            scores = chances(request.messages[-1].content.encode())
            yield position, Reply(text=max(scores, key=scores.get), probabilities=scores)


def cached(name: str, options: argparse.Namespace, folder: Path) -> None:
    """The second of two equal runs. `zero_shot` shortens the first; a finished row costs the same by any method."""
    work = replace(workload(CACHED_ROWS, options), settings={"method": "zero_shot"})
    print(f"\n{name}\nSide | Rows | Small, s | Large, s | Rows a second | GB")
    with serving(0, 1e9) as server:
        instant = Instant(load_model("openai:local", base_url=server.url).identity)
        for size in ("small", "large"):
            file = write_rows(folder / f"{size}.jsonl", TASK.inputs, getattr(work, size))
            stored = StoredModel(instant, AnswerStore(folder / "answers.sqlite"), Source.table(file))
            classifier = PromptClassifier(TASK, "zero_shot", stored, store=False).fit()
            classifier.classify([row.fields for row in getattr(work, size)])
        few, reach = workload(DSPY_CACHED_ROWS, options), ("--model=openai:local", "--base-url", server.url)
        ours = job_for(work, url=server.url, model="openai:local", store=str(folder / "answers.sqlite"))
        theirs, peer = job_for(few, url=server.url, store=True, workers=1), options.peers / "bin" / "python"
        sides = {
            "python": lambda: run_side(sys.executable, "ours.py", ours, folder),
            "command": lambda: run_classify(work, folder, *reach, PROMPTCLF_HOME=str(folder)),
            "dspy": lambda: run_side(peer, "dspy_program.py", theirs, folder),
        }
        for side in filter(sides.__contains__, options.sides):
            if side != "command":
                sides[side]()
            server.reset()
            timing = sides[side]()
            if server.answered:
                sys.exit(f"{side} sent {server.answered} requests.")
            figures = f"{timing.small:.1f}", f"{timing.large:.1f}", f"{len(timing.answers) / timing.large:.0f}"
            print(side, len(timing.answers), *figures, f"{timing.gigabytes:.2f}", sep=" | ", flush=True)
