"""The index that a user builds and searches."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from promptclf.errors import SettingError
from promptclf.progress import Progress, no_progress
from promptclf.retrieval.embedding import Embedder, Embeds, Vectors, embedder
from promptclf.retrieval.neighbours import server_address
from promptclf.retrieval.ranking import DEPTH, Hit, Reranker, check_ranking, rerank
from promptclf.retrieval.stored.catalogue import FILE, Catalogue, SearchError, State, open_catalogue
from promptclf.retrieval.stored.derived import Derived
from promptclf.retrieval.stored.finding import Finder
from promptclf.retrieval.stored.sources import Columns
from promptclf.retrieval.stored.trust import refuse_links
from promptclf.retrieval.stored.updating import Update, Updater, files_among, located, only_writer

MAX_QUERY = 1_000_000  # characters

Place = str | os.PathLike[str]


class Index:
    """Passages in a folder, found by their words and by their meaning. It sees each update, whoever makes it."""

    def __init__(self, folder: Place, *, embedder: Embeds | None = None) -> None:
        self.folder, self._embedder = Path(folder).expanduser().absolute(), embedder or _MiniLM()
        self._derived: Derived | None = None

    def __repr__(self) -> str:
        return f"Index({str(self.folder)!r})"

    @property
    def embedded(self) -> bool:
        """Whether it is an index that holds embeddings."""
        if not (self.folder / FILE).exists():
            return False
        with open_catalogue(self.folder) as catalogue:
            return bool(catalogue.state.dense)

    @property
    def files(self) -> list[Path]:
        with open_catalogue(self.folder) as catalogue:
            return sorted(catalogue.versions())

    def update(
        self,
        *paths: Place,
        embed: bool | None = None,
        chroma: str | None = None,
        column: str | None = None,
        name_column: str | None = None,
        sheet: str | None = None,
        progress: Progress = no_progress,
    ) -> Update:
        """Add the new and changed files among `paths`, and drop every file that no longer exists.

        The index remembers `embed` and `chroma`, which is a server's address, or empty to stop using one.
        """
        server, places = chroma and server_address(chroma), list(map(located, paths))
        first = None if (self.folder / FILE).exists() else files_among(places, {})  # a slip must leave no folder behind
        with only_writer(self.folder, progress):
            with open_catalogue(self.folder, write=True, embedder=self._embedder.name) as catalogue:
                self._state(catalogue)
            updater = Updater(self.folder, self._embedder, progress)
            updater.add(first or files_among(places, updater.known), embed, server, Columns(column, name_column, sheet))
            return updater.finish()

    def remove(self, *paths: Place, progress: Progress = no_progress) -> Update:
        """Drop these files, and those under these folders, though they may still exist."""
        with open_catalogue(self.folder) as catalogue:
            self._state(catalogue)
        with only_writer(self.folder, progress):
            updater = Updater(self.folder, self._embedder, progress)
            updater.forget(list(map(located, paths)))
            return updater.finish()

    def search(
        self,
        query: str,
        top: int = 10,
        *,
        documents: bool = False,
        ranking: str = "auto",
        reranker: Reranker | None = None,
        depth: int = DEPTH,
    ) -> list[Hit]:
        """The best passages, or with `documents` the best documents. A `reranker` reorders the first `depth`."""
        if not isinstance(query, str) or not query.strip() or len(query) > MAX_QUERY:
            raise SettingError(f"A query is a string with some words, of up to {MAX_QUERY:,} characters.")
        if top < 1 or depth < 1:
            raise SettingError("top and depth must be at least 1.")
        if not (reranker is None or callable(reranker)):
            raise SettingError(f"Give a reranker, not its name: load_reranker({reranker!r}).")
        query, ranking = query.encode(errors="replace").decode(), check_ranking(ranking)
        with open_catalogue(self.folder) as catalogue:
            state = self._state(catalogue)
            if ranking == "auto":
                ranking = "fused" if state.dense else "lexical"
            dense = ranking in ("dense", "fused")
            if dense and not state.dense:
                raise SearchError(f"The index in {self.folder} has no embeddings: run `promptclf index` with --embed.")
            finder = Finder(catalogue, self._current(state), documents, max(top, depth) if reranker else top)
            hits = finder.find(query, self._embedder.embed([query])[0] if dense else None, ranking)
        return (rerank(query, hits, reranker, depth) if reranker else hits)[:top]

    def _state(self, catalogue: Catalogue) -> State:
        if (state := catalogue.state).embedder != self._embedder.name:
            raise SearchError(
                f"The index in {self.folder} was built with the embedding model {state.embedder}, "
                f"not {self._embedder.name}: build another in a new folder."
            )
        return state

    def _current(self, state: State) -> Derived | None:
        if not (self._derived and self._derived.state == state):
            refuse_links(self.folder)
            self._derived = Derived(self.folder, state)
        self._derived = current = self._derived if self._derived.is_current() else None
        if current is None:
            message = "is not finished, so a search is slow and may miss files. If nothing is building it, index again"
            warnings.warn(f"The index in {self.folder} {message}.", stacklevel=3)
        return current


class _MiniLM:
    """Loads the model only when a text needs it."""

    name = Embedder.name

    def embed(self, texts: Sequence[str]) -> Vectors:
        return embedder().embed(texts)
