"""What needs no language model, through Python and the command line, on a small input and one ten times larger."""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

from processes import PROMPTCLF, command, write_rows
from review import contracts
from workloads import LARGER

from promptclf import Index, bench, read_contract, rescore
from promptclf.classifiers.supervised import baseline
from promptclf.evaluation.datasets import load_dataset

QUERY = "cap on liability"
WORDS, ROWS = 5000, 200  # in the small input


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(name: str, options: argparse.Namespace, folder: Path) -> None:
    starts = [PROMPTCLF, "--help"], [sys.executable, "-c", "import sklearn"]
    ours, theirs = map(min, zip(*([command(*start)[0] for start in starts] for _ in range(5)), strict=True))
    print(f"\n{name}\n--help {ours:.2f} s, import sklearn {theirs:.2f} s, ratio {ours / theirs:.2f}")
    print("Job | Size | Python, with its libraries loaded, s | Command, s | GB")
    for call, _ in jobs(folder / "warm", 0.2, options.seed).values():
        call()
    for size in (1, LARGER):
        for job, (call, arguments) in jobs(folder / str(size), size, options.seed).items():
            in_python, (whole, gigabytes) = seconds(call), command(PROMPTCLF, *arguments)
            print(job, size, f"{in_python:.3f}", f"{whole:.2f}", f"{gigabytes:.2f}", sep=" | ", flush=True)


def jobs(folder: Path, size: float, seed: int) -> dict[str, tuple[Callable[[], object], list[object]]]:
    """Each job's call and its command. Search needs the index before it."""
    folder.mkdir()
    contract, data = folder / "contract.txt", load_dataset("unfair_tos")
    contract.write_text(" ".join("\n\n".join(contracts(WORDS, seed)).split(" ")[: int(WORDS * size)]), "utf-8")
    rows = Random(seed).sample(data.split("train"), int(ROWS * size))
    table, results = write_rows(folder / "rows.jsonl", ["text"], rows), folder / "bench" / "results.json"
    systems = {"svm": {"baseline": "tfidf_svm"}}
    bench({"data": {"table": str(table), "task": "unfair_tos"}, "folds": 2, "systems": systems}, results.parent)
    texts, labels = [row.fields[0] for row in rows], [row.labels for row in rows]
    return {
        "reading": (lambda: read_contract(contract), ["clauses", contract]),
        "indexing": (lambda: Index(folder / "own").update(contract), ["index", contract, "--index", folder / "index"]),
        "search": (lambda: Index(folder / "own").search(QUERY), ["search", QUERY, "--index", folder / "index"]),
        "training": (
            lambda: baseline("tfidf_svm", task=data.task).fit(texts, labels),
            ["train", table, "--task", "unfair_tos", "--baseline", "tfidf_svm", "-o", folder / "model"],
        ),
        "report": (lambda: rescore(results, folder / "again"), ["bench", results, "-o", folder / "once more"]),
    }
