"""A run's output folder: what is done already, and how a report is added without the loss of anything."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from promptclf.batch.ledger import Entry, Ledger
from promptclf.batch.reviewer import Report, Reviewer
from promptclf.digests import digest, file_digest
from promptclf.errors import DocumentError
from promptclf.files import (
    COMMENTS,
    DATA,
    PAGE,
    PORTFOLIO_PAGE,
    PORTFOLIO_WORKBOOK,
    keep_edited,
    open_private,
    printable,
    write_private,
)
from promptclf.reports import REPORT_FILES, write_report_files
from promptclf.reports.portfolio import Line, Survey, write_page, write_workbook
from promptclf.reports.word import commented
from promptclf.review import Review


class Output:
    def __init__(self, folder: Path, ledger: Ledger, originals: Iterable[str | Path]) -> None:
        self.folder, self.ledger = folder, ledger
        self._originals = {_identity(path) for path in originals} - {None}

    def is_original(self, path: Path) -> bool:
        """Whether it is one of the run's own inputs, by any name."""
        return _identity(path) in self._originals

    def refuse_originals(self, folder: Path, names: Iterable[str]) -> None:
        for path in filter(self.is_original, (folder / name for name in names)):
            raise DocumentError(f"{path} would be replaced by a report: choose another output folder.")

    def is_done(self, entry: Entry, reviewer: Reviewer) -> bool:
        """A workbook or Word file may have been edited, but must be there."""
        folder = self.folder / entry.folder
        return (
            entry.settings == reviewer.settings
            and entry.content == file_digest(Path(entry.source))
            and all(file_digest(folder / name) == entry.files.get(name) for name in (DATA, PAGE))
            and all((folder / name).exists() for name in entry.files if name != COMMENTS or reviewer.docx)
            and (entry.model is None or entry.model == reviewer.model.identity)
        )

    def add(self, entry: Entry, report: Report, settings: str) -> dict[str, Path]:
        """Returns the files by name. While the files are being replaced, the entry vouches for none of them."""
        folder, files, problem = self.folder / entry.folder, dict(report.files), report.problem
        if report.contract:
            try:
                files[COMMENTS] = commented(Review.model_validate_json(files[DATA]), report.contract)
            except (DocumentError, OSError) as error:
                problem = problem or str(error)
        from_a_review = _is_review(folder / DATA)
        for name in files.keys() & (DATA, PAGE, COMMENTS):  # the workbook shows for itself whether it was edited
            path, recorded = folder / name, entry.files.get(name)
            ours = file_digest(path) == recorded if recorded else from_a_review and name != COMMENTS
            if path.is_file() and not ours:
                keep_edited(path)
        entry.files = {name: entry.files[name] for name in entry.files.keys() - REPORT_FILES}
        entry.settings = entry.row = None
        self.ledger.put(entry)

        write_report_files(files, folder)
        if COMMENTS in files:
            write_private(folder / COMMENTS, files[COMMENTS])
        entry.files |= {name: digest(content) for name, content in files.items()}
        entry.content, entry.model, entry.row = report.content, report.model, report.row
        entry.settings, entry.error, entry.problem = None if problem else settings, None, problem and printable(problem)
        self.ledger.put(entry)
        return {name: folder / name for name in files}

    def write_portfolio(self, unplaced: Sequence[Line]) -> None:
        """Of every contract that still exists, from earlier runs too, and of this run's failures that have no entry."""
        self.refuse_originals(self.folder, (PORTFOLIO_PAGE, PORTFOLIO_WORKBOOK))
        with self.ledger.transaction():  # another run may be adding reports
            self._forget_deleted()
            root = self._root()

            def lines() -> Iterator[Line]:
                for entry in self._current():
                    name = printable(Path(entry.source).relative_to(root) if root else entry.source)
                    row = None if entry.error else entry.row
                    yield Line(name, row, f"{entry.folder}/{PAGE}", entry.error or entry.problem)
                yield from unplaced

            survey, title = Survey.of(lines()), printable(root.name) if root and root.name else "Contracts"
            page = partial(write_page, title=title, survey=survey, lines=lines, workbook=PORTFOLIO_WORKBOOK)
            self._replace(PORTFOLIO_PAGE, page)
        with self.ledger.transaction():
            self._replace(PORTFOLIO_WORKBOOK, partial(write_workbook, survey=survey, lines=lines()))

    def _current(self) -> Iterator[Entry]:
        return (entry for entry in self.ledger if (entry.row or entry.error) and os.path.lexists(entry.source))

    def _forget_deleted(self) -> None:
        """An entry names its contract and quotes it, so it goes when its report's folder does."""
        gone = [
            entry.source
            for entry in self.ledger
            if not os.path.lexists(self.folder / entry.folder) and not (entry.error and os.path.lexists(entry.source))
        ]
        for source in gone:
            self.ledger.remove(source)

    def _root(self) -> Path | None:
        """The deepest folder that holds every contract. None if they are on different drives."""
        root = None
        for folder in (Path(entry.source).parent for entry in self._current()):
            if root and root.anchor != folder.anchor:
                return None
            root = Path(os.path.commonpath([root or folder, folder]))
        return root

    def _replace(self, name: str, write: Callable[[BinaryIO], None]) -> None:
        path = self.folder / name
        with open_private(path) as file:
            write(file)
            if path.is_file() and file_digest(path) != self.ledger.portfolio_files().get(name):
                keep_edited(path)
        self.ledger.put_portfolio_file(name, file_digest(path) or "")


def _identity(path: str | Path) -> int | None:
    with suppress(OSError):
        stat = os.stat(path)  # noqa: PTH116
        return stat.st_dev << 128 | stat.st_ino
    return None


def _is_review(path: Path) -> bool:
    """Whether `write_review` wrote it, with no entry in a ledger."""
    with suppress(OSError), path.open("rb") as file:
        return b'"format_version"' in file.read(40)
    return False
