"""CUAD's contracts, whole or in windows, labelled with the clause types that its experts marked."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from promptclf.classifiers.supervised.spans import Span, word_spans
from promptclf.errors import SettingError
from promptclf.evaluation.datasets.base import Dataset, Row, Split
from promptclf.evaluation.datasets.reading import read_text
from promptclf.evaluation.datasets.sources import DataError, data_file
from promptclf.evaluation.marks import Mark
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Task


@dataclass(frozen=True)
class Marked:
    title: str
    text: str
    spans: dict[str, list[Span]]
    """By clause type."""
    split: Split


def cuad(
    labels: list[str] | None = None,
    level: Literal["window", "contract"] = "window",
    words: PositiveInt = 150,
    overlap: NonNegativeInt = 30,
) -> Dataset:
    if overlap >= words:
        raise SettingError("A window must have more words than it overlaps by.")
    task = Task.load("cuad")
    kinds = [task.label(label) for label in labels or task.labels]
    task = Task(**task.model_dump() | {"labels": kinds, "descriptions": {k: task.descriptions[k] for k in kinds}})
    rows = []
    for contract in contracts().values():
        whole = [(0, len(contract.text))]
        for start, end in word_spans(contract.text, words, overlap, even=False) if level == "window" else whole:
            found = tuple(kind for kind in kinds if overlaps(start, end, contract.spans[kind]))
            if level == "window":
                rows.append(Row((" ".join(contract.text[start:end].split()),), found, contract.title, contract.split))
            else:
                marks = tuple(Mark(*span, kind) for kind in found for span in contract.spans[kind])
                rows.append(Row((contract.text,), found, contract.title, contract.split, marks=marks))
    metrics = ["macro_f1", "micro_f1"]
    metrics = (
        [*metrics, "span_aupr", "span_precision_at_80"] if level == "contract" else ["contract_macro_f1", *metrics]
    )
    notes = [f"A window of {words} words has each type whose marked text it overlaps."] * (level == "window")
    return Dataset("cuad", task, rows, Protocol(metrics=metrics, gold_labels_only=True), notes, contract_text)


def contracts() -> dict[str, Marked]:
    """By title, in the file's order."""
    return _read(*_version())


def find_contract(name: str) -> Marked:
    """Other files spell a title with other spacing, punctuation or accents, or as a file's name."""
    if found := _by_key(*_version()).get(_key(name)):
        return found
    raise DataError(f"CUAD has no contract {name!r}.")


def contract_text(name: str) -> str:
    return find_contract(name).text


def overlaps(start: int, end: int, spans: list[Span]) -> bool:
    return any(start < right and left < end for left, right in spans)


def _version() -> tuple[Path, int]:
    path = data_file("cuad/data.zip")
    return path, path.stat().st_mtime_ns


@lru_cache(maxsize=1)
def _read(path: Path, modified: int) -> dict[str, Marked]:
    tested = {item["title"] for item in json.loads(read_text(path, "test.json"))["data"]}
    marked = {}
    for item in json.loads(read_text(path, "CUADv1.json"))["data"]:
        title, body = item["title"], item["paragraphs"][0]
        spans = {
            qa["id"].rpartition("__")[2]: [
                (a["answer_start"], a["answer_start"] + len(a["text"])) for a in qa["answers"]
            ]
            for qa in body["qas"]
        }
        marked[title] = Marked(title, body["context"], spans, "test" if title in tested else "train")
    return marked


@lru_cache(maxsize=1)
def _by_key(path: Path, modified: int) -> dict[str, Marked]:
    return {_key(title): contract for title, contract in _read(path, modified).items()}


def _key(title: str) -> str:
    return re.sub(r"[^a-z0-9]", "", title.lower()).removesuffix("pdf")


DATASETS = {"cuad": cuad}
ADDRESSES = {"cuad/data.zip": "https://github.com/TheAtticusProject/cuad/raw/HEAD/{file}"}
