"""What makes a search quick: the lexicon's files and the Chroma collection. Both can be made again from the catalogue.

Neither is written atomically. So a mark, which holds the catalogue's generation, is taken away before they are
touched and put back after. A search uses them only while the mark is the catalogue's, and a run that finds no mark
trusts nothing in them.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from promptclf.errors import PromptclfError
from promptclf.files import write_private
from promptclf.progress import Progress
from promptclf.retrieval.embedding import Vectors
from promptclf.retrieval.lexicon import Lexicon
from promptclf.retrieval.neighbours import FIRST_ROOM, Neighbours, chroma_server, drop, local_chroma
from promptclf.retrieval.stored.catalogue import Catalogue, SearchError, State
from promptclf.retrieval.stored.trust import may_connect

if TYPE_CHECKING:
    from chromadb.api import ServerAPI

FOLDER = "derived"
_BATCH = 5000  # vectors
_WORN = 0.1  # Chroma only marks a vector as deleted: when this share goes at once, the collection is made again


class Derived:
    """For one generation of the catalogue."""

    def __init__(self, index: Path, state: State) -> None:
        self.state, self._folder = state, index / FOLDER
        self._mark = self._folder / "generation"

    def is_current(self) -> bool:
        with suppress(FileNotFoundError):
            return self._mark.read_bytes() == self.state.generation.encode()
        return False

    @cached_property
    def lexicon(self) -> Lexicon:
        with self._explained(self._folder):
            return Lexicon.load(self._folder / "lexicon")

    def nearest(self, vector: Vectors, top: int) -> list[int]:
        with self._explained(self._place):
            return self._neighbours.nearest(vector[None], top)[0]

    def is_whole(self, vectors: set[int]) -> bool:
        """False if a file is lost, or a server has lost the collection."""
        with suppress(SearchError), self._explained(self._place):
            return self.lexicon is not None and (not self.state.dense or self._neighbours.numbers() == vectors)
        return False

    def check_server(self) -> None:
        with self._explained(self._place):
            self._chroma().heartbeat()

    def distrust(self) -> None:
        self._mark.unlink(missing_ok=True)

    def leave_server(self) -> None:
        """A server that is gone cannot be cleared, and must not hold the index back."""
        with suppress(SearchError), self._explained(self._place):
            drop(self._chroma(), self.state.collection)

    def write(self, catalogue: Catalogue, progress: Progress, was_current: bool) -> None:
        """If it `was_current` before this run's changes, only the new passages' words are sorted."""
        trusted = self._mark.exists()
        self.distrust()
        if self._folder.exists() and not trusted:
            shutil.rmtree(self._folder)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        progress("Sorting the words", 0, 1)
        self._sorted(catalogue, trusted and was_current).save(self._folder / "lexicon")
        if self.state.dense:
            with self._explained(self._place):
                self._synchronise(catalogue, trusted, progress)
        for path in self._folder.rglob("*"):  # Chroma takes no mode
            path.chmod(0o700 if path.is_dir() else 0o600)
        write_private(self._mark, self.state.generation.encode())

    def _sorted(self, catalogue: Catalogue, reuse: bool) -> Lexicon:
        if reuse:
            with suppress(OSError, EOFError, ValueError, IndexError):  # a damaged one is made again
                old = Lexicon.load(self._folder / "lexicon")
                added = Lexicon.of(catalogue.codes(after=int(old.numbers.max(initial=0))))
                return old.changed(np.isin(old.numbers, catalogue.passage_numbers()), added)
        return Lexicon.of(catalogue.codes())

    def _synchronise(self, catalogue: Catalogue, trusted: bool, progress: Progress) -> None:
        held, wanted = set[int](), catalogue.vector_numbers()
        if trusted:
            with suppress(Exception):  # whatever is wrong with it, it is made again
                held = Neighbours(self._chroma(), self.state.collection, create=False).numbers()
        if not held or len(held - wanted) > _WORN * len(held):
            held = set()
            if self.state.server:
                drop(self._chroma(), self.state.collection)
            elif (self._folder / "chroma").exists():
                shutil.rmtree(self._folder / "chroma")
        neighbours, missing = Neighbours(self._chroma(), self.state.collection, create=True), sorted(wanted - held)
        neighbours.remove(sorted(held - wanted))
        for start in range(0, len(missing), _BATCH):
            progress("Linking the vectors", start, len(missing))
            neighbours.add(batch := missing[start : start + _BATCH], catalogue.vectors(batch))
        if not (held or self.state.server) and 0 < len(missing) < FIRST_ROOM:
            neighbours.wipe_room(catalogue.vectors(missing[:1]).size)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._chroma(), self.state.collection, create=False)

    def _chroma(self) -> ServerAPI:
        if not may_connect(self.state):
            raise SearchError(
                f"The index names the Chroma server {self.state.server!r}, which you have not named for it. "
                'To send it your vectors, give that address to --chroma. To do without it, give --chroma "".'
            )
        return chroma_server(self.state.server) if self.state.server else local_chroma(self._folder / "chroma")

    @property
    def _place(self) -> str | Path:
        return f"the Chroma server at {self.state.server}" if self.state.server else self._folder

    @contextmanager
    def _explained(self, place: str | Path) -> Iterator[None]:
        try:
            yield
        except PromptclfError:
            raise
        except Exception as error:  # Chroma raises its own, its HTTP library's, and plain ones
            reason = str(error).partition("\n")[0].rstrip(".")[:200] or type(error).__name__
            advice = (
                "`promptclf index` repairs it" if isinstance(place, Path) else "Check it, and run `promptclf index`"
            )
            raise SearchError(f"Cannot use {place}: {reason}. {advice}.") from error
