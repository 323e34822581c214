"""Brings an index up to date. Each file, and each batch of vectors, is committed as it is done."""

import os
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event

from filelock import FileLock, Timeout

from promptclf.documents.folders import find_documents
from promptclf.errors import DocumentError, SettingError, TableError
from promptclf.files import is_report
from promptclf.progress import Progress
from promptclf.retrieval.embedding import Embeds
from promptclf.retrieval.stored.catalogue import FILE, open_catalogue
from promptclf.retrieval.stored.derived import Derived
from promptclf.retrieval.stored.sources import Columns, read_documents, version_of
from promptclf.retrieval.stored.trust import allow_server, refuse_links

LOCK = "index.lock"
_BATCH = 256  # passages: a few seconds' work, which is the most that a killed run loses


@dataclass
class Update:
    """What a run did. The lists hold files."""

    added: list[Path] = field(default_factory=list)
    changed: list[Path] = field(default_factory=list)
    unchanged: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    """One for each file or folder that could not be read."""
    embedded: int = 0
    passages: int = 0
    """In the whole index."""


@contextmanager
def only_writer(folder: Path, progress: Progress) -> Iterator[None]:
    """Makes the folder. A second run waits for the first."""
    if folder.exists() and not folder.is_dir():
        raise SettingError(f"{folder} is a file: name a folder for the index.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if (names := {path.name for path in folder.iterdir()} - {LOCK, ".DS_Store"}) and FILE not in names:
        raise SettingError(f"{folder} holds other files and no index: name a new folder.")
    refuse_links(folder)
    folder.chmod(0o700)
    lock = FileLock(folder / LOCK, mode=0o600)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress("Waiting for another run on this index", 0, 1)
    try:
        yield
    finally:
        lock.release()


def located(path: str | os.PathLike[str]) -> Path:
    """However a place is spelt. A link to a file keeps its own name."""
    given = Path(path).expanduser()
    return Path(os.path.realpath(given)) if given.is_dir() else Path(os.path.realpath(given.parent), given.name)


@dataclass(frozen=True)
class Listing:
    files: list[Path]
    errors: list[str]
    """One for each folder that could not be listed."""


def files_among(paths: Sequence[Path], known: Collection[Path]) -> Listing:
    """A missing path may be a slip, or a drive that is not mounted, so it stops the run."""
    if missing := [path for path in paths if path not in known and _is_missing(path)]:
        raise DocumentError(f"{missing[0]} does not exist. Nothing was changed.")
    named, errors = set(paths), list[DocumentError]()
    files = [path for path in find_documents(paths, errors.append) if path in named or not is_report(path)]
    if not (files or known):
        raise DocumentError("No PDF, Word, HTML, Markdown or text file can be found there. Name a table itself.")
    return Listing(files, list(map(str, errors)))


class Updater:
    """Use it inside `only_writer`."""

    def __init__(self, folder: Path, embedder: Embeds, progress: Progress) -> None:
        self._folder, self._embedder, self._progress, self._update = folder, embedder, progress, Update()
        with open_catalogue(folder) as catalogue:
            self._state, self.known = catalogue.state, catalogue.versions()
        self._stop, self._read, self._was_current = Event(), (0, 1), Derived(folder, self._state).is_current()

    def add(self, listing: Listing, dense: bool | None, server: str | None, columns: Columns) -> None:
        """Files are read in another thread, so that the embedder need not wait for them."""
        self._update.errors += listing.errors
        self._configure(dense, server)
        gone = {path for path in self.known if _is_missing(path) or os.path.isdir(path)}  # noqa: PTH112 (never raises)
        self._remove(sorted(gone))
        with ThreadPoolExecutor(1) as pool:
            reading = pool.submit(self._read_all, [path for path in listing.files if path not in gone], columns)
            try:
                self._embed(reading)
            finally:
                self._stop.set()
        reading.result()

    def forget(self, paths: Sequence[Path]) -> None:
        named = set(paths)
        under = {known: named.intersection([known, *known.parents]) for known in self.known}
        if idle := named.difference(*under.values()):
            raise SettingError(f"The index holds nothing from {min(idle)}. Nothing was changed.")
        self._remove([known for known, found in under.items() if found])

    def finish(self) -> Update:
        self._embed()
        with open_catalogue(self._folder, write=True) as catalogue:
            catalogue.forget_unused_vectors()
            derived, self._update.passages = Derived(self._folder, catalogue.state), catalogue.count()
            vectors = catalogue.vector_numbers()
        if derived.is_current():
            if derived.is_whole(vectors):
                return self._update
            self._distrust()
        with open_catalogue(self._folder, write=True) as catalogue:
            catalogue.change()  # this commit waits for the searches that are using the old files
        with open_catalogue(self._folder) as catalogue:
            Derived(self._folder, catalogue.state).write(catalogue, self._progress, self._was_current)
        return self._update

    def _configure(self, dense: bool | None, server: str | None) -> None:
        """None keeps a setting. An empty `server` means the index's own folder."""
        old = self._state
        new = replace(old, dense=old.dense if dense is None else dense)
        new = replace(new, server=(old.server if server is None else server or None) if new.dense else None)
        if server and not new.dense:
            raise SettingError("An index without embeddings has nothing to keep on a Chroma server.")
        if server:
            allow_server(new)
        if new.server:  # fail now, not after the embedding
            Derived(self._folder, new).check_server()
        if new != old:
            self._distrust()
            if old.server:
                Derived(self._folder, old).leave_server()
            with open_catalogue(self._folder, write=True) as catalogue:
                catalogue.change(dense=new.dense, server=new.server)
            self._state = new

    def _distrust(self) -> None:
        Derived(self._folder, self._state).distrust()

    def _remove(self, paths: list[Path]) -> None:
        if paths:
            with open_catalogue(self._folder, write=True) as catalogue:
                catalogue.remove(paths)
            self._update.removed += paths

    def _read_all(self, files: Sequence[Path], columns: Columns) -> None:
        for done, path in enumerate(files):
            if self._stop.is_set():
                return
            self._read = done, len(files)
            try:
                self._read_one(path, columns)
            except (DocumentError, TableError) as error:
                self._update.errors.append(str(error))

    def _read_one(self, path: Path, columns: Columns) -> None:
        version, known = version_of(path, columns), self.known.get(path)
        if version == known:
            self._update.unchanged.append(path)
            return
        try:
            documents = read_documents(path, columns)
        except DocumentError:  # it no longer holds its old text. A table may only need its column named
            self._remove([path] * (known is not None))
            raise
        with open_catalogue(self._folder, write=True) as catalogue:
            catalogue.put(path, version, documents)
        (self._update.added if known is None else self._update.changed).append(path)

    def _embed(self, reading: Future[None] | None = None) -> None:
        """Until every passage has a vector, and no more are coming."""
        after, total = 0, None
        while True:
            last = reading is None or reading.done()
            batch: dict[int, str] = {}
            if self._state.dense:
                with open_catalogue(self._folder) as catalogue:
                    batch = catalogue.unembedded(after, _BATCH)
                    if last and total is None:
                        total = self._update.embedded + catalogue.count_unembedded(after)
            if not last:
                self._progress("Reading", *self._read)
            elif total:
                self._progress("Embedding", self._update.embedded, total)
            if batch:
                texts, after = list(dict.fromkeys(batch.values())), max(batch)
                vectors = self._embedder.embed(texts)
                with open_catalogue(self._folder, write=True) as catalogue:
                    catalogue.put_vectors(texts, vectors)
                self._update.embedded += len(texts)
            elif last or reading is None:
                return
            else:
                wait([reading], timeout=0.2)


def _is_missing(path: Path) -> bool:
    """Not if it only cannot be looked at."""
    try:
        path.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
