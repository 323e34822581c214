"""Search data: documents, queries and people's judgements of relevance."""

import ast
import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from promptclf.errors import SettingError
from promptclf.evaluation.datasets.base import SPLITS, Split
from promptclf.evaluation.datasets.reading import damage_named, read_csv, read_folder, read_jsonl, read_text
from promptclf.evaluation.datasets.sources import DataError, data_file

ADDRESSES = {
    "acord/acord.zip": "https://github.com/TheAtticusProject/acord/raw/HEAD/ACORD%20Dataset%20%26%20ReadMe.zip",
    "aila/AILA_2019_dataset.zip": "https://zenodo.org/record/4063986/files/{file}",
}
AILA_TRAINING_QUERIES = 10


@dataclass(frozen=True)
class Collection:
    documents: dict[str, str] = field(repr=False)
    queries: dict[str, str] = field(repr=False)
    judgements: dict[str, dict[str, int]] = field(repr=False)
    """For each query, the grade of each judged document."""
    measures: Sequence[str]
    """As ir-measures names them. The first is the official one."""
    judged_only: bool = False
    """A query's ranking holds only the documents that were judged for it."""

    def score(self, run: Mapping[str, Mapping[str, float]], measures: Sequence[str] = ()) -> dict[str, float]:
        """`run` gives each query's documents with their scores. A query that it lacks scores 0."""
        return {name: fmean(scores.values()) for name, scores in self.by_query(run, measures).items()}

    def by_query(
        self, run: Mapping[str, Mapping[str, float]], measures: Sequence[str] = ()
    ) -> dict[str, dict[str, float]]:
        """For each measure, each query's score."""
        ranked = {
            query: {d: float(s) for d, s in run.get(query, {}).items() if d in judged or not self.judged_only}
            for query, judged in self.judgements.items()
        }
        return {
            name: dict.fromkeys(ranked, 0.0) | {m.query_id: m.value for m in measure.iter_calc(self.judgements, ranked)}
            for name, measure in parse_measures(measures or self.measures).items()
        }


def parse_measures(names: Sequence[str]) -> dict[str, Any]:
    """Such as `P(rel=2)@5`. The library's own parser fails on Python 3.14."""
    import ir_measures

    measures = {}
    for name in names:
        try:
            [(kind, given, cutoff)] = re.findall(r"^(\w+)(?:\((.*)\))?(?:@([\d.]*[1-9][\d.]*))?$", name)
            settings = (setting.split("=") for setting in given.split(",") if setting)
            measure = ir_measures.measures.registry[kind](**{k.strip(): ast.literal_eval(v) for k, v in settings})
            measures[name] = measure @ ast.literal_eval(cutoff) if cutoff else measure
            ir_measures.evaluator([measures[name]], {"query": {"document": 1}})
        except ValueError, TypeError, SyntaxError, AssertionError, KeyError:
            raise SettingError(f"{name!r} is no measure of ir-measures, such as AP, nDCG@5, P@10 or RR.") from None
    return measures


def load_collection(name: str | os.PathLike[str], split: Split = "test") -> Collection:
    """A public collection by its name, or a folder or ZIP file in BEIR's layout."""
    name = os.fspath(name)
    if not (name in COLLECTIONS or os.path.exists(name)) or split not in SPLITS:  # noqa: PTH110 (it never raises)
        raise SettingError(f"Name a folder or one of {', '.join(COLLECTIONS)}, and one of {', '.join(SPLITS)}.")
    with damage_named(name):
        return COLLECTIONS[name](split) if name in COLLECTIONS else _beir(Path(name), split)


def _beir(path: Path, split: Split) -> Collection:
    def place(member: str) -> tuple[Path, str]:
        if path.suffix != ".zip" and not (path / member).is_file():
            raise DataError(f"{path} holds no {member}.")
        return (path, member) if path.suffix == ".zip" else (path / member, "")

    documents, queries = (
        {str(i["_id"]): f"{i['title']}\n\n{i['text']}" if i.get("title") else i["text"] for i in read_jsonl(*place(f))}
        for f in ("corpus.jsonl", "queries.jsonl")
    )
    judgements: dict[str, dict[str, int]] = defaultdict(dict)
    for record in read_csv(*place(f"qrels/{split.replace('validation', 'valid')}.tsv")):
        judgements[record["query-id"]][record["corpus-id"]] = int(record["score"])
    if not judgements:
        raise DataError(f"{path} has no {split} judgements.")
    return Collection(documents, {query: queries[query] for query in judgements}, dict(judgements), ["nDCG@10", "AP"])


def _acord(split: Split) -> Collection:
    return replace(_beir(data_file("acord/acord.zip"), split), measures=["nDCG@5", "nDCG@10"], judged_only=True)


def _aila(folder: str, judged: str, split: Split) -> Collection:
    """A statute that is judged relevant but has no file stays in the judgements, as it did for the published runs."""
    if split == "validation":
        raise SettingError("AILA has no validation queries: use train.")
    path = data_file("aila/AILA_2019_dataset.zip")
    lines = [line.partition("||") for line in read_text(path, "Query_doc.txt").split("\n") if line.strip()]
    queries = {
        query: text.strip()
        for query, _, text in lines
        if (int(query.removeprefix("AILA_Q")) <= AILA_TRAINING_QUERIES) == (split == "train")
    }
    judgements: dict[str, dict[str, int]] = {query: {} for query in queries}
    for line in read_text(path, f"relevance_judgments_{judged}.txt").strip().splitlines():
        query, _, document, grade = line.split()
        if query in queries:
            judgements[query][document] = int(grade)
    documents = {name.removesuffix(".txt"): text for name, text in read_folder(path, folder).items()}
    return Collection(documents, queries, judgements, ["AP", "P@10", "RR"])


COLLECTIONS: dict[str, Callable[[Split], Collection]] = {
    "acord": _acord,
    "aila_cases": partial(_aila, "Object_casedocs", "priorcases"),
    "aila_statutes": partial(_aila, "Object_statutes", "statutes"),
}
