"""Reads the sources' files, whether loose or in their archives."""

import csv
import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from promptclf.documents.decoding import encoding_of
from promptclf.errors import PromptclfError
from promptclf.evaluation.datasets.sources import DataError

MAX_BYTES = 10**9  # in a file, or in a member of an archive


def read_bytes(path: Path) -> bytes:
    _check_size(path, size := path.stat().st_size)
    with path.open("rb") as file:
        return file.read(size)  # a device has no end


def read_text(path: Path, member: str = "") -> str:
    """The file's text or, for an archive, that of the member whose path ends so."""
    if path.suffix != ".zip":
        return _decode(read_bytes(path))
    with zipfile.ZipFile(path) as archive:
        if found := [name for name in archive.namelist() if f"/{name}".endswith(f"/{member}")]:
            return _member(archive, found[0])
    raise DataError(f"{path} holds no {member}.")


def read_folder(path: Path, folder: str) -> dict[str, str]:
    """The text of each file in an archive's folder, by its name."""
    with zipfile.ZipFile(path) as archive:
        members = (Path(item.filename) for item in archive.infolist() if not item.is_dir())
        wanted = [member for member in members if member.parent.name == folder and not member.name.startswith(".")]
        return {member.name: _member(archive, member.as_posix()) for member in wanted}


def read_csv(path: Path, member: str = "") -> list[dict[str, str]]:
    delimiter = "\t" if (member or path.name).endswith(".tsv") else ","
    return list(csv.DictReader(io.StringIO(read_text(path, member), newline=""), delimiter=delimiter, restval=""))


def read_jsonl(path: Path, member: str = "") -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_text(path, member).split("\n") if line.strip()]


@contextmanager
def damage_named(name: str) -> Iterator[None]:
    try:
        yield
    except PromptclfError:
        raise
    except (LookupError, TypeError, ValueError, csv.Error, zipfile.BadZipFile) as error:
        problem = f"{type(error).__name__}: {error}"
        raise DataError(
            f"The files of {name} are not in their source's format ({problem}): fetch them again."
        ) from error


def _member(archive: zipfile.ZipFile, name: str) -> str:
    _check_size(f"{name} in {archive.filename}", size := archive.getinfo(name).file_size)
    with archive.open(name) as file:
        return _decode(file.read(size))


def _check_size(name: object, size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(f"{name} is over the limit of {MAX_BYTES // 10**9} GB.")


def _decode(content: bytes) -> str:
    return content.decode(encoding_of(content) or "utf-8")
