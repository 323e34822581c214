"""Stream the lines of a text file."""

import re
from collections.abc import Iterator
from pathlib import Path

from promptclf.documents.decoding import encoding_of
from promptclf.documents.limits import MAX_CHARACTERS, TOO_LONG
from promptclf.errors import TableError

_BLOCK = 1 << 18
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


class Lines:
    """A file's lines with their ends, which can be iterated many times."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._encoding = encoding_of(_sample(path))
        if self._encoding is None:
            raise _not_text(str(path))

    def __iter__(self) -> Iterator[str]:
        with self.path.open(encoding=self._encoding, errors="surrogateescape", newline="") as file:
            try:
                for number, line in enumerate(iter(lambda: file.readline(MAX_CHARACTERS + 1), ""), 1):
                    if _NOT_TEXT.search(line):
                        raise _not_text(f"{self.path}, line {number}")
                    if len(line) > MAX_CHARACTERS:
                        raise TableError(f"{self.path}, line {number} is {TOO_LONG}.")
                    yield line
            except UnicodeError:  # broken UTF-16
                raise _not_text(str(self.path)) from None


def _sample(path: Path) -> bytes:
    """The first block that is not plain ASCII, in whole characters."""
    with path.open("rb") as file:
        while block := bytearray(file.read(_BLOCK)):
            if not block.isascii() or 0 in block:
                while not block[-2:].isascii() and (more := file.read(2)):
                    block += more
                break
    return bytes(block)


def _not_text(place: str) -> TableError:
    return TableError(f"{place} holds binary data, or an unknown or mixed encoding: save the file as UTF-8 text.")
