"""The answer store: one SQLite file that is cache, resume point and audit trail."""

import copy
import hashlib
import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from promptclf.errors import StoreError
from promptclf.files import home, printable
from promptclf.models.base import Answers, Decision, Generation, Model, Reply, Request, Status, Usage

FORMAT_VERSION = 2  # 1 lacks the table of results

_FAILED = "json_extract(answers.reply, '$.status') != 'ok'"

_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS answers (
    key TEXT PRIMARY KEY, model TEXT NOT NULL, request TEXT NOT NULL, reply TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE TABLE IF NOT EXISTS sources (
    key TEXT NOT NULL, digest TEXT NOT NULL, name TEXT NOT NULL, path TEXT NOT NULL,
    PRIMARY KEY (key, digest, name, path)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, result TEXT NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Source:
    """The contract or table whose text a request holds."""

    digest: str
    name: str
    path: str

    @classmethod
    def of(cls, text: str, name: str, path: Path | None) -> Source:
        return cls(_digest(text), name, printable(path.resolve()) if path else "")

    @classmethod
    def table(cls, path: Path) -> Source:
        """A table is known by its place, since it is read as a stream."""
        return cls.of(printable(path.resolve()), printable(path.stem), path)


class AnswerStore:
    """Replies, keyed by the model's identity and the whole request."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path) if path else home() / "answers.sqlite"

    def find(self, keys: Sequence[str], sources: Sequence[Source] = ()) -> dict[str, Reply]:
        """The stored replies among `keys`, which are noted as holding the sources' text too."""
        with self._open() as db:
            rows = db.execute(
                "SELECT key, reply FROM answers WHERE key IN (SELECT value FROM json_each(?))", [json.dumps(keys)]
            ).fetchall()
            _link(db, [key for key, _ in rows], sources)
            return {key: Reply.model_validate_json(reply) for key, reply in rows}

    def add(self, model: str, answers: Sequence[tuple[str, str, Reply]], sources: Sequence[Source] = ()) -> None:
        """Each answer is a key, its request and the reply. They share one wait for the disk."""
        with self._open() as db:
            db.executemany(
                "INSERT INTO answers (key, model, request, reply) VALUES (?, ?, ?, ?) "
                f"ON CONFLICT DO UPDATE SET reply = excluded.reply WHERE {_FAILED}",
                [(key, model, request, reply.model_dump_json()) for key, request, reply in answers],
            )
            _link(db, [key for key, _, _ in answers], sources)

    def find_results(self, keys: Sequence[str]) -> dict[str, str]:
        """Results are worked out from answers, and are kept only to save that work."""
        with self._open() as db:
            query = "SELECT key, result FROM results WHERE key IN (SELECT value FROM json_each(?))"
            return dict(db.execute(query, [json.dumps(keys)]))

    def add_results(self, results: Mapping[str, str]) -> None:
        with self._open() as db:
            db.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", results.items())

    def sources(self) -> dict[Source, int]:
        """Each contract with text in the store, and its number of answers."""
        with self._open() as db:
            rows = db.execute("SELECT digest, name, path, count(*) FROM sources GROUP BY 1, 2, 3 ORDER BY 2, 3")
            return {Source(digest, name, path): count for digest, name, path, count in rows}

    def count(self) -> int:
        with self._open() as db:
            return int(db.execute("SELECT count(*) FROM answers").fetchone()[0])

    def remove(self, sources: Sequence[Source]) -> int:
        """Erase these contracts' answers, from the file's free pages too. Returns how many went."""
        with self._open() as db:
            removed = db.executemany(
                "DELETE FROM answers WHERE key IN (SELECT key FROM sources WHERE digest = ?)",
                [(source.digest,) for source in sources],
            ).rowcount
            db.execute("DELETE FROM sources WHERE key NOT IN (SELECT key FROM answers)")
            db.execute("DELETE FROM results")  # their reasoning may quote the text
            db.commit()
            db.execute("VACUUM")
            return removed

    def forget_failures(self, source: Source) -> None:
        """So that the next run on this file asks again."""
        with self._open() as db:
            failed = f"SELECT key FROM sources JOIN answers USING (key) WHERE digest = ? AND {_FAILED}"
            keys = db.execute(failed, [source.digest]).fetchall()
            for table in ("answers", "sources"):
                db.executemany(f"DELETE FROM {table} WHERE key = ?", keys)

    def clear(self) -> None:
        """Delete the file, which works on a damaged store too."""
        for path in (self.path, Path(f"{self.path}-journal")):
            path.unlink(missing_ok=True)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """One transaction. No connection outlives it, so threads, runs and `clear` can share the file."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            with closing(sqlite3.connect(self.path, timeout=60)) as db, db:
                db.execute("PRAGMA secure_delete = ON")
                db.execute("PRAGMA temp_store = MEMORY")
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > FORMAT_VERSION:
                    raise StoreError(f"The answer store {self.path} has format {version}: upgrade promptclf.")
                if version < FORMAT_VERSION:
                    db.executescript(_TABLES)
                yield db
        except (OSError, sqlite3.Error, ValidationError) as error:
            reason = "an answer is damaged" if isinstance(error, ValidationError) else error
            raise StoreError(
                f"Cannot use the answer store {self.path}: {reason}. "
                "Run with --no-store or, if it is damaged, remove it with `promptclf cache clear`."
            ) from error


class StoredModel(Model):
    """Asks `model` only what the store lacks, and stores each answer as it arrives. Failures are asked again."""

    _kept: tuple[Status, ...] = ("ok",)

    def __init__(self, model: Model, store: AnswerStore, source: Source | None = None) -> None:
        self.model, self.store, self.sources = model, store, [source] if source else []

    @cached_property
    def identity(self) -> str:  # type: ignore[override]
        return self.model.identity

    @cached_property
    def remembers(self) -> int | None:  # type: ignore[override]
        return self.model.remembers

    def also_from(self, sources: Sequence[Source]) -> Self:
        """The same model and store, for requests that may hold the text of these other documents too."""
        stored = copy.copy(self)
        stored.sources = [*self.sources, *sources]
        return stored

    def for_one_run(self) -> Self:
        """A copy that keeps refused, invalid and overlong requests too, so that a resumed run pays for none again.

        Call the store's `forget_failures` when the run has finished.
        """
        stored = copy.copy(self)
        stored._kept = ("ok", "refused", "invalid", "too_long")
        return stored

    def fits(self, request: Request) -> bool:
        return self.model.fits(request)

    def estimate(self, request: Request) -> Usage:
        return self.model.estimate(request)

    def lookup(self, requests: Sequence[Request]) -> list[Reply | None]:
        """The stored reply to each request, if there is one."""
        keys = [request_key(self.identity, request) for request in requests]
        found = self.store.find(keys) if self.store.path.exists() else {}
        return [reply if reply and reply.status in self._kept else None for reply in map(found.get, keys)]

    def answer(self, requests: Sequence[Request]) -> Answers:
        positions: dict[str, list[int]] = defaultdict(list)
        for position, request in enumerate(requests):
            positions[request_key(self.identity, request)].append(position)

        for key, reply in self.store.find(list(positions), self.sources).items():
            if reply.status in self._kept:
                yield from ((position, reply) for position in positions.pop(key))
        missing = list(positions.items())
        if not missing:
            return
        with closing(self.model.answer_in_groups([requests[same[0]] for _, same in missing])) as groups:
            for group in groups:
                new = [(*missing[index], reply) for index, reply in group]
                if kept := [(key, _record(requests[same[0]]), r) for key, same, r in new if r.status in self._kept]:
                    self.store.add(self.identity, kept, self.sources)
                yield from ((position, reply) for _, same, reply in new for position in same)


def request_key(identity: str, request: Request) -> str:
    return _digest(f"{identity}\n{_record(request)}")


def _record(request: Request) -> str:
    fields: dict[str, Any] = dict(vars(request))
    if isinstance(request, Decision) and not request.brief:
        del fields["brief"]
    if isinstance(request, Generation) and request.schema:
        fields["schema"] = request.schema.model_json_schema()
    return json.dumps(fields, ensure_ascii=False, default=vars)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _link(db: sqlite3.Connection, keys: Sequence[str], sources: Sequence[Source]) -> None:
    rows = [(key, source.digest, source.name, source.path) for key in keys for source in sources]
    db.executemany("INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?)", rows)
