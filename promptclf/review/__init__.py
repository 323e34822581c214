"""Reviews a contract. Each check is a module here."""

from promptclf.review.ambiguity import AmbiguityDetector
from promptclf.review.check import Check, Outcome
from promptclf.review.context import ReviewContext
from promptclf.review.results import Attachment, CheckRun, Finding, Question, Review, Span
from promptclf.review.run import review_contract

__all__ = [
    "AmbiguityDetector",
    "Attachment",
    "Check",
    "CheckRun",
    "Finding",
    "Outcome",
    "Question",
    "Review",
    "ReviewContext",
    "Span",
    "review_contract",
]
