"""Each provision's topic."""

from promptclf.review.topics.check import TopicsCheck

__all__ = ["TopicsCheck"]
