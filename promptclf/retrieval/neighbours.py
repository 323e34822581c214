"""Nearest vectors, in Chroma: in memory, in a folder or on a server. Chroma is given numbers and vectors, no text."""

import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import numpy as np

from promptclf.errors import SettingError
from promptclf.retrieval.embedding import Vectors

if TYPE_CHECKING:
    from chromadb.api import ServerAPI

_SEARCH = {"space": "cosine", "ef_search": 400}
_SAVING = {"sync_threshold": 2}  # or each reader would insert up to a thousand vectors again
FIRST_ROOM = 100  # vectors that a new collection has room for
_TIMEOUT = 120  # seconds


class Neighbours:
    """One collection. It stops its Chroma when it goes: Chroma keeps 3 MB even of a collection that was deleted."""

    def __init__(self, chroma: ServerAPI, name: str, create: bool) -> None:
        from chromadb import Collection

        weakref.finalize(self, chroma._system.stop).atexit = False
        self._step = chroma.get_max_batch_size()
        configuration: Any = {"hnsw": _SEARCH | _SAVING}
        made = chroma.get_or_create_collection(name, configuration=configuration) if create else None
        model = made or chroma.get_collection(name)
        # These may name an embedding function, and so any model's code, which Chroma would load at the next `add`.
        model.configuration_json, model.serialized_schema = {}, None
        self._collection = Collection(chroma, model, embedding_function=None)

    def numbers(self) -> set[int]:
        pages = range(0, self._collection.count(), self._step)
        return {
            int(i) for page in pages for i in self._collection.get(limit=self._step, offset=page, include=[])["ids"]
        }

    def add(self, numbers: Sequence[int], vectors: Vectors) -> None:
        for start in range(0, len(numbers), self._step):
            part = slice(start, start + self._step)
            self._collection.add(list(map(str, numbers[part])), vectors[part])

    def remove(self, numbers: Sequence[int]) -> None:
        for start in range(0, len(numbers), self._step):
            self._collection.delete(list(map(str, numbers[start : start + self._step])))

    def wipe_room(self, dimensions: int) -> None:
        """Chroma saves its unused first room as it finds it in memory, where a contract's text may have been."""
        numbers = range(-FIRST_ROOM, 0)
        self.add(numbers, np.random.default_rng(0).standard_normal((FIRST_ROOM, dimensions), np.float32))
        self.remove(numbers)

    def nearest(self, vectors: Vectors, top: int) -> list[list[int]]:
        found = self._collection.query(vectors, n_results=top, include=[])
        return [list(map(int, numbers)) for numbers in found["ids"]]


def drop(chroma: ServerAPI, name: str) -> None:
    from chromadb.errors import NotFoundError

    with suppress(NotFoundError):
        chroma.delete_collection(name)


def local_chroma(folder: Path | None = None) -> ServerAPI:
    """In memory if there is no folder."""
    saved = {"is_persistent": folder is not None, "persist_directory": str(folder)}
    return _start(chroma_api_impl="chromadb.api.rust.RustBindingsAPI", **saved)


def chroma_server(address: str) -> ServerAPI:
    import httpx

    chroma: Any = _start(
        chroma_api_impl="chromadb.api.fastapi.FastAPI",
        chroma_server_host=address,
        chroma_server_http_port=0,  # the address has it
        chroma_server_ssl_enabled=False,  # and the scheme
    )
    # Chroma's own session waits for ever, and goes through any proxy in the environment.
    timeout = httpx.Timeout(_TIMEOUT, connect=10)
    chroma._session = httpx.Client(headers=chroma._session.headers, timeout=timeout, trust_env=False)
    return chroma  # type: ignore[no-any-return]


def server_address(given: str) -> str:
    """As a URL. It is saved and shown, so it may hold no password."""
    with suppress(ValueError):
        url = urlsplit(given if "://" in given else f"http://{given}")
        plain = given.isprintable() and " " not in given and "@" not in url.netloc and not url.query
        if plain and url.scheme in ("http", "https") and url.hostname and (url.port or "://" in given):
            return f"{url.scheme}://{url.netloc}{url.path.rstrip('/')}"
    raise SettingError("A Chroma server's address must look like http://localhost:8000, with no password.")


def _start(**settings: Any) -> ServerAPI:
    """A Chroma of our own. Its usual clients would clash with the caller's, and obey CHROMA_* variables."""
    from chromadb.api import ServerAPI
    from chromadb.config import Settings, System

    system = System(Settings(chroma_client_auth_provider=None, chroma_otel_granularity=None, **settings))
    chroma = system.instance(ServerAPI)  # type: ignore[type-abstract]
    system.start()
    return chroma
