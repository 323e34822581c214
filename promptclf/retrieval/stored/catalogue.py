"""All that an index knows, in one SQLite file. Its lexicon and its Chroma collection are made from this."""

import hashlib
import json
import os
import re
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from promptclf.errors import PromptclfError
from promptclf.retrieval.embedding import Vectors
from promptclf.retrieval.lexicon import Words, encode
from promptclf.retrieval.ranking import Hit
from promptclf.retrieval.stored.sources import Document

FILE = "index.sqlite"
FORMAT_VERSION = 1
_APPLICATION = 0x50434C46
_WAIT = 600  # seconds, for another process's transaction

_TABLES = (
    "state (embedder TEXT, dense INTEGER, server TEXT, collection TEXT, generation TEXT)",
    "files (path BLOB PRIMARY KEY, version TEXT)",
    """documents (id INTEGER PRIMARY KEY, path BLOB REFERENCES files ON DELETE CASCADE,
        name TEXT, row INTEGER, text TEXT)""",
    """passages (id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER REFERENCES documents ON DELETE CASCADE,
        digest BLOB, start INTEGER, end INTEGER, section TEXT, page INTEGER, codes BLOB, words TEXT)""",
    # By the digest of the words, so boilerplate, a moved file and an edited file's other clauses are embedded once.
    # A vector's number is never used again, so it means the same here and in Chroma.
    "vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB UNIQUE, vector BLOB)",
)
_INDEXES = {"by_path": "documents (path)", "by_document": "passages (document)", "by_digest": "passages (digest)"}
_AMONG = "IN (SELECT value FROM json_each(?))"
_UNEMBEDDED = "FROM passages WHERE id > ? AND digest NOT IN (SELECT digest FROM vectors)"


class SearchError(PromptclfError):
    """An index cannot be read or written, or a search cannot be finished."""


@dataclass(frozen=True)
class State:
    embedder: str
    dense: bool
    server: str | None
    collection: str
    generation: str
    """Changes with every write."""


