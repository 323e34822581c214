"""What a contract contradicts in itself: norms, references to sections, and definitions."""

from promptclf.review.conflicts.check import ConflictsCheck

__all__ = ["ConflictsCheck"]
