"""UNFAIR-ToS and LEDGAR, as lines of JSON with names or as the hub's Parquet files with label indices."""

from typing import Any

from promptclf.classifiers.targets import Labels, parse_labels
from promptclf.documents.tables import read_table
from promptclf.evaluation.datasets.base import SPLITS, Dataset, Row
from promptclf.evaluation.datasets.reading import read_jsonl
from promptclf.evaluation.datasets.sources import data_file, local_file, on_hub
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Task

PROTOCOLS = {
    "unfair_tos": Protocol(metrics=["macro_f1", "micro_f1"], none_column=True),
    "ledgar": Protocol(metrics=["macro_f1", "micro_f1"]),
}
_OFFICIAL = {"unfair_tos": (5532, 1607), "ledgar": (60_000, 10_000)}  # rows for training and for testing


def unfair_tos() -> Dataset:
    return _load("unfair_tos")


def ledgar() -> Dataset:
    return _load("ledgar")


def stored_replies(name: str) -> tuple[list[Labels], list[Labels]]:
    """The gold labels of Chalkidis 2023's sample, and the labels whose names stand in gpt-3.5-turbo's replies."""
    task, lines = Task.load(name), read_jsonl(data_file(f"{name}/gpt35_zero_shot.jsonl"))
    named = [tuple(label for label in task.labels if label.lower() in line["reply"].lower()) for line in lines]
    return [parse_labels(line["gold"], task) for line in lines], named


def _load(name: str) -> Dataset:
    task, rows = Task.load(name), []
    as_lines = local_file(f"{name}/test.jsonl")
    for split in SPLITS:
        file = f"{name}/{split}.jsonl" if as_lines else f"{name}/{split}-00000-of-00001.parquet"
        if as_lines and split == "validation" and not local_file(file):
            continue
        for _, values in read_table(data_file(file)):
            company = str(values["company"]) if "company" in values else None
            rows.append(Row((str(values["text"]).strip(),), _labels(values, task), company, split))
    sizes = tuple(sum(row.split == split for row in rows) for split in ("train", "test"))
    note = "{:,} training and {:,} test rows, where LexGLUE has {:,} and {:,}: figures are not comparable with its own."
    return Dataset(
        name, task, rows, PROTOCOLS[name], [note.format(*sizes, *_OFFICIAL[name])] * (sizes != _OFFICIAL[name])
    )


def _labels(values: dict[str, Any], task: Task) -> Labels:
    """The built-in tasks list their labels in LexGLUE's order."""
    given = values["labels"] if task.multi_label else [values["label"]]
    return parse_labels([task.labels[label] if isinstance(label, int) else label for label in given], task)


DATASETS = {"ledgar": ledgar, "unfair_tos": unfair_tos}
ADDRESSES = {f"{name}/*.parquet": on_hub("coastalcph/lex_glue", name) for name in DATASETS}
BY_HAND = {
    f"{name}/gpt35_zero_shot.jsonl": "the replies that Chalkidis 2023 stored, as lines with `gold` and `reply`"
    for name in DATASETS
}
