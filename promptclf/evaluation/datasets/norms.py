"""Norms in contracts, and conflicts between them (Aires et al.)."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from promptclf.documents import parse_contract
from promptclf.evaluation.datasets.base import Dataset, Row
from promptclf.evaluation.datasets.reading import read_csv, read_folder
from promptclf.evaluation.datasets.sources import data_file
from promptclf.evaluation.marks import Conflict, Place, meet
from promptclf.evaluation.protocol import Protocol
from promptclf.task import Fields, Task

COPY = 0.9  # the similarity from which a sentence is taken for one of a labelled pair

MODAL = re.compile(r"\b(?:shall|must|may|will|should|can|ought)\b")


def norm_sentences() -> Dataset:
    task = Task(name="norm", question="Does this sentence oblige, permit or forbid a party to do something?")
    records = read_csv(data_file("norm_conflicts/contract_sent_dataset.csv"))
    rows = [Row((record["sentence"].strip(),), (task.labels[int(record["class"])],)) for record in records]
    return Dataset("norm_sentences", task, rows, Protocol(metrics=["f1", "accuracy", "mcc"], positive="Yes"))


def norm_conflicts(level: Literal["pair", "contract"] = "pair") -> Dataset:
    task, path = Task.load("norm_conflict"), data_file("norm_conflicts/dataset.zip")
    files = {name.partition("_")[0]: (name, text) for name, text in read_folder(path, "contracts").items()}
    conflicts: dict[str, list[Row]] = defaultdict(list)
    for record in read_csv(path, "conflicts.csv"):
        # Versions of one contract differ in their number and date, but not in the company that opens their name.
        company = re.split(r"[_.-]", files[record["contract_id"]][0])[1]
        pair = (record["norm1"].strip(), record["norm2"].strip())
        conflicts[record["contract_id"]].append(Row(pair, (task.labels[int(record["conf_type"])],), company))
    if level == "contract":
        return _whole_contracts([(files[number][1], found) for number, found in conflicts.items()])
    rows = []
    for number, found in conflicts.items():
        pairs = _as_alike([row.fields for row in found], files[number][1])
        rows += [*found, *(Row(pair, (task.labels[0],), found[0].contract) for pair in pairs)]
    note = (
        "Volunteers wrote the conflicts. Each No conflict is presumed: a pair of norms from the same contract "
        "that are about as alike as a conflict's."
    )
    return Dataset("norm_conflicts", task, rows, Protocol.usual(task), [note])


def kinds_task() -> Task:
    """For rows that are whole contracts."""
    pair_task = Task.load("norm_conflict")
    kinds = {kind: pair_task.descriptions[kind] for kind in pair_task.labels[1:]}
    question = "Which kinds of conflict are there between two norms of this contract?"
    return Task(name="norm_conflicts", question=question, labels=list(kinds), descriptions=kinds, multi_label=True)


def _whole_contracts(files: Sequence[tuple[str, list[Row]]]) -> Dataset:
    task, rows = kinds_task(), []
    for text, pairs in files:
        distinct = {frozenset(pair.fields): pair for pair in pairs}.values()
        conflicts = tuple(_located(text, pair) for pair in distinct)
        labels = tuple(kind for kind in task.labels if any(conflict.label == kind for conflict in conflicts))
        rows.append(Row((text,), labels, pairs[0].contract, conflicts=conflicts))
    placed = [bool(conflict.first and conflict.second) for row in rows for conflict in row.conflicts]
    note = (
        f"Volunteers wrote {len(placed)} distinct conflicts into {len(rows)} contracts; {placed.count(False)} cannot "
        "be located in the text, and count as missed. The contracts' own conflicts are not marked, so another pair "
        "that is flagged may be real."
    )
    return Dataset("norm_conflicts", task, rows, Protocol(metrics=["pairs_found", "other_pairs"]), [note])


def _located(text: str, pair: Row) -> Conflict:
    """Whatever the spacing. Where one norm is a part of the other, that place is the longer one's."""
    places: list[list[Place]] = []
    for norm in pair.fields:
        places.append([match.span() for match in re.finditer(r"\s*".join(map(re.escape, norm.split())), text)])
    shorter, longer = places if len(pair.fields[0]) < len(pair.fields[1]) else places[::-1]
    shorter[:] = [place for place in shorter if not any(meet(place, other) for other in longer)]
    return Conflict(tuple(places[0]), tuple(places[1]), pair.labels[0])


def _as_alike(conflicts: Sequence[Fields], text: str) -> Iterator[Fields]:
    """For each conflict, the unused pair of the contract's other norms that is nearest to it in similarity."""
    norms = list(dict.fromkeys(c.plain for c in parse_contract(text).clauses if MODAL.search(c.plain)))
    labelled = [norm for pair in conflicts for norm in pair]
    vectors = TfidfVectorizer().fit_transform(labelled + norms)
    similarity, known = (vectors @ vectors.T).toarray(), len(labelled)
    others = known + np.flatnonzero(similarity[known:, :known].max(axis=1) < COPY)
    first, second = (others[side] for side in np.triu_indices(len(others), 1))
    alike = similarity[first, second]
    for position in range(min(len(conflicts), len(alike))):
        best = np.abs(alike - similarity[2 * position, 2 * position + 1]).argmin()
        alike[best] = np.inf
        yield norms[first[best] - known], norms[second[best] - known]


DATASETS = {"norm_conflicts": norm_conflicts, "norm_sentences": norm_sentences}
ADDRESSES = {"norm_conflicts/dataset.zip": "https://zenodo.org/record/2580126/files/{file}"}
BY_HAND = {"norm_conflicts/contract_sent_dataset.csv": "the norm sentences of Aires et al. 2017"}
