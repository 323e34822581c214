"""Reranks by asking a language model about each passage."""

from collections.abc import Sequence
from dataclasses import dataclass

from promptclf.errors import ModelError
from promptclf.models import Decision, Model, Reply
from promptclf.prompting.templates import render

_WORTH = {"Yes": 1.0, "Partly": 0.5, "No": 0.0}


@dataclass(frozen=True)
class PromptedReranker:
    model: Model

    def __call__(self, query: str, passages: Sequence[str]) -> list[float]:
        """The expected worth of each answer, or the answer's own where a server gives no token scores."""
        requests = [Decision(render("relevance", query=query, passage=text), list(_WORTH)) for text in passages]
        return [_worth(reply) for reply in self.model.decide(requests)]


def _worth(reply: Reply) -> float:
    if reply.status != "ok":
        raise ModelError(f"The model could not judge a passage ({reply.status}): {reply.error}")
    return sum(_WORTH[answer] * share for answer, share in (reply.probabilities or {reply.text: 1.0}).items())
