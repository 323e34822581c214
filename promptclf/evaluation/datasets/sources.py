"""Finds a data set's files: in PROMPTCLF_DATA, among earlier downloads, or at their source."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from huggingface_hub import hf_hub_url

from promptclf.errors import PromptclfError
from promptclf.evaluation.datasets.catalogue import declared
from promptclf.files import home

TIMEOUT = 30  # seconds without a byte


class DataError(PromptclfError):
    """A data set, or a benchmark's saved results, cannot be found or read."""


def local_file(*names: str) -> Path | None:
    """The first of these that is on disk already. A name is FOLDER/FILE."""
    return next((root / name for root in _roots() for name in names if (root / name).exists()), None)


def data_file(*names: str) -> Path:
    """The first of these that is on disk, or else the last, downloaded."""
    if path := local_file(*names):
        return path
    name, address = names[-1], address_of(names[-1])
    where = f"save it as {_roots()[0] / name}, or as {name} in a folder that PROMPTCLF_DATA names"
    if address is None:
        what = declared("BY_HAND").get(name, "the file")
        raise DataError(f"{name} is missing and has no download. Get {what}, and {where}.")
    try:
        return _download(address, _roots()[-1] / name)
    except (OSError, ValueError) as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        reason = f"HTTP {status}" if status else error if type(error) is ValueError else type(error).__name__
        raise DataError(f"Cannot download {name} ({reason}). Fetch {address} by hand, and {where}.") from error


def address_of(name: str) -> str | None:
    found = (address for pattern, address in declared("ADDRESSES").items() if fnmatchcase(name, pattern))
    return next((address.format(file=name.partition("/")[2]) for address in found), None)


def on_hub(repo: str, folder: str) -> str:
    """The address of any file in a folder of a data set on the Hugging Face hub."""
    return hf_hub_url(repo, folder, repo_type="dataset") + "/{file}"


def _roots() -> list[Path]:
    given = os.environ.get("PROMPTCLF_DATA")
    return [Path(given).expanduser(), home() / "data"] if given else [home() / "data"]


def _download(address: str, path: Path) -> Path:
    import pooch

    pooch.retrieve(address, None, path.name, path.parent, downloader=pooch.HTTPDownloader(timeout=TIMEOUT))
    with path.open("rb") as file:
        head = file.read(200).lstrip().lower()
    if not head or head.startswith((b"<!doctype html", b"<html")):  # a proxy's or a login page must not be kept
        path.unlink()
        raise ValueError("the server sent a web page or nothing")
    return path
