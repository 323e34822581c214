"""Ambiguous sentences in contracts (Singhal et al. 2024), and ambiguous pronouns in requirements (ReqEval)."""

import re

from promptclf.evaluation.datasets.base import Dataset, Row, Split
from promptclf.evaluation.datasets.cuad import contract_text
from promptclf.evaluation.datasets.reading import read_csv
from promptclf.evaluation.datasets.sources import data_file
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Task

_SENTENCES = "Ambiguity-Detection-CUAD.csv"
FILES = (f"ambiguity/{_SENTENCES}", "ambiguity/Data.zip")
_PROTOCOL = Protocol(metrics=["mcc", "accuracy", "precision", "recall", "f2"], positive="Ambiguous")


def ambiguity() -> Dataset:
    task, records = Task.load("ambiguity"), read_csv(data_file(*FILES), _SENTENCES)
    rows = [
        Row((record["Sentences"].strip(),), (task.label(label),), record["Contract Name"])
        for record in records
        if (label := record["Final References"].strip())
    ]
    note = f"{len(rows)} of the paper's 1,000 sentences; {len(records) - len(rows)} more have no label and are dropped."
    return Dataset("ambiguity", task, rows, _PROTOCOL, [note], contract_text)


def reqeval() -> Dataset:
    """The pronoun stands in square brackets, and a row's contract is its specification."""
    labels = {"INNOCUOUS": "Not ambiguous", "NOCUOUS": "Ambiguous"}
    question = "Could readers disagree on what the pronoun in square brackets refers to?"
    files: dict[Split, str] = {"train": "training.tsv", "test": "test.tsv"}
    rows = []
    for split, file in files.items():
        for record in read_csv(data_file(f"reqeval/{file}")):
            text = re.sub(r"<referential[^>]*>", "[", record["Sentence"]).replace("</referential>", "]").strip()
            rows.append(Row((text,), (labels[record["Detected as"].strip()],), record["ID"].partition("#")[0], split))
    return Dataset("reqeval", Task(name="reqeval", question=question, labels=list(labels.values())), rows, _PROTOCOL)


DATASETS = {"ambiguity": ambiguity, "reqeval": reqeval}
ADDRESSES = {
    FILES[1]: "https://github.com/anmolsinghal98/Clarification-Question-Generation-for-Contracts/raw/HEAD/{file}",
    "reqeval/*": "https://github.com/frieden84/nlp4re-reqeval/raw/HEAD/data/{file}",
}
