"""LexDeMod: what a sentence of a lease means for one party."""

import json
import re

from promptclf.evaluation.datasets.base import Dataset, Row, Split
from promptclf.evaluation.datasets.reading import read_csv
from promptclf.evaluation.datasets.sources import data_file
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Task

_SPLITS: dict[str, Split] = {"train": "train", "eval": "validation", "test": "test"}
_ADDED_SPACE = re.compile(
    r"(?<=[(\[$]) | (?=[,.;:)\]%]|['’]s\b|n['’]t\b)|(?<=s) (?=['’] )|(?<=\w) (?=- \w)|(?<=\w -) (?=\w)"
)


def lexdemod() -> Dataset:
    """From the annotated tables, which name each sentence's lease as the split files do not."""
    task, rows = Task.load("deontic"), []
    for file in ("train_eval_annotated_data.csv", "test_annotated_data.csv"):
        for record in read_csv(data_file("lexdemod/deontic_data.zip", f"lexdemod/{file}"), file):
            party, _, text = record["text"].removeprefix("[").partition("]")
            flags = json.loads(record["label"])[:-1]  # the seventh is "none"
            labels = tuple(label for label, flag in zip(task.labels, flags, strict=True) if flag)
            lease = record["cid"].rpartition("-")[0].rpartition("data/")[2]
            rows.append(Row((_untokenised(text), party.title()), labels, lease, _SPLITS[record["split"]]))
    note = "LexDeMod is for non-commercial use: ship nothing that is fitted on it."
    return Dataset("lexdemod", task, rows, Protocol(metrics=["macro_f1", "micro_f1"], none_column=True), [note])


def _untokenised(text: str) -> str:
    """The files have spaces around punctuation, as in: Tenant 's " Rent " ( see below ) ."""
    return re.sub(r'" ([^"]{1,80}) "', r'"\1"', _ADDED_SPACE.sub("", text.strip()))


DATASETS = {"lexdemod": lexdemod}
ADDRESSES = {"lexdemod/*": "https://github.com/adobe-research/LexDeMod/raw/HEAD/deontic_data/{file}"}
