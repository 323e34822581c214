"""Where promptclf keeps files, and how it writes them."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

DATA, PAGE, OBLIGATIONS, COMMENTS = "review.json", "review.html", "obligations.xlsx", "review.docx"
PORTFOLIO_PAGE, PORTFOLIO_WORKBOOK, LEDGER = "portfolio.html", "portfolio.xlsx", ".promptclf.sqlite"


def home() -> Path:
    """The folder for converted models and the answer store."""
    return Path(os.environ.get("PROMPTCLF_HOME") or user_cache_path("promptclf")).expanduser()


def printable(name: str | Path) -> str:
    """A file's name as valid text, which on Linux it need not be."""
    return os.fsencode(name).decode(errors="replace")


@contextmanager
def open_private(path: Path) -> Iterator[BinaryIO]:
    """Open a new file that only its owner can read. It appears whole, when the block ends, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:50]}.")  # a name has 255 bytes
    file = os.fdopen(handle, "wb")
    try:
        yield file
        file.flush()
        os.fsync(handle)  # or a power cut could leave the new name on an empty file
        file.close()
        try:
            Path(draft).replace(path)
        except PermissionError as error:  # Windows replaces no file that is open
            raise PermissionError(error.errno, "It is protected, or open in another program", str(path)) from None
    finally:
        with suppress(OSError):  # a full disk fails again here, which would hide the first error
            file.close()
        Path(draft).unlink(missing_ok=True)


def write_private(path: Path, content: bytes) -> None:
    with open_private(path) as file:
        file.write(content)


def keep_edited(path: Path) -> None:
    """Rename a file that the user has changed, so that a new one can take its place."""
    names = (path.with_stem(f"{path.stem} (edited {number})") for number in count(1))
    path.rename(next(name for name in names if not name.exists()))


def is_report(path: Path) -> bool:
    """Whether a review wrote it, so that it is no contract, though it may stand among them."""
    name = path.stem.partition(" (edited ")[0] + path.suffix
    marker = {PAGE: DATA, COMMENTS: DATA, PORTFOLIO_PAGE: LEDGER}.get(name)
    return bool(marker and os.path.exists(path.with_name(marker)))  # noqa: PTH110 (it never raises)
