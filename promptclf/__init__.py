"""Classifies contract clauses and finds what they leave unclear, with a language model on your own machine."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from promptclf.batch.portfolio import Portfolio, review_portfolio
    from promptclf.classifiers import CascadeClassifier, PromptClassifier
    from promptclf.classifiers.distillation import Distiller
    from promptclf.classifiers.rerankers import load_reranker
    from promptclf.documents import parse_contract, read_contract
    from promptclf.errors import PromptclfError
    from promptclf.models import load_model
    from promptclf.prediction import FailedRowsError, Prediction
    from promptclf.reports import write_docx, write_review
    from promptclf.reports.benchmark import bench, rescore
    from promptclf.retrieval.stored import Index
    from promptclf.review import AmbiguityDetector, Finding, Review, review_contract
    from promptclf.task import Task

__all__ = [
    "AmbiguityDetector",
    "CascadeClassifier",
    "Distiller",
    "FailedRowsError",
    "Finding",
    "Index",
    "Portfolio",
    "Prediction",
    "PromptClassifier",
    "PromptclfError",
    "Review",
    "Task",
    "bench",
    "load_model",
    "load_reranker",
    "parse_contract",
    "read_contract",
    "rescore",
    "review_contract",
    "review_portfolio",
    "write_docx",
    "write_review",
]


_HOMES = {
    "batch.portfolio": ("Portfolio", "review_portfolio"),
    "classifiers": ("CascadeClassifier", "PromptClassifier"),
    "classifiers.distillation": ("Distiller",),
    "classifiers.rerankers": ("load_reranker",),
    "documents": ("parse_contract", "read_contract"),
    "errors": ("PromptclfError",),
    "models": ("load_model",),
    "prediction": ("FailedRowsError", "Prediction"),
    "reports": ("write_docx", "write_review"),
    "reports.benchmark": ("bench", "rescore"),
    "retrieval.stored": ("Index",),
    "review": ("AmbiguityDetector", "Finding", "Review", "review_contract"),
    "task": ("Task",),
}


def __getattr__(name: str) -> object:
    """Import a name's own layer on first use, so that the command line starts at once."""
    for layer, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"promptclf.{layer}"), name)
    raise AttributeError(f"module 'promptclf' has no attribute {name!r}")
