"""Indexes a collection as a user would, runs each system's searches, and keeps the runs."""

import json
import os
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ConfigDict

from promptclf.errors import PromptclfError, SettingError
from promptclf.evaluation.config import Config
from promptclf.evaluation.datasets import Collection, DataError, load_collection
from promptclf.evaluation.datasets.base import Split
from promptclf.evaluation.datasets.search import parse_measures
from promptclf.evaluation.fingerprints import collection_digest, describe, digest, versions
from promptclf.evaluation.saving import restored, run_file, save_run
from promptclf.evaluation.search.results import Ranked, SearchResults, SearchRun
from promptclf.evaluation.search.systems import TOP, Searcher
from promptclf.evaluation.systems.base import UNRELATED
from promptclf.files import write_private
from promptclf.progress import Progress, no_progress
from promptclf.retrieval.stored import Index

RANDOM = "random order"
FEW_QUERIES = 25


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str | Path
    split: Split = "test"
    judged_only: bool | None = None


@dataclass
class _Trial:
    run: SearchRun
    searcher: Searcher
    queries: list[str]

    @property
    def missing(self) -> list[str]:
        return [query for query in self.queries if query not in self.run.rankings]


class SearchRunner:
    """Checks the whole config when it is made."""

    def __init__(self, config: Config, folder: Path | None = None) -> None:
        self.config, self.folder, self.versions = config, folder, versions()
        if config.folds or config.curve or config.sampling != "auto":
            raise SettingError("A benchmark of search takes no `folds`, `curve` or `sampling`.")
        if RANDOM in config.systems:
            raise SettingError(f"The benchmark adds a system named {RANDOM!r} by itself: rename yours.")
        with config.at("data"):
            self._data = _Data.model_validate(
                config.data if isinstance(config.data, Mapping) else {"name": config.data}
            )
            self.collection = self._load(self._data.split)
        with config.at("metrics"):
            self._measures = list(parse_measures(config.metrics or self.collection.measures))
        order = random.Random(config.seed).sample(list(self.collection.queries), len(self.collection.queries))
        data, self.trials = collection_digest(self.collection), dict[str, _Trial]()
        for name, system in config.systems.items():
            with config.at("systems", name):
                searcher = Searcher(system, config.seed, self._training)
            settings = describe({key: value for key, value in searcher.settings().items() if key not in UNRELATED})
            run = SearchRun(format_version=1, system=name, kind=searcher.kind, settings=settings)
            run.fingerprint = digest([settings, data, self.versions.get("promptclf")])
            self.trials[name] = _Trial(run, searcher, order[: system.limit])

    def cautions(self) -> Iterator[str]:
        if (queries := len(self.collection.queries)) < FEW_QUERIES:
            yield f"There are only {queries} queries, so only a large difference will show."

    def run(
        self, only: Sequence[str] | None = None, fresh: bool = False, progress: Progress = no_progress
    ) -> SearchResults:
        """Systems outside `only` are not run, but their saved runs are scored. `fresh` ignores those of the rest."""
        self.config.check_systems(only)
        chosen, unfinished = [name for name in self.trials if only is None or name in only], {}
        for name, trial in self.trials.items():
            if not (fresh and name in chosen):
                trial.run = restored(self._file(name), trial.run)
        with nullcontext(self.folder) if self.folder else TemporaryDirectory() as folder:
            index: Index | None = None
            # A lexical system need not wait for the embedding.
            for dense in (False, True):
                for name in (n for n in chosen if self.trials[n].missing and self.trials[n].searcher.dense == dense):
                    try:
                        if index is None or (dense and not index.embedded):
                            index = self._index(Path(folder), dense, progress)
                        self._finish(name, index, progress)
                    except PromptclfError as error:
                        unfinished[name] = str(error)
        return self._results(unfinished, [n for n, trial in self.trials.items() if trial.missing and n not in chosen])

    def _load(self, split: Split) -> Collection:
        collection, given = load_collection(self._data.name, split), self._data.judged_only
        return collection if given is None else replace(collection, judged_only=given)

    def _training(self) -> Collection:
        training = self._load("train")
        if set(training.queries.values()) & set(self.collection.queries.values()):
            raise SettingError("a trained reranker cannot be scored on queries that it is trained on.")
        return training

    def _index(self, folder: Path, dense: bool, progress: Progress) -> Index:
        rows = (json.dumps({"id": name, "text": text}) + "\n" for name, text in self.collection.documents.items())
        table, index = folder / "documents.jsonl", Index(folder / "index")
        write_private(table, "".join(rows).encode())
        if errors := index.update(table, embed=dense or index.embedded, progress=progress).errors:
            raise DataError(errors[0])
        if others := set(index.files) - {table.resolve()}:  # a copied folder's index still holds the original's table
            index.remove(*others, progress=progress)
        return index

    def _finish(self, name: str, index: Index, progress: Progress) -> None:
        trial = self.trials[name]
        if trial.run.kind == "trained":  # two fits may differ, so their rankings are never mixed
            trial.run.rankings = {}
        trial.searcher.prepare(index, trial.run, lambda step, done, total: progress(f"{name}: {step}", done, total))
        trial.run.versions = self.versions
        try:
            missing = trial.missing
            for done, query in enumerate(missing, len(trial.queries) - len(missing)):
                progress(f"{name}: Searching", done, len(trial.queries))
                trial.run.rankings[query] = trial.searcher.rank(index, self.collection, query)
        finally:
            save_run(self._file(name), trial.run)

    def _file(self, name: str) -> Path | None:
        return run_file(self.folder, name)

    def _random(self) -> SearchRun:
        collection, chance, rankings = self.collection, random.Random(self.config.seed), {}
        for query, judged in collection.judgements.items():
            pool = list(judged if collection.judged_only else collection.documents)
            rankings[query] = Ranked(documents=chance.sample(pool, min(len(pool), TOP)))
        return SearchRun(format_version=1, system=RANDOM, kind="trivial", rankings=rankings)

    def _results(self, unfinished: dict[str, str], pending: list[str]) -> SearchResults:
        collection, name = self.collection, Path(os.fspath(self._data.name)).name
        runs = [
            trial.run.model_copy(update={"rankings": {query: trial.run.rankings[query] for query in trial.queries}})
            for trial in self.trials.values()
            if not trial.missing
        ]
        return SearchResults(
            format_version=1,
            name=self.config.name or name,
            dataset=name,
            split=self._data.split,
            documents=len(collection.documents),
            queries=collection.queries,
            judgements=collection.judgements,
            judged_only=collection.judged_only,
            measures=self._measures,
            seed=self.config.seed,
            warnings=list(self.cautions()),
            unfinished=unfinished,
            pending=pending,
            runs=[*runs, self._random()],
        )
