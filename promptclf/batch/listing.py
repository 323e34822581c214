"""The contracts that a user's files and folders stand for, and where each one's report belongs."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from promptclf.documents.folders import find_documents
from promptclf.errors import DocumentError
from promptclf.files import is_report


@dataclass(frozen=True, slots=True)
class Listed:
    """In strings, which are a third of the size of paths."""

    path: str
    source: str
    """Its absolute path, by which a later run knows it."""
    within: str
    """The folder, below the output folder, that its report's folder belongs in."""
    named: bool
    """The user named the file itself."""


def list_contracts(paths: Sequence[Path], output: Path, on_error: Callable[[DocumentError], object]) -> list[Listed]:
    """Reports, and an output folder inside a named folder, are left out."""
    folders = {path: path.resolve() for path in paths if os.path.isdir(path)}  # noqa: PTH112 (it never raises)
    named, output = set(paths), output.resolve()

    def listed() -> Iterator[Listed]:
        for path in find_documents(paths, on_error):
            if path in named:
                yield Listed(str(path), str(absolute(path)), "", True)
                continue
            folder = next(parent for parent in path.parents if parent in folders)
            root, below = folders[folder], path.relative_to(folder)
            in_output = Path(os.path.realpath(path)).is_relative_to(output) and not root.is_relative_to(output)
            if not (in_output or is_report(path)):
                within = Path(root.name * (len(folders) > 1), below.parent).as_posix()
                yield Listed(str(path), str(root / below), within, False)

    return list(listed())


def absolute(path: Path) -> Path:
    """A link keeps its own name."""
    return Path(os.path.realpath(path.parent), path.name)
