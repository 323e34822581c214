"""Times one review of a folder without Ray on one core, on one Ray worker and on two. Linux only.

Each run is the whole command, held to as many cores as it has workers, Ray's own processes included.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from data import cuad

WORDS = range(3_000, 7_000)  # about the median


def timed(folder: Path, output: Path, cores: int, arguments: list[str]) -> tuple[float, float]:
    """The command's seconds, and its seconds a contract once every worker has finished its first."""
    command = [sys.executable, "-m", "promptclf", "review", folder, "-o", output, "--no-store", *arguments]
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
    ) as process:
        finished = [time.perf_counter() for line in process.stdout if line.startswith("Report: ")]
    if process.returncode:
        sys.exit("The review failed.")
    return time.perf_counter() - started, (finished[-1] - finished[cores - 1]) / (len(finished) - cores)


def findings(output: Path) -> list[object]:
    return [json.loads(path.read_bytes())["findings"] for path in sorted(output.rglob("review.json"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `promptclf review`.")
    parser.add_argument("--contracts", type=int, default=20)
    parser.add_argument("--top", default="0")
    options, others = parser.parse_known_args()
    if len(os.sched_getaffinity(0)) < 2:
        sys.exit("This needs two cores.")
    texts = [contract["context"] for contract in cuad().values() if len(contract["context"].split()) in WORDS]
    texts = random.Random(0).sample(texts, options.contracts)
    print(f"{len(texts)} CUAD contracts of {sum(len(text.split()) for text in texts) // len(texts):,} words on average")

    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "contracts")).mkdir()
        for number, text in enumerate(texts):
            (folder / f"{number:03}.txt").write_text(text, encoding="utf-8")
        times = {}
        for name, cores, ray in (("no Ray", 1, []), ("one worker", 1, ["--ray"]), ("two workers", 2, ["--ray"])):
            whole, each = times[name] = timed(folder, Path(scratch, name), cores, ["--top", options.top, *others, *ray])
            same = findings(Path(scratch, name)) == findings(Path(scratch, "no Ray"))
            print(f"{name}: {whole:.1f} s in all, then {each:.2f} s a contract; same findings: {same}", flush=True)
    for name in ("one worker", "no Ray"):
        whole, each = (slow / fast for slow, fast in zip(times[name], times["two workers"], strict=True))
        print(f"two workers against {name}: {whole:.2f} times in all, {each:.2f} once started")


if __name__ == "__main__":
    main()
