"""What every reader returns."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# paragraphs: a blank line ends a paragraph, and a lone line end is a break inside one.
# lines: plain text, in which the words must show where a paragraph ends.
Layout = Literal["paragraphs", "lines", "markdown"]


class Heading(NamedTuple):
    """A paragraph that the file itself marks as a heading. The outermost level is 1."""

    start: int
    end: int
    level: int


@dataclass(frozen=True)
class Extracted:
    """A file's text, which becomes `Contract.text` unchanged, and what the file shows of its structure."""

    text: str
    page_starts: tuple[int, ...] = ()  # the offset at which each page starts
    headings: tuple[Heading, ...] = ()
    layout: Layout = "paragraphs"
