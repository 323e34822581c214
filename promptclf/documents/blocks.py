"""Cut text into blocks: paragraphs, list items and headings.

Whitespace alone settles nothing: a line may end in mid-sentence, and a section may start in mid-line.
Each gap is judged by its width and by the words on both sides.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from statistics import median

from promptclf.documents.extracted import Layout
from promptclf.documents.markers import MARKER, Marker, cites, marker_at, starts_option
from promptclf.documents.parts import Span
from promptclf.documents.wording import (
    OPENER,
    abbreviated,
    continues_list,
    dangles,
    has_verb,
    is_field,
    is_prose,
    is_title,
    is_unfinished,
    lower_words,
    stops,
)

_CONTEXT = 200  # characters to look at on each side of a gap
_MARKDOWN_ITEM = re.compile(r"(?:[-*+]|\d\d?\.|#{1,6}) |\|")
_QUOTED = re.compile(r"[\"“][^\"“”]++[\"”]:?")
_MEANS = re.compile(r"(?:shall )?(?:means?|ha(?:s|ve) the meanings?)\b")
_NEW_START = re.compile(r"(?:WHEREAS|Whereas|NOW,? THEREFORE|IN WITNESS)\b|\|")
# Any whitespace but a single space before an ordinary word, which is told quickly if it is in lower case.
_GAP = re.compile(
    rf"\s(?: \s++ | (?<![ ]) | (?![a-z]{{2,}}+[^.)]) (?={MARKER.pattern} | (?-x:{_NEW_START.pattern})) )", re.VERBOSE
)


class Gap(IntEnum):
    SPACE = 0
    WRAP = 1  # a line that ran out of room
    PAGE = 2
    WIDE = 3  # a run of spaces, often a lost line break
    LINE = 4
    PARAGRAPH = 5  # the file itself says so


@dataclass
class Block:
    start: int
    end: int
    marker: Marker | None
    indent: int = 0

    @property
    def body(self) -> int:
        """Where the words after the marker start."""
        return self.marker.end if self.marker else self.start

    def make_heading(self, text: str, level: int) -> None:
        """Follow the file's own mark, unless the block is a whole paragraph that was given a heading's style."""
        words = text[self.body : self.end].strip()
        states = words.endswith((".", ";", ",", ":")) or (has_verb(words) and (self.marker or len(words) > 60))
        if is_title(words) or (len(words) <= 150 and not states):
            self.marker = replace(self.marker or Marker("heading", "", "", self.start), rank=level)


def split_blocks(text: str, layout: Layout) -> list[Block]:
    """Return the blocks of a text in which page furniture has been replaced by form feeds."""
    markdown = layout == "markdown"
    wrap = (0, 0) if layout == "paragraphs" else _wrapping(text)
    blocks: list[Block] = []
    expected: set[tuple[str, int]] = set()  # the markers that would continue a list
    line_start, last = 0, len(text.rstrip())
    for end, start in _gaps(text, last):
        space = text[end:start]
        opens = not blocks
        marker = marker_at(text, start) if opens or start >= blocks[-1].body else None
        if blocks and start >= blocks[-1].body:
            block = blocks[-1]
            left, right = text[max(block.body, end - _CONTEXT) : end].lstrip(), text[start : start + _CONTEXT]
            gap = _gap(space, end - line_start, wrap, left)
            if layout == "paragraphs" and "\n\n" in space and "\f" not in space:
                gap = Gap.PARAGRAPH
            if markdown and "\n" in space and (_MARKDOWN_ITEM.match(right) or (block.marker and block.marker.rank)):
                opens = True
            else:
                if marker and not _is_marker(marker, left, gap, text[marker.end : marker.end + 20].lstrip(), expected):
                    marker = None
                opens = bool(marker) or _breaks(left, gap, right)
        if opens:
            indent = len(space.rpartition("\n")[2].expandtabs(4)) if markdown and "\n" in space else 0
            if blocks:
                blocks[-1].end = end
            blocks.append(Block(start, last, marker, indent))
            _expect(expected, marker)
        if "\n" in space:
            line_start = end + space.rfind("\n") + 1
    if markdown:
        _count_on(blocks)
    return blocks


def _count_on(blocks: list[Block]) -> None:
    """Number a Markdown list as it is shown, where every item is typed as "1."."""
    counts: dict[int, int] = {}  # of the open lists, by indent
    for block in blocks:
        marker = block.marker
        if marker and marker.style == "." and marker.name == "1" and not marker.rank:
            counts = {indent: count for indent, count in counts.items() if indent <= block.indent}
            counts[block.indent] = number = counts.get(block.indent, 0) + 1
            block.marker = replace(marker, name=str(number), label=str(number))
        else:
            counts = {indent: count for indent, count in counts.items() if indent < block.indent}


def _gaps(text: str, last: int) -> Iterator[Span]:
    """Yield the whitespace after which a block may start, from before the first word up to `last`."""
    if last:
        yield 0, (first := len(text) - len(text.lstrip()))
        yield from (gap.span() for gap in _GAP.finditer(text, first) if gap.start() < last)


def _expect(expected: set[tuple[str, int]], marker: Marker | None) -> None:
    """Note what may follow the block that `marker` opens."""
    expected.discard(("bullet", 0))
    if marker and marker.style == "decimal":
        expected.add(("1.", int(marker.name.split(".")[0]) + 1))
    for series, place in marker.readings if marker else []:
        expected.discard((series, place))
        expected.add((series, place + (series != "bullet")))


def _wrapping(text: str) -> tuple[float, int]:
    """Return the length from which a line counts as full, and the most newlines that a wrapped line ends with."""
    lines = re.findall(r"([^\n]++)(\s*+)(?=(.?))", text)
    wrapped = [
        (len(line), space.count("\n"))
        for line, space, following in lines
        if 30 <= len(line) <= 200 and line.rstrip()[-1:].isalpha() and not continues_list(line)
        if following.islower() or (following.isupper() and dangles(line))
    ]
    if len(wrapped) <= len(lines) / 12:
        return 0, 0
    return 0.75 * median(length for length, _ in wrapped), Counter(ends for _, ends in wrapped).most_common(1)[0][0]


def _gap(space: str, line_length: int, wrap: tuple[float, int], left: str) -> Gap:
    newlines = space.count("\n")
    if "\f" in space or newlines > 4:
        return Gap.PAGE
    if (
        newlines == 1
        and 50 <= line_length <= 110
        and (left[-1:].isalnum() or abbreviated(left))
        and has_verb(left)
        and not continues_list(left)
    ):
        return Gap.WRAP
    if newlines:
        return Gap.WRAP if line_length >= wrap[0] and newlines <= wrap[1] else Gap.LINE
    return Gap.WIDE if len(space) > 2 or "\t" in space else Gap.SPACE


def _is_marker(marker: Marker, left: str, gap: Gap, after: str, expected: set[tuple[str, int]]) -> bool:
    """Whether a marker opens a block, rather than being a figure, a citation or part of a list inside a sentence."""
    follows = any(reading in expected for reading in marker.readings)
    first = marker.is_first
    capital = not after[:1].islower()
    if marker.rank:
        return gap >= Gap.LINE
    if marker.style == "bullet":
        listed = follows or left.endswith((":", ";", "."))
        return (
            marker.name not in "-–*+o§"
            or gap >= Gap.LINE
            or (listed and (gap > Gap.SPACE or (marker.name == "o" and capital)))
        )
    initial = marker.style == "." and marker.name.isalpha()
    if gap == Gap.PARAGRAPH and marker.style and not initial and not (cites(left) and is_unfinished(left)):
        return True
    if marker.style == "decimal" and re.match(r"\([A-Z][a-z]{2}", after) and not (gap >= Gap.LINE and stops(left)):
        return False  # cited with its caption: "5.4 (Usage Data)"
    if not left:
        return gap >= Gap.LINE or marker.style in ("()", "decimal")
    if cites(left) and not (gap >= Gap.LINE and is_title(left) and len(left) > 12):
        return False
    if marker.style == "":  # a number with no punctuation
        return (
            gap >= Gap.PAGE
            and (follows or (first and not any(series == "1." for series, _ in expected)))
            and not dangles(left)
        )
    if initial and not (follows or (first and (gap or left.endswith(":")))):
        return False
    if stops(left):
        return capital or gap >= Gap.PAGE or (gap == Gap.WRAP and follows)
    if left.endswith((":", "—", "–", ":-")):
        return gap > Gap.SPACE or (capital and marker.style in ("decimal", ".", "division"))
    if continues_list(left) or left.endswith(","):
        return gap > Gap.SPACE and (
            follows or (gap >= Gap.LINE and left[-1] != ",") or (marker.style == "decimal" and left[-1] != ",")
        )
    if dangles(left):
        return gap >= Gap.LINE and follows
    if is_title(left):
        named = marker.style in ("attachment", "division")
        return gap >= Gap.PAGE or (capital and (marker.style == "decimal" or (named and gap > 0) or first or follows))
    if gap >= Gap.LINE:
        return capital or first or follows
    if follows:
        return gap > Gap.SPACE
    return gap >= Gap.PAGE and capital and marker.style in ("decimal", "attachment", "division")


def _breaks(left: str, gap: Gap, right: str) -> bool:
    """Whether a gap with no marker after it ends a block."""
    if not left:
        return False
    if not left.strip("[(☐☒☑xX✓]) \t") and starts_option(f"{left} {right}"):
        return False  # a check box stays with its words
    if gap >= Gap.LINE and starts_option(right) and not dangles(left):
        return True
    if right[0].islower() and len(left) < 80 and (_QUOTED.fullmatch(left) or (_MEANS.match(right) and is_title(left))):
        return False  # a table of definitions
    if _NEW_START.match(right) and (gap if right[0] == "|" else gap or not dangles(left) or continues_list(left)):
        return True
    if gap == Gap.PARAGRAPH:  # but a converter may have made a paragraph of each line
        return not (is_unfinished(left) and (right[0].islower() or (dangles(left) and left[-1] != ",")))
    if gap <= Gap.WRAP:
        return gap == Gap.WRAP and bool(is_field(right) or (re.match(rf"{OPENER} ", right) and is_title(left)))
    if gap >= Gap.LINE and (left.endswith(":") or continues_list(left)):
        return True
    if gap >= Gap.LINE and re.search(r"\w{5}\.$|[^.] \.$", left[-6:]):  # neither is an abbreviation
        return True
    if right[0].islower() or dangles(left):
        return False
    if stops(left):
        return gap >= Gap.LINE or not (right[0] == "(" or (abbreviated(left) and is_prose(left)))
    opener = bool(re.match(rf"{OPENER} ", right)) and not left.endswith(";")
    prose = is_prose(left) or (gap < Gap.LINE and lower_words(left) and len(left.split()) > 6)
    if left.endswith(":") or is_field(right) or not prose:
        return not (gap < Gap.LINE and left.isupper() and len(left) > 100) or opener
    return gap >= Gap.LINE or opener
