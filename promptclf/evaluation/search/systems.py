"""A ranking with or without a reranker, as a benchmark runs it."""

import time
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, PositiveInt

from promptclf.classifiers.rerankers import TrainedReranker, load_reranker
from promptclf.classifiers.rerankers.trained import EPOCHS, Judgement
from promptclf.errors import SettingError
from promptclf.evaluation.config import System
from promptclf.evaluation.datasets import Collection
from promptclf.evaluation.fingerprints import collection_digest
from promptclf.evaluation.results import Kind
from promptclf.evaluation.search.results import Ranked, SearchRun
from promptclf.evaluation.systems.base import MODEL_OPTIONS, ModelChoice, check_names, refuse
from promptclf.models import AnswerStore, StoredModel
from promptclf.progress import Progress
from promptclf.prompt_files import PROMPTS
from promptclf.retrieval.ranking import DEPTH, Hit, Reranker, check_ranking, rerank
from promptclf.retrieval.stored import Index

TOP = 1000  # documents that are scored for a query, as at TREC
_TRAINING_DEPTH = 100  # judged documents of each training query


class _Settings(BaseModel):
    reranker: str | None = None
    depth: PositiveInt = DEPTH
    epochs: PositiveInt = EPOCHS


class Searcher:
    """Its constructor checks the settings, and loads no model."""

    def __init__(self, system: System, seed: int, training: Callable[[], Collection]) -> None:
        if system.search is None:
            raise SettingError("beside a search, every system needs `search`.")
        refuse(system, "raw", "order", "context", "curve", "train_limit", "repeat")
        self._ranking, parameters = check_ranking(system.search), system.parameters
        self._seed = seed if system.seed is None else system.seed
        name = parameters.get("reranker")
        self._model = ModelChoice(parameters) if name == "prompt" else None
        own = {"prompt": ["model", "max_cost", *MODEL_OPTIONS], "cnn_bilstm": ["epochs"]}.get(str(name), [])
        check_names(parameters, ["reranker", *["depth"] * bool(name), *own])
        self._given = _Settings(**parameters)
        kinds: dict[object, Kind] = {"prompt": "prompted", "cnn_bilstm": "trained"}
        self.kind, self.dense = kinds.get(name, "search"), self._ranking not in ("bm25", "lexical")
        self._judged = training() if self.kind == "trained" else None
        self._reranker: Reranker | None = None

    def settings(self) -> dict[str, Any]:
        """All that decides its rankings, but for the test data."""
        settings: dict[str, Any] = {"search": self._ranking}
        if self._given.reranker:
            settings |= {"reranker": self._given.reranker, "depth": self._given.depth}
        if self._model:
            settings |= self._model.settings() | {"template": PROMPTS / "relevance.j2"}
        if self._judged:
            settings |= {"epochs": self._given.epochs, "seed": self._seed, "training": collection_digest(self._judged)}
        return settings

    def prepare(self, index: Index, run: SearchRun, progress: Progress) -> None:
        if self._judged:
            started, judgements = time.perf_counter(), self._judgements(index, self._judged)
            self._reranker = TrainedReranker.train(judgements, self._given.epochs, self._seed, progress)
            run.labels, run.training_seconds = len(judgements), time.perf_counter() - started
        elif self._given.reranker:
            model = StoredModel(self._model.load(progress), AnswerStore()) if self._model else None
            self._reranker = load_reranker(self._given.reranker, model)

    def rank(self, index: Index, collection: Collection, query: str) -> Ranked:
        started, hits = time.perf_counter(), self._first(index, collection, query)
        if self._reranker:
            hits = rerank(collection.queries[query], hits, self._reranker, self._given.depth)
        return Ranked(documents=[hit.document for hit in hits], seconds=time.perf_counter() - started)

    def _first(self, index: Index, collection: Collection, query: str) -> list[Hit]:
        """The search is of all documents, as a user's is. Unjudged ones are dropped afterwards, if they must be."""
        top, judged = len(collection.documents) if collection.judged_only else TOP, collection.judgements[query]
        hits = index.search(collection.queries[query], top, ranking=self._ranking, documents=True)
        return [hit for hit in hits if hit.document in judged or not collection.judged_only][:TOP]

    def _judgements(self, index: Index, training: Collection) -> list[Judgement]:
        """Of what the first ranking finds, which is all that the reranker will be shown."""
        return [
            Judgement(text, hit.passage, max(training.judgements[query].get(hit.document, 0), 0))
            for query, text in training.queries.items()
            for hit in self._first(index, training, query)[:_TRAINING_DEPTH]
        ]
