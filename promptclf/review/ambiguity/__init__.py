"""The ambiguity check: a fast scorer, the attribute prompt, and retrieval."""

from promptclf.review.ambiguity.detector import AmbiguityDetector

__all__ = ["AmbiguityDetector"]
