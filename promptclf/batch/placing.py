"""Gives each contract a folder of its own, which no other run gives to another."""

import ntpath
import os
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path, PurePosixPath

from promptclf.batch.ledger import Entry, Ledger, place
from promptclf.batch.listing import Listed
from promptclf.digests import digest, file_digest
from promptclf.files import COMMENTS, LEDGER, PORTFOLIO_PAGE, PORTFOLIO_WORKBOOK, keep_edited
from promptclf.reports import REPORT_FILES

NOT_YET = "The run stopped before this one: run it again to go on."
_FILES = (*REPORT_FILES, COMMENTS)
_RESERVED = (LEDGER, PORTFOLIO_PAGE, PORTFOLIO_WORKBOOK)


class Placer:
    def __init__(self, ledger: Ledger, output: Path, is_original: Callable[[Path], bool]) -> None:
        self._ledger, self._output, self._is_original = ledger, output, is_original

    def place_all(self, contracts: Sequence[Listed]) -> None:
        """Afterwards each that exists has an entry. A named file gets its stem's folder, which programs look in."""
        stems: set[str] = set()
        with self._ledger.transaction():
            for contract in sorted(contracts, key=lambda contract: not contract.named):
                if not os.path.lexists(contract.source):
                    continue
                wanted = _wanted(contract)
                entry = self._ledger.of(contract.source) or self._moved(contract, wanted)
                if contract.named and place(wanted) not in stems and place(wanted) not in _RESERVED:
                    stems.add(place(wanted))
                    self._take(wanted, contract, entry)
                elif entry is None:
                    folder = self._free(wanted, contract.source)
                    self._ledger.put(Entry(source=contract.source, folder=folder, error=NOT_YET))

    def _moved(self, contract: Listed, wanted: str) -> Entry | None:
        """The entry that it had before it was moved."""
        for folder in (wanted, _with_suffix(wanted, contract.source)):
            entry = self._ledger.at(folder)
            if entry and not os.path.lexists(entry.source) and entry.content == file_digest(Path(contract.source)):
                entry.source = contract.source
                self._ledger.put(entry)
                return entry
        return None

    def _take(self, wanted: str, contract: Listed, entry: Entry | None) -> None:
        """Another contract's report that is there moves to a folder of its own."""
        if (holder := self._ledger.at(wanted)) and holder.source != contract.source:
            self._move(holder, self._free(wanted, holder.source))
        if entry:
            self._move(entry, wanted)
        else:
            self._ledger.put(Entry(source=contract.source, folder=wanted, error=NOT_YET))

    def _free(self, wanted: str, source: str) -> str:
        if not (self._ledger.at(wanted) or place(wanted) in _RESERVED):
            return wanted
        return next(
            folder
            for folder in _others(wanted, source)
            if not (self._ledger.at(folder) or place(folder) in _RESERVED or os.path.lexists(self._output / folder))
        )

    def _move(self, entry: Entry, folder: str) -> None:
        """Only the report's files move, edited ones too: the folder may hold the user's own."""
        old, new = self._output / entry.folder, self._output / folder
        if old != new:
            patterns = [*_FILES, *(name.replace(".", " (edited *).") for name in _FILES)]
            for file in [file for pattern in patterns for file in old.glob(pattern) if not self._is_original(file)]:
                new.mkdir(parents=True, exist_ok=True)
                if (target := new / file.name).exists() and not target.samefile(file):
                    keep_edited(target)
                file.rename(target)
            if old.is_dir() and not any(old.iterdir()):
                old.rmdir()
        entry.folder = folder
        self._ledger.put(entry)


def _wanted(contract: Listed) -> str:
    stem = Path(contract.path).stem
    if os.name == "nt" and ntpath.isreserved(stem):  # such as "Acme Inc.", whose dot Windows would drop
        stem = Path(contract.path).name
    return str(PurePosixPath(contract.within, stem if stem.strip(".") else "contract"))


def _with_suffix(wanted: str, source: str) -> str:
    return wanted + Path(source).suffix


def _others(wanted: str, source: str) -> Iterator[str]:
    """A digest needs no search, as a number would among thousands of files of one name."""
    yield _with_suffix(wanted, source)
    for length in count(6):
        yield f"{wanted} ({digest(os.fsencode(source))[:length]})"