class Catalogue:
    """One transaction. No other process can commit while it lasts, so what it reads stays true."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @property
    def state(self) -> State:
        state = State(*self._db.execute("SELECT * FROM state").fetchone())
        if not re.fullmatch("promptclf-[0-9a-f]{32}", str(state.collection)):  # on a server it could be anyone's
            raise sqlite3.DatabaseError("its collection's name has been changed")
        return state

    def change(self, **values: object) -> None:
        values["generation"] = uuid.uuid4().hex
        self._db.execute(f"UPDATE state SET {', '.join(f'{name} = :{name}' for name in values)}", values)

    def versions(self) -> dict[Path, str]:
        return {Path(os.fsdecode(path)): version for path, version in self._db.execute("SELECT * FROM files")}

    def put(self, path: Path, version: str, documents: Iterable[Document]) -> None:
        """In place of what the file held before."""
        self.remove([path])
        self._db.execute("INSERT INTO files VALUES (?, ?)", [bytes(path), version])
        for document in documents:
            row = [bytes(path), document.name, document.row, document.text]
            number = self._db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            self._db.executemany(
                "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    (number, _digest(p.words), p.start, p.end, p.section, p.page, encode(p.words).tobytes(), p.words)
                    for p in document.passages
                ),
            )

    def remove(self, paths: Iterable[Path]) -> None:
        self._db.executemany("DELETE FROM files WHERE path = ?", ([bytes(path)] for path in paths))
        self.change()

    def count(self) -> int:
        """Of passages."""
        return int(self._db.execute("SELECT count(*) FROM passages").fetchone()[0])

    def unembedded(self, after: int, limit: int) -> dict[int, str]:
        """The words of the next passages that have no vector."""
        return dict(self._db.execute(f"SELECT id, words {_UNEMBEDDED} ORDER BY id LIMIT ?", [after, limit]))

    def count_unembedded(self, after: int) -> int:
        return int(self._db.execute(f"SELECT count(DISTINCT digest) {_UNEMBEDDED}", [after]).fetchone()[0])

    def put_vectors(self, texts: Sequence[str], vectors: Vectors) -> None:
        rows = zip(map(_digest, texts), (vector.astype("<f2").tobytes() for vector in vectors), strict=True)
        self._db.executemany("INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?)", rows)
        self.change()

    def forget_unused_vectors(self) -> None:
        self._db.execute("DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM passages)")

    def vector_numbers(self) -> set[int]:
        return {number for (number,) in self._db.execute("SELECT id FROM vectors")}

    def vectors(self, numbers: Sequence[int]) -> Vectors:
        """By their own numbers, in rising order."""
        rows = self._db.execute(f"SELECT vector FROM vectors WHERE id {_AMONG} ORDER BY id", [json.dumps(numbers)])
        return np.frombuffer(b"".join(vector for (vector,) in rows), "<f2").reshape(len(numbers), -1).astype(np.float32)

    def vectors_of(self, passages: Sequence[int], dimensions: int) -> Vectors:
        """A passage that has none yet gets zeros."""
        query = f"SELECT passages.id, vector FROM passages JOIN vectors USING (digest) WHERE passages.id {_AMONG}"
        found = dict(self._db.execute(query, [json.dumps(passages)]))
        joined = b"".join(found.get(number) or bytes(2 * dimensions) for number in passages)
        return np.frombuffer(joined, "<f2").reshape(len(passages), dimensions).astype(np.float32)

    def passages_of(self, vectors: Sequence[int], limit: int) -> list[int]:
        """Those of the first vector first."""
        joined = "json_each(?) AS given JOIN vectors ON vectors.id = given.value JOIN passages USING (digest)"
        query = f"SELECT passages.id FROM {joined} ORDER BY given.key, passages.id LIMIT ?"
        return [number for (number,) in self._db.execute(query, [json.dumps(vectors), limit])]

    def passage_numbers(self) -> list[int]:
        return [number for (number,) in self._db.execute("SELECT id FROM passages")]

    def codes(self, after: int = 0) -> Iterator[tuple[int, int, Words]]:
        """Each passage's number, its document's, and its words. A document's passages come together."""
        query = "SELECT id, document, codes FROM passages WHERE id > ? ORDER BY id"
        for number, document, codes in self._db.execute(query, [after]):
            yield number, document, np.frombuffer(codes, "<u4")

    def hits(self, passages: Sequence[int], scores: Sequence[float], whole: bool) -> list[Hit]:
        """With `whole`, each hit spans its passage's document."""
        query = f"SELECT id, document, start, end, section, page, words FROM passages WHERE id {_AMONG}"
        found = {number: row for number, *row in self._db.execute(query, [json.dumps(passages)])}
        owners = json.dumps([row[0] for row in found.values()])
        documents = {n: row for n, *row in self._db.execute(f"SELECT * FROM documents WHERE id {_AMONG}", [owners])}
        hits = []
        for number, score in zip(passages, scores, strict=True):
            document, start, end, section, page, words = found[number]
            path, name, row, text = documents[document]
            start, end = (0, len(text)) if whole else (start, end)
            hits.append(
                Hit(name, score, start, end, text[start:end], Path(os.fsdecode(path)), section, page, row, words)
            )
        return hits


@contextmanager
def open_catalogue(folder: Path, write: bool = False, embedder: str | None = None) -> Iterator[Catalogue]:
    """Given an `embedder`, it starts an index where there is none."""
    path, missing = folder / FILE, SearchError(f"There is no index in {folder}. `promptclf index` builds one.")
    if embedder and not path.exists():
        path.touch(mode=0o600)
    if not path.is_file():
        raise missing
    try:
        # With no write-ahead log and with secure deletion, what is deleted is in no file.
        with closing(sqlite3.connect(path, timeout=_WAIT, isolation_level=None)) as db, db:
            db.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            application, version = (db.execute(f"PRAGMA {n}").fetchone()[0] for n in ("application_id", "user_version"))
            if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                if not embedder:
                    raise missing
                _create(db, embedder)
            elif application != _APPLICATION:
                raise SearchError(f"{path} is another program's file: name another folder for the index.")
            elif version != FORMAT_VERSION:
                raise SearchError(f"The index in {folder} has format {version}: upgrade promptclf.")
            yield Catalogue(db)
    except sqlite3.Error as error:
        advice = "" if isinstance(error, sqlite3.OperationalError) else " Delete the folder, and index again."
        raise SearchError(f"Cannot use the index in {folder}: {error}.{advice}") from error


def _create(db: sqlite3.Connection, embedder: str) -> None:
    for table in _TABLES:
        db.execute(f"CREATE TABLE {table}")
    for name, columns in _INDEXES.items():
        db.execute(f"CREATE INDEX {name} ON {columns}")
    db.execute("INSERT INTO state VALUES (?, 1, NULL, ?, 'new')", [embedder, f"promptclf-{uuid.uuid4().hex}"])
    db.execute(f"PRAGMA application_id = {_APPLICATION}")
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _digest(words: str) -> bytes:
    return hashlib.sha256(words.encode()).digest()[:16]
