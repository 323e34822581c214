"""The public data that the recipes read, from the folder that PROMPTCLF_DATA names."""

import csv
import json
import os
import re
import sys
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Labelled:
    contract: str
    sentence: str
    ambiguous: bool


def data_file(name: str) -> Path:
    path = Path(os.environ.get("PROMPTCLF_DATA", "data")) / name
    if not path.exists():
        sys.exit(f"{path} is missing: see docs/results.md for where to get it.")
    return path


def table(name: str) -> list[dict[str, str]]:
    with data_file(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def labelled_sentences() -> list[Labelled]:
    """The sentences of Singhal et al. 2024, without those whose label is blank."""
    return [
        Labelled(row["Contract Name"], row["Sentences"].strip(), label == "Ambiguous")
        for row in table("ambiguity/Ambiguity-Detection-CUAD.csv")
        if (label := row["Final References"].strip())
    ]


@cache
def cuad(part: str = "CUADv1") -> dict[str, dict[str, Any]]:
    """Each contract's `context` (its text) and `qas` (the experts' spans), by title. `part` may be "test"."""
    with zipfile.ZipFile(data_file("cuad/data.zip")) as archive:
        return {item["title"]: item["paragraphs"][0] for item in json.loads(archive.read(f"{part}.json"))["data"]}


def cuad_text(name: str) -> str:
    """The labelled sentences spell some titles with other punctuation or accents."""
    for length in (None, 8):
        found = [item["context"] for title, item in cuad().items() if _key(title)[:length] == _key(name)[:length]]
        if found:
            return str(found[0])
    raise KeyError(name)


def _key(title: str) -> str:
    return re.sub(r"[^a-z0-9]", "", title.lower())


def expert_spans(title: str) -> dict[str, list[tuple[int, int]]]:
    """The spans that CUAD's experts marked in a contract, by clause type."""
    return {
        qa["id"].rpartition("__")[2]: [(a["answer_start"], a["answer_start"] + len(a["text"])) for a in qa["answers"]]
        for qa in cuad()[title]["qas"]
    }


def overlaps(start: int, end: int, spans: list[tuple[int, int]]) -> bool:
    return any(start < right and left < end for left, right in spans)
