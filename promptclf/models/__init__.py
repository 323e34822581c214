"""Language models: one interface, one module a back end, and the answer store."""

from promptclf.models.base import Decision, Generation, Message, Model, Quote, Reply, Status, Usage
from promptclf.models.specs import load_model
from promptclf.models.store import AnswerStore, StoredModel

__all__ = [
    "AnswerStore",
    "Decision",
    "Generation",
    "Message",
    "Model",
    "Quote",
    "Reply",
    "Status",
    "StoredModel",
    "Usage",
    "load_model",
]
