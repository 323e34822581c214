"""LegalBench's yes/no tasks on contracts."""

from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from promptclf.errors import SettingError
from promptclf.evaluation.datasets.base import Dataset, Row, Split
from promptclf.evaluation.datasets.cuad import find_contract
from promptclf.evaluation.datasets.reading import read_csv, read_text
from promptclf.evaluation.datasets.sources import data_file, on_hub
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Task

_CAUTIONS = {
    "cuad_": "Most test rows come from CUAD's training contracts: give `unseen: true` for anything fitted on CUAD.",
    "contract_nli_": "These rows come from ContractNLI's test split: tune nothing on them.",
}
_SPLITS: tuple[Split, ...] = ("train", "test")


def legalbench(task: Annotated[str, StringConstraints(pattern=r"^[\w-]+$")], unseen: bool = False) -> Dataset:
    """With `unseen`, only the test rows that come from CUAD's test contracts are kept."""
    if unseen and not task.startswith("cuad_"):
        raise SettingError("`unseen` is for LegalBench's cuad_ tasks.")
    records = [(split, record) for split in _SPLITS for record in read_csv(*_file(task, f"{split}.tsv"))]
    inputs = ["text", "question"] if "question" in records[0][1] else ["text"]
    question = read_text(*_file(task, "base_prompt.txt")).strip().partition("\n")[0]
    asked = Task(name=task, question=question, inputs=inputs)
    rows = []
    for split, record in records:
        contract = record.get("document_name", "").strip() or None
        if not unseen or split == "train" or find_contract(contract or "").split == "test":
            fields = tuple(record[name].strip() for name in inputs)
            rows.append(Row(fields, (asked.label(record["answer"]),), contract, split))
    notes = [note for prefix, note in _CAUTIONS.items() if task.startswith(prefix) and not unseen]
    return Dataset(task, asked, rows, Protocol(metrics=["balanced_accuracy", "mcc"], positive="Yes"), notes)


def _file(task: str, name: str) -> tuple[Path, str]:
    return data_file("legalbench/tasks.zip", f"legalbench/{task}/{name}"), f"{task}/{name}"


DATASETS = {"legalbench": legalbench}
ADDRESSES = {
    "legalbench/*.tsv": on_hub("nguha/legalbench", "data"),
    "legalbench/*.txt": "https://github.com/HazyResearch/legalbench/raw/HEAD/tasks/{file}",
}
