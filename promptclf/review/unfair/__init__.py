"""Terms that may be unfair to a consumer."""

from promptclf.review.unfair.check import UnfairCheck

__all__ = ["UnfairCheck"]
