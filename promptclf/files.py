"""Where promptclf keeps files, and how it writes them."""

import os
import tempfile
from pathlib import Path

from platformdirs import user_cache_path


def home() -> Path:
    """The folder for converted models and the answer store."""
    return Path(os.environ.get("PROMPTCLF_HOME") or user_cache_path("promptclf")).expanduser()


def printable(name: str | Path) -> str:
    """A file's name as valid text, which on Linux it need not be."""
    return os.fsencode(name).decode(errors="replace")


def write_private(path: Path, content: bytes) -> None:
    """Write a file that only its owner can read. It appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
