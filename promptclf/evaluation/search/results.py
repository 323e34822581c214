"""What a benchmark of search saves: enough to score it again with no index and no data set."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from promptclf.evaluation.datasets import Collection
from promptclf.evaluation.results import Kind, Saved


class Ranked(BaseModel):
    documents: list[str]
    """The best first."""
    seconds: float = 0.0


class SearchRun(BaseModel):
    format_version: Literal[1]
    system: str
    kind: Kind
    settings: Any = None
    fingerprint: str = ""
    versions: dict[str, str] = {}
    labels: int = 0
    """The judgements that its reranker was trained on."""
    training_seconds: float = 0.0
    rankings: dict[str, Ranked] = {}
    """By query."""


class SearchResults(Saved):
    format_version: Literal[1]
    name: str
    dataset: str
    split: str
    documents: int
    queries: dict[str, str]
    judgements: dict[str, dict[str, int]]
    judged_only: bool
    measures: list[str] = Field(min_length=1)
    seed: int
    warnings: list[str] = Field(default_factory=list)
    unfinished: dict[str, str] = Field(default_factory=dict)
    pending: list[str] = Field(default_factory=list)
    runs: list[SearchRun]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not all(run.rankings and run.rankings.keys() <= self.judgements.keys() for run in self.runs):
            raise ValueError("a run does not fit the queries")
        return self

    def with_metrics(self, names: Sequence[str]) -> Self:
        return self.model_copy(update={"measures": list(names)})

    def scores(self, run: SearchRun) -> dict[str, dict[str, float]]:
        """For each measure, the score of each query that the run saw."""
        judged = Collection({}, {}, {query: self.judgements[query] for query in run.rankings}, self.measures)
        ranks = {q: {d: -float(rank) for rank, d in enumerate(r.documents)} for q, r in run.rankings.items()}
        return judged.by_query(ranks)
