"""ContractNLI: 17 hypotheses about each non-disclosure agreement."""

import json

from promptclf.evaluation.datasets.base import Dataset, Row, Split
from promptclf.evaluation.datasets.reading import read_csv, read_text
from promptclf.evaluation.datasets.sources import data_file
from promptclf.evaluation.marks import Mark
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Task

HYPOTHESES, TRAINING_DOCUMENTS = 17, 423

_FILES: dict[Split, str] = {"train": "train.json", "validation": "dev.json", "test": "test.json"}
_PROTOCOL = Protocol(metrics=["accuracy", "f1:Contradiction", "f1:Entailment"], gold_labels_only=True, average_over=1)


def contract_nli() -> Dataset:
    task, path, rows = Task.load("contract_nli"), data_file("contractnli/contract-nli.zip"), []
    for split, file in _FILES.items():
        content = json.loads(read_text(path, file))
        for document in content["documents"]:
            text, cut = document["text"].strip(), len(document["text"]) - len(document["text"].lstrip())
            spans = tuple((max(start - cut, 0), min(max(end - cut, 0), len(text))) for start, end in document["spans"])
            for key, annotation in document["annotation_sets"][0]["annotations"].items():
                fields, label = (text, content["labels"][key]["hypothesis"]), task.label(annotation["choice"])
                marks = tuple(Mark(start, end, label) for start, end in (spans[n] for n in annotation["spans"]))
                rows.append(Row(fields, (label,), document["file_name"], split, marks=marks, candidates=spans))
    trained = len({row.contract for row in rows if row.split == "train"})
    notes = [f"The training split has {trained} of its {TRAINING_DOCUMENTS} documents."] * (
        trained < TRAINING_DOCUMENTS
    )
    protocol = _PROTOCOL.model_copy(update={"metrics": [*_PROTOCOL.metrics, "evidence_map"]})
    return Dataset("contract_nli", task, rows, protocol, notes)


def contract_nli_evidence() -> Dataset:
    """The training documents' evidence, in place of their whole text."""
    task = Task.load("contract_nli")
    records = read_csv(data_file("contractnli/train_evidence.zip"), "train_evidence.csv")
    rows = [
        Row((text, record["hypothesis"]), (task.labels[int(record["label"])],), f"document {number // HYPOTHESES}")
        for number, record in enumerate(records)
        if (text := record["concatenated_spans"].strip())
    ]
    note = (
        "The text is the marked evidence or, for Not mentioned, three random spans: easier than the official task. "
        f"{len(records) - len(rows)} rows have no text and are dropped."
    )
    return Dataset("contract_nli_evidence", task, rows, _PROTOCOL, [note])


DATASETS = {"contract_nli": contract_nli, "contract_nli_evidence": contract_nli_evidence}
ADDRESSES = {"contractnli/contract-nli.zip": "https://stanfordnlp.github.io/contract-nli/resources/{file}"}
BY_HAND = {
    "contractnli/train_evidence.zip": "a table of ContractNLI's training evidence, which the authors do not publish"
}
