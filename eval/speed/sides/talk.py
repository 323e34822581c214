"""How a side talks to the benchmark: a line after the small run, a wait, and a line of JSON after the large run."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Answer = list[str] | None

job: dict[str, Any] = json.loads(Path(sys.argv[1]).read_bytes())
task: dict[str, Any] = job["task"]


def serve(start: Callable[[], Callable[[list[Row]], list[Answer]]], tokens: Callable[[], int] = int) -> None:
    """`start` gives what classifies rows. `tokens` counts those that had to be decoded so far."""
    report = sys.stdout
    with redirect_stdout(sys.stderr):
        classify = start()
        classify(job["small"])
        print(file=report, flush=True)
        sys.stdin.read()
        before, started = tokens(), time.perf_counter()
        answers = classify(job["large"])
        seconds = time.perf_counter() - started
    print(json.dumps({"large": seconds, "answers": answers, "tokens": tokens() - before}), flush=True)
