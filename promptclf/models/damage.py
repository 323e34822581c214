"""Notices a damaged model file, and says how to replace it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from promptclf.digests import file_digest
from promptclf.errors import ModelError, PromptclfError
from promptclf.files import write_private


def seal(draft: Path, target: Path) -> None:
    """Give a finished model its name, with its checksum beside it in the form of sha256sum."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    write_private(_checksum_file(target), f"{file_digest(draft)}  {target.name}\n".encode())
    draft.replace(target)


def check_seal(path: Path) -> None:
    """Reading a model takes seconds, so it is checked only if it has been written to since it was sealed."""
    noted = _checksum_file(path)
    touched = noted.exists() and path.stat().st_mtime_ns > noted.stat().st_mtime_ns
    if touched and not noted.read_bytes().startswith(f"{file_digest(path)}  ".encode()):
        raise ModelError(f"{path} is damaged: its checksum has changed. Delete it, and the next run makes it again.")


@contextmanager
def loading(repo: str) -> Iterator[None]:
    """Around the reading of a hub model's files."""
    try:
        yield
    except PromptclfError, ImportError, MemoryError:
        raise
    except Exception as error:  # tokenizers and ONNX Runtime raise plain ones
        from huggingface_hub.constants import HF_HUB_CACHE

        folder, reason = Path(HF_HUB_CACHE, f"models--{repo.replace('/', '--')}"), str(error).partition("\n")[0]
        raise ModelError(
            f"Cannot load {repo}: {reason[:200].rstrip('.')}. "
            f"If its download is damaged, delete {folder}, and the next run fetches it again."
        ) from error


def _checksum_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")
