"""Benchmarks of search: rankings and rerankers, on queries with judged documents. See docs/bench.md."""

from promptclf.evaluation.search.comparison import SearchComparison
from promptclf.evaluation.search.results import SearchResults
from promptclf.evaluation.search.runner import SearchRunner

__all__ = ["SearchComparison", "SearchResults", "SearchRunner"]
