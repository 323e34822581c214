"""Runs `promptclf classify` against a loopback server that misbehaves, and kills it at random moments.

It then checks that no row is lost, doubled, reordered or given an invented label, that nothing is paid for twice but
what was in flight at a kill, and that a killed run leaves no half-written output.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from promptclf.documents.tables import read_table

LABELS = ("Fees", "Law", "Other")
CONCURRENCY = 4
KEY = "sk-not-a-real-key-4711"
# A row's lasting fault goes by its number, and gives it this status.
LASTING = {
    "refusal": "refused",
    "filtered reply": "refused",
    "filtered prompt": "refused",
    "off the list": "invalid",
    "cut-off JSON": "too_long",
    "shortened prompt": "too_long",
}
PASSING, PASSING_SHARE = ("429", "500", "503", "stall", "dropped", "cut body"), 0.05


def fault_of(row: int) -> str | None:
    return dict(enumerate(LASTING, 1)).get(row % 41)


def text_of(row: int) -> str:
    return f"Zanzibar clause {row} applies." + " and so on" * 400 * (fault_of(row) == "shortened prompt")


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, seed: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.random, self.changed = random.Random(seed), threading.Condition()
        self.answered, self.faults = Counter[int](), Counter[str]()
        self.held: int | None = None  # a row that gets no reply for now, so that no run can finish
        self.troubled = set[int]()  # a row meets one passing fault at most, so that trying again must mend it

    def handle_error(self, request: object, client_address: object) -> None:
        """A killed client is no error."""


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        body, server = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        if "temperature" in body:
            server.faults["rejected parameter"] += 1
            return self.error(400, f"Unsupported parameter: 'temperature', for the key {KEY}")
        found = re.search(r"Zanzibar clause (\d+)", body["messages"][-1]["content"])
        if not found:  # a stock clause, for the label bias
            return self.complete("Other")
        row, passing = int(found[1]), None
        with server.changed:
            if row not in server.troubled and server.random.random() < PASSING_SHARE:
                passing = server.random.choice(PASSING)
                server.troubled.add(row)
            if passing in (None, "stall"):
                server.answered[row] += 1
                server.changed.notify_all()
            server.faults[passing or fault_of(row) or "none"] += 1
            server.changed.wait_for(lambda: row != server.held)
        if passing == "stall":
            time.sleep(0.3)
        elif passing == "cut body":
            return self.send(200, {"choices": []}, missing=100)
        elif passing:
            return None if passing == "dropped" else self.error(int(passing), "Try again")
        return self.answer(row)

    def answer(self, row: int) -> None:
        label = LABELS[row % len(LABELS)]
        match fault_of(row):
            case "refusal":
                self.complete(label, refusal="No.")
            case "filtered reply":
                self.complete(label, finish="content_filter")
            case "filtered prompt":
                self.error(400, f"Filtered, for the key {KEY}", code="content_filter")
            case "off the list":
                self.complete("Penguins")
            case "cut-off JSON":
                self.complete(label, finish="length", content='{"answer": "Fe')
            case "shortened prompt":
                self.complete(label, read=1024)
            case _:
                self.complete(label)

    def complete(self, label: str, finish: str = "stop", read: int = 50, **message: str) -> None:
        message = {"role": "assistant", "content": json.dumps({"answer": label})} | message
        choice = {"index": 0, "finish_reason": finish, "message": message}
        self.send(200, {"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": 5}})

    def error(self, status: int, message: str, code: str | None = None) -> None:
        self.send(status, {"error": {"message": message, "code": code}})

    def send(self, status: int, payload: object, missing: int = 0) -> None:
        content = json.dumps(payload).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content) + missing))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments: object) -> None:
        pass


class Trial:
    """A table, a server and a folder that holds all that the command may write."""

    def __init__(self, folder: Path, server: Server, rows: int) -> None:
        self.folder, self.server, self.rows = folder, server, rows
        self.store = folder / "home" / "answers.sqlite"
        (folder / "tmp").mkdir()
        (folder / "task.yaml").write_text(f"question: Which topic?\nlabels: [{', '.join(LABELS)}]\n", "utf-8")
        lines = "".join(f"{row},{text_of(row)}\n" for row in range(rows))
        (folder / "rows.csv").write_text(f"id,text\n{lines}", "utf-8")

    def start(self, output: str, *options: str, **process: object) -> subprocess.Popen[str]:
        model = ["--model", "openai:any", "--base-url", f"http://127.0.0.1:{self.server.server_port}/v1"]
        command = ["classify", "rows.csv", "--task", "task.yaml", "--method", "zero_shot", *model, "-o", output]
        places = {"PROMPTCLF_HOME": str(self.store.parent), "TMPDIR": str(self.folder / "tmp")}
        return subprocess.Popen(
            [sys.executable, "-m", "promptclf", *command, "--concurrency", str(CONCURRENCY), *options],
            cwd=self.folder,
            env=os.environ | places | {"OPENAI_API_KEY": KEY, "PROMPTCLF_NO_TIKTOKEN": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **process,
        )

    def wait_for(self, rows: int) -> None:
        with self.server.changed:
            assert self.server.changed.wait_for(lambda: len(self.server.answered) >= rows, 600), "The run is stuck."

    def files_with(self, text: str) -> set[str]:
        files = (path for path in self.folder.rglob("*") if path.is_file() and path.name != "rows.csv")
        return {path.name for path in files if text.encode() in path.read_bytes()}

    def finish(self, process: subprocess.Popen[str], output: str) -> None:
        said = process.communicate()[0]
        assert process.returncode == 1 and "Results:" in said, said  # some rows fail
        assert KEY not in said and not self.files_with(KEY), "The key has leaked."
        self.check(output)

    def check(self, output: str) -> None:
        found = [row.values for row in read_table(self.folder / output)]
        assert [int(row["id"]) for row in found] == list(range(self.rows)), "A row is lost, doubled or out of order."
        for number, row in enumerate(found):
            fault, label = fault_of(number), LABELS[number % len(LABELS)]
            expected = [(LASTING[fault], None)] if fault else [("ok", label), ("ok", [label])]
            assert (row["status"], row["predicted"] or None) in expected, row


@contextmanager
def trial(rows: int, seed: int = 0) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as folder, Server(seed) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Trial(Path(folder), server, rows)
        finally:
            server.shutdown()


def survive_kills(run: Trial, kills: int, seed: int = 0) -> int:
    """Returns how many requests were answered twice."""
    chance, answered = random.Random(seed), run.server.answered
    formats, run.server.held = ["out.xlsx", "out.csv", "out.parquet"], run.rows - 1
    for turn, moment in enumerate(sorted(chance.sample(range(1, run.rows * 9 // 10), kills))):
        with run.start(formats[turn % len(formats)]) as process:
            run.wait_for(min(max(moment, len(answered) + 1), run.rows))
            time.sleep(chance.random() / 100)
            process.kill()
        assert not [*run.folder.glob("*out.*"), *run.folder.glob("tmp/*")], "A killed run left a file."
        assert answered.total() - len(answered) <= turn * CONCURRENCY, "More was asked again than was in flight."
    run.server.held = None
    run.finish(run.start("out.jsonl"), "out.jsonl")
    twice = answered.total() - run.rows
    assert twice <= kills * CONCURRENCY, "More was asked again than was in flight."
    return twice


def survive_a_kill_while_writing(run: Trial, output: str) -> None:
    """The kill comes as soon as the output, or a draft of it, shows."""
    with run.start(output) as process:
        while process.poll() is None and not any(run.folder.glob(f"*{output}*")):
            time.sleep(0.002)
        process.kill()
    assert any(run.folder.glob(f"*{output}*")), "The run ended before it wrote."
    if (run.folder / output).exists():
        run.check(output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with trial(options.rows, options.seed) as long:
        repeated = survive_kills(long, options.kills, options.seed)
        print("Faults:", ", ".join(f"{name} {count}" for name, count in sorted(long.server.faults.items())))
        for name in ("last.xlsx", "last.csv", "last.parquet"):
            survive_a_kill_while_writing(long, name)
        print(f"Passed: {options.rows:,} rows and {options.kills} kills. {repeated} requests were answered twice.")
