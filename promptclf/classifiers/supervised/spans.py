"""Overlapping windows over a long text."""

import re

from promptclf.task import Fields

Span = tuple[int, int]


def spans(length: int, size: int, overlap: int, even: bool = True) -> list[Span]:
    """Windows that cover every position. With `even`, the last is moved back so that it is as long as the others."""
    starts = range(0, max(length - overlap, 1), size - overlap)
    last = max(length - size, 0) if even else starts[-1]
    return [(start, min(start + size, length)) for start in (*starts[:-1], last)]


def word_spans(text: str, size: int, overlap: int, even: bool = True) -> list[Span]:
    """Windows of `size` words, as offsets. With `even`, a long run without spaces counts as several words."""
    words = [word.span() for word in re.finditer(r"\S{1,40}" if even else r"\S+", text)]
    return [(words[start][0], words[end - 1][1]) for start, end in spans(len(words), size, overlap, even) if words]


def longest(row: Fields) -> int:
    """The position of the input that is read in windows."""
    return row.index(max(row, key=len))
