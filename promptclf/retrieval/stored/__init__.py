"""A search index that is kept in a folder. See docs/search.md."""

from promptclf.retrieval.stored.catalogue import SearchError
from promptclf.retrieval.stored.index import Index
from promptclf.retrieval.stored.updating import Update

__all__ = ["Index", "SearchError", "Update"]
