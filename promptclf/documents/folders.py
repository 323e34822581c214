"""Finds the documents under folders."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from promptclf.errors import DocumentError

_READ = (".pdf", ".docx", ".docm", ".htm", ".html", ".xhtml", ".md", ".markdown", ".txt")
SUFFIXES = (
    *_READ,
    ".doc",
    ".rtf",
    ".odt",
)  # the reader refuses these by name, so that no contract is missed in silence
_HIDDEN = (".", "~$")  # the second is Word's lock on an open file


def _stop(error: DocumentError) -> None:
    raise error


def find_documents(
    paths: Iterable[str | os.PathLike[str]], on_error: Callable[[DocumentError], object] = _stop
) -> Iterator[Path]:
    """Each named file, and each named folder's documents at any depth, in order of name. None comes twice.

    A named file comes whatever it is, so that its reader can say what is wrong with it. A folder that cannot be
    listed goes to `on_error`, which by default raises.
    """
    seen: set[str] = set()

    def visit(path: Path) -> Iterator[Path]:
        if (real := os.path.realpath(path)) in seen:
            return
        seen.add(real)
        if not os.path.isdir(path):  # noqa: PTH112 (unlike Path's, it never raises)
            yield path
            return
        try:
            with os.scandir(path) as entries:
                names = sorted(entry.name for entry in entries if _wanted(entry))
        except OSError as error:
            on_error(DocumentError(f"{path} cannot be read: {error.strerror}."))
            return
        for name in names:
            yield from visit(path / name)

    for path in paths:
        yield from visit(Path(path))


def _wanted(entry: os.DirEntry[str]) -> bool:
    """A broken link is wanted, so that it is reported. A pipe is not: reading it would wait for ever."""
    if entry.name.startswith(_HIDDEN):
        return False
    folder, file, there = (test(entry.path) for test in (os.path.isdir, os.path.isfile, os.path.exists))
    return folder or (entry.name.lower().endswith(SUFFIXES) and (file or not there))
