"""Conflicts that are planted in CUAD's training contracts."""

from pathlib import Path

import yaml

from promptclf.evaluation.datasets.base import Dataset, Row
from promptclf.evaluation.datasets.cuad import contract_text
from promptclf.evaluation.datasets.norms import kinds_task
from promptclf.evaluation.marks import Conflict
from promptclf.evaluation.protocol import Protocol

PLANTED = Path(__file__).with_suffix(".yaml")


def planted_conflicts() -> Dataset:
    rows = []
    for item in yaml.safe_load(PLANTED.read_text("utf-8")):
        text, at, added = contract_text(item["contract"]), item["at"], " " + item["sentence"]
        start, end = (offset + len(added) * (item["norm"][0] >= at) for offset in item["norm"])
        conflict = Conflict(((start, end),), ((at + 1, at + len(added)),), item["kind"])
        fields = (text[:at] + added + text[at:],)
        rows.append(Row(fields, (item["kind"],), item["contract"], item["split"], conflicts=(conflict,)))
    note = (
        "Each contract has one model-written sentence that contradicts a distant one in other words. The contracts' "
        "own conflicts are not marked, so another pair that is flagged may be real."
    )
    return Dataset("planted_conflicts", kinds_task(), rows, Protocol(metrics=["pairs_found", "other_pairs"]), [note])


DATASETS = {"planted_conflicts": planted_conflicts}
