"""Checks a contract against a list of statements."""

from promptclf.review.checklist.check import ChecklistCheck

__all__ = ["ChecklistCheck"]
