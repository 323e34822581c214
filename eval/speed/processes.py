"""Runs each side in a process of its own, and measures it."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from workloads import Row, Workload

from promptclf.documents.tables import read_table

SIDES = Path(__file__).with_name("sides")
PROMPTCLF = Path(sys.executable).with_name("promptclf")


@dataclass
class Timing:
    small: float
    """Seconds, from the start of the process."""
    large: float
    """Seconds, in the same process. A command starts again."""
    gigabytes: float
    answers: list[list[str] | None]
    tokens: int = 0
    """That had to be decoded for the large run."""


class Watched(subprocess.Popen[bytes]):
    """A process whose memory is sampled. The system's own peak would include that of its parent."""

    def __init__(self, words: Sequence[object], **options: Any) -> None:
        super().__init__([*map(str, words)], **options)
        self.gigabytes = 0.0
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            while self.returncode is None:
                self.gigabytes = max(self.gigabytes, process.memory_info().rss / 1e9)
                time.sleep(0.1)


def command(*arguments: object, **environment: str) -> tuple[float, float]:
    """Its seconds and its peak memory."""
    started = time.perf_counter()
    with Watched(arguments, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        complaint = process.stderr.read()
    if process.returncode:
        sys.exit(f"{arguments} failed: {complaint.decode()}")
    return time.perf_counter() - started, process.gigabytes


def run_side(
    python: Path | str, script: str, job: dict[str, Any], folder: Path, between: Callable[[], None] = lambda: None
) -> Timing:
    """See sides/talk.py. `between` is not timed."""
    environment = os.environ | {"LITELLM_LOCAL_MODEL_COST_MAP": "true", "DSPY_CACHEDIR": str(folder / "dspy")}
    (folder / "job.json").write_text(json.dumps(job), encoding="utf-8")
    with (folder / "log").open("w+", encoding="utf-8") as log:
        started, words = time.perf_counter(), [python, SIDES / script, folder / "job.json"]
        with Watched(words, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log) as process:
            if process.stdout.readline():
                small = time.perf_counter() - started
                between()
                process.stdin.close()
            report = process.stdout.readline()
        if process.returncode:
            log.seek(0)
            sys.exit(f"{script} failed: {log.read()[-3000:]}")
    return Timing(small, gigabytes=process.gigabytes, **json.loads(report))


def job_for(work: Workload, **more: object) -> dict[str, Any]:
    rows = {size: [{"fields": row.fields} for row in getattr(work, size)] for size in ("small", "large")}
    train = [{"fields": row.fields, "labels": row.labels} for row in work.train]
    task = work.task.model_dump(mode="json")
    return {"task": task, "settings": work.settings, "train": train, "workers": work.slots, **rows, **more}


def write_rows(path: Path, inputs: list[str], rows: list[Row]) -> Path:
    records = (dict(zip(inputs, row.fields, strict=True)) | {"label": "; ".join(row.labels)} for row in rows)
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
    return path


def run_classify(
    work: Workload, folder: Path, *arguments: object, between: Callable[[], None] = lambda: None, **environment: str
) -> Timing:
    task, output, runs = folder / "task.yaml", folder / "out.jsonl", []
    task.write_text(work.task.model_dump_json(exclude_defaults=True), encoding="utf-8")
    flags = [f"--no-{name}" if value is False else f"--{name}={value}" for name, value in work.settings.items()]
    if work.train:
        flags += ["--train", write_rows(folder / "train.jsonl", work.task.inputs, work.train)]
    for size in ("small", "large"):
        file = write_rows(folder / f"{size}.jsonl", work.task.inputs, getattr(work, size))
        between()
        runs.append(
            command(PROMPTCLF, "classify", file, "--task", task, "-o", output, *flags, *arguments, **environment)
        )
    return Timing(runs[0][0], *runs[1], [row.values["predicted"] for row in read_table(output)])
