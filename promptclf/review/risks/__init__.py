"""CUAD's 41 clause types, with those that are risks first."""

from promptclf.review.risks.check import RisksCheck

__all__ = ["RisksCheck"]
