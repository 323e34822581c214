"""An output folder's record of which contract each report is of, and of how it was made."""

import json
import os
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import BaseModel, Field, field_validator

from promptclf.errors import PromptclfError
from promptclf.files import LEDGER, printable
from promptclf.reports.portfolio import Row

FORMAT_VERSION = 1

_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS reports (source BLOB PRIMARY KEY, place TEXT NOT NULL UNIQUE, entry TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS portfolio (name TEXT PRIMARY KEY, digest TEXT NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Entry(BaseModel):
    source: str
    folder: str
    """Below the output folder."""
    content: str | None = None
    """The digest of the file that the report was made from."""
    settings: str | None = None
    """The digest of everything else but the model. None if the report must be made again."""
    model: str | None = None
    files: dict[str, str] = Field(default_factory=dict)
    """The digest of each file as it was written."""
    row: Row | None = None
    error: str | None = None
    """Why the last run wrote no report. `row` is then of an earlier one."""
    problem: str | None = None
    """What the report lacks."""

    @field_validator("folder")
    @classmethod
    def _stay_below(cls, folder: str) -> str:
        """A ledger from someone else must not send a report elsewhere, or fetch one from there."""
        if Path(folder).anchor or ".." in Path(folder).parts:
            raise ValueError("it leaves the output folder")
        return folder


class Ledger:
    """Runs may share one. It is read from disk an entry at a time."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def of(self, source: str) -> Entry | None:
        return next(self._select("WHERE source = ?", os.fsencode(source)), None)

    def at(self, folder: str) -> Entry | None:
        return next(self._select("WHERE place = ?", place(folder)), None)

    def __iter__(self) -> Iterator[Entry]:
        return self._select("ORDER BY source")

    def put(self, entry: Entry) -> None:
        """It replaces any entry with the same source or folder."""
        text = json.dumps(entry.model_dump(exclude_defaults=True), default=str)  # a file's name need not be UTF-8
        values = os.fsencode(entry.source), place(entry.folder), text
        self._db.execute("INSERT OR REPLACE INTO reports VALUES (?, ?, ?)", values)

    def remove(self, source: str) -> None:
        self._db.execute("DELETE FROM reports WHERE source = ?", [os.fsencode(source)])

    def portfolio_files(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, digest FROM portfolio"))

    def put_portfolio_file(self, name: str, digest: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO portfolio VALUES (?, ?)", [name, digest])

    def _select(self, clause: str, *values: object) -> Iterator[Entry]:
        with closing(self._db.execute(f"SELECT entry FROM reports {clause}", values)) as rows:
            try:
                yield from (Entry.model_validate(json.loads(text)) for (text,) in rows)
            except ValueError, TypeError:
                raise sqlite3.DataError("one of its entries is not valid") from None


@contextmanager
def open_ledger(output: Path) -> Iterator[Ledger]:
    output.mkdir(parents=True, exist_ok=True)
    (path := output / LEDGER).touch(mode=0o600)
    try:
        with closing(sqlite3.connect(path, timeout=600, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise PromptclfError(f"{path} has format {version}: upgrade promptclf.")
            if version == 0:
                db.executescript(_TABLES)
            yield Ledger(db)
    except sqlite3.Error as error:
        advice = "If it is damaged, delete it: each contract is then reviewed again."
        raise PromptclfError(f"Cannot use {path}: {error}. {advice}") from error


def place(folder: str) -> str:
    """What a disk that ignores letter case and the form of accents makes of a name."""
    return unicodedata.normalize("NFC", printable(folder)).casefold()
