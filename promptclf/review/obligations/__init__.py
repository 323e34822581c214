"""The obligations check: for each party, what it must, may and must not do."""

from promptclf.review.obligations.cast import EACH, find_party
from promptclf.review.obligations.check import ObligationsCheck

__all__ = ["EACH", "ObligationsCheck", "find_party"]
