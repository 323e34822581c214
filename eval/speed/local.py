"""A local workload, on every side: the same GGUF file, threads and rows, and no stored answers."""

import argparse
import json
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import Any

from joblib import cpu_count
from processes import Timing, Watched, job_for, run_classify, run_side
from workloads import WORKLOADS, Workload

from promptclf import PromptClassifier, load_model
from promptclf.models.local.llama import BATCH_TOKENS, Cell, Context
from promptclf.retrieval import embedder

SIDES = {
    "python": "ours.py",
    "command": None,
    "scikit-llm": "scikit_llm.py",
    "dspy": "dspy_program.py",
    "tuned": "tuned.py",
    "plain": "plain.py",
}
SLOT_TOKENS = 2048


def compare(name: str, options: argparse.Namespace, folder: Path) -> None:
    work, model = WORKLOADS[name](max(round(options.scale), 1), Random(options.seed)), load_model(options.model)
    job, ours = full_job(work, model.path), None
    print(
        f"\n{name}\nSide | {len(work.small)} rows, s | {len(work.large)} rows, s | Over ours | GB | Right | No answer"
    )
    for side in options.sides:
        if side == "scikit-llm" and job["samples"] > 1:
            continue  # it cannot sample
        if side == "command":
            timing = run_classify(work, folder, "--model", model.path, "--no-store")
        elif side in ("python", "plain"):
            timing = run_side(sys.executable, SIDES[side], job, folder)
        else:
            timing = run_served(side, job, work.slots, options.peers, folder)
        ours = timing if side == "python" else ours
        answered = zip(timing.answers, work.large, strict=True)
        right = sum(answer is not None and set(answer) == set(row.labels) for answer, row in answered)
        ratio = f"{timing.large / ours.large:.2f}" if ours and side != "command" else ""
        figures = f"{timing.small:.1f}", f"{timing.large:.1f}", ratio, f"{timing.gigabytes:.1f}"
        print(side, *figures, right, timing.answers.count(None), sep=" | ", flush=True)
        if side == "python":
            floor = timing.tokens / (rate := raw_rate(model))
            print(f"floor: {timing.tokens} tokens at {rate:.1f} a second | | {floor:.1f} | {floor / timing.large:.2f}")


def full_job(work: Workload, gguf: Path) -> dict[str, Any]:
    """The tuned and the plain client are given our prompts and shortlists, and the peers our embeddings, for free."""
    classifier = PromptClassifier(work.task, model=gguf, store=False, **work.settings)
    classifier.fit(*zip(*((row.fields, row.labels[0]) for row in work.train), strict=True))
    asker, chooser = classifier.prompter_.asker, classifier.prompter_.chooser
    job = job_for(work, model=str(gguf), threads=cpu_count(only_physical_cores=True))
    job |= asker.method.settings.model_dump() | {"samples": asker.samples}
    for row in job["small"] + job["large"]:
        [case] = chooser.cases([row["fields"]])
        row |= asdict(asker.method.converse(work.task, case)) | {"options": case.labels}
    job["reasons"] = job["small"][0]["pause"] is not None
    texts = [row.fields[0] for row in work.train and work.train + work.small + work.large]
    return job | {"vectors": dict(zip(texts, embedder().embed(texts).tolist(), strict=True))}


def raw_rate(model: Any) -> float:
    """Prompt tokens a second, in one full batch with nothing before it."""
    context, seconds = Context(model.weights, BATCH_TOKENS, 1), []
    for _ in range(2):
        started = time.perf_counter()
        context.decode([Cell(1000 + place, place, [0], place == BATCH_TOKENS - 1) for place in range(BATCH_TOKENS)])
        context.logits(BATCH_TOKENS - 1)
        seconds.append(time.perf_counter() - started)
        context.forget(0)
    context.close()
    return BATCH_TOKENS / min(seconds)


def run_served(side: str, job: dict[str, Any], slots: int, peers: Path, folder: Path) -> Timing:
    """On a new llama-server. Its start counts in the small run, and its memory in the peak."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        port = listener.getsockname()[1]
    url, writes = f"http://127.0.0.1:{port}", side != "tuned" or job["reasons"]
    settings = (
        f"--host 127.0.0.1 --port {port} -t {job['threads']} -np {slots} -c {slots * SLOT_TOKENS} --no-kv-unified "
        f"-n {job['reasoning_tokens'] + 32 if job['reasons'] else 64} -fa {'off' if writes else 'on'} --cache-ram 0"
    )
    words = [peers / "bin" / "llama-server", "-m", job["model"], "--slot-save-path", folder, *settings.split()]
    started = time.perf_counter()
    with Watched(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"{url}/health"):
                    break
                time.sleep(0.05)
            loading, python = time.perf_counter() - started, peers / "bin" / "python"
            timing = run_side(python, SIDES[side], job | {"url": f"{url}/v1"}, folder, lambda: warm_slots(url, slots))
        finally:
            server.kill()
        return replace(timing, small=loading + timing.small, gigabytes=timing.gigabytes + server.gigabytes)


def warm_slots(url: str, slots: int) -> None:
    """Copy the small run's prompt to every slot, so that a short large run shows a peer's steady rate."""

    def act(slot: int, action: str) -> dict[str, int]:
        request = urllib.request.Request(f"{url}/slots/{slot}?action={action}", b'{"filename": "slot"}')
        with urllib.request.urlopen(request) as reply:
            return json.load(reply)

    next(slot for slot in range(slots) if act(slot, "save")["n_saved"])
    for slot in range(slots):
        act(slot, "restore")
