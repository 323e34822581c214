"""Digests, which tell whether something has changed."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from promptclf.prompt_files import PROMPTS

_SHIPPED = (".py", ".safetensors", ".yaml", ".txt", ".j2", ".css", ".js")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str | None:
    """None if it is no file that can be read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def path_digest(path: Path) -> str | None:
    """Of a file, or of a folder's own files."""
    return _files_digest(path, path.iterdir()) if path.is_dir() else file_digest(path)


@cache
def package_digest() -> str:
    """Of promptclf's code, prompts and weights, however it was installed."""
    package, prompts = Path(__file__).parent, Path(str(PROMPTS))
    code = (path for path in package.rglob("*") if path.suffix in _SHIPPED and not path.is_relative_to(prompts))
    texts = (path for path in prompts.rglob("*") if path.suffix in _SHIPPED)
    return digest((_files_digest(package, code) + _files_digest(prompts, texts)).encode())


def _files_digest(folder: Path, paths: Iterable[Path]) -> str:
    return digest(repr(sorted((path.relative_to(folder).as_posix(), file_digest(path)) for path in paths)).encode())
