"""The rerankers that a search can be given. See docs/search.md."""

import os

from promptclf.classifiers.rerankers.prompted import PromptedReranker
from promptclf.classifiers.rerankers.trained import TrainedReranker
from promptclf.errors import SettingError
from promptclf.models import Model, load_model
from promptclf.retrieval.ranking import Reranker

__all__ = ["PromptedReranker", "TrainedReranker", "load_reranker"]


def load_reranker(name: str | os.PathLike[str], model: str | Model | None = None) -> Reranker:
    """`cross_encoder`; `prompt`, which asks `model`, by default the local one; or a trained reranker's folder."""
    kind = os.fspath(name).lower().replace("-", "_")
    if kind == "prompt":
        return PromptedReranker(model if isinstance(model, Model) else load_model(model or "local"))
    if model is not None:
        raise SettingError("A language model is for the reranker named prompt.")
    if kind == "cross_encoder":
        from promptclf.retrieval.relevance import relevance_model

        return relevance_model()
    if not os.path.isdir(name):  # noqa: PTH112 (unlike Path's, it takes any name without an error)
        raise SettingError(
            f"There is no reranker {str(name)!r}. "
            "Name cross_encoder, prompt, or a folder that `promptclf train-reranker` wrote."
        )
    return TrainedReranker.load(name)
