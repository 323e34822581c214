"""Find the headers, footers, page numbers and stamps of a file that knows where its pages end."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from promptclf.documents.furniture import OPERATIVE, is_stamp
from promptclf.documents.markers import marker_at
from promptclf.documents.wording import abbreviated, continues_list, is_field, is_prose

DEPTH = 8  # a header or a footer has fewer lines than this
_NUMBER = re.compile(r"(?<!\d)\d{1,9}(?!\d)")
_PAGE_OF = re.compile(r"(?i)\bpage \d+ of \d+\b")


class EdgeLine(NamedTuple):
    text: str
    place: float = 0  # in points from the top, if a running line must keep its place
    apart: bool = True  # whether more than the usual space lies between it and the next line inward


def running_lines(edges: Sequence[Sequence[EdgeLine]]) -> list[int]:
    """Given each page's top lines, or each page's bottom lines, from the edge inward, count those that are not body."""
    repeated = _repeated(edges)
    counts = []
    for page, lines in enumerate(edges):
        count = _lone_header(lines, page)
        for depth, line in list(enumerate(lines))[count:]:
            if (page, depth) in repeated or (len(line.text) < 120 and _PAGE_OF.search(line.text)):
                if line.apart or (count == depth and is_stamp(line.text)):
                    count = depth + 1
            elif is_stamp(line.text) and (line.apart or not line.text.isalnum()):
                count = depth + 1
            else:
                break
        else:
            if len(lines) == DEPTH:  # the page is a copy of another
                count = len(list(takewhile(is_stamp, (line.text for line in lines))))
        counts.append(count)
    return counts


def _lone_header(lines: Sequence[EdgeLine], page: int) -> int:
    """Count the lines of a header that may occur only once: it ends in "Page 2", or it cuts into a sentence."""
    for depth, line in enumerate(lines[:4] if page else []):
        if line.text == f"Page {page + 1}":
            return depth + 1
        if is_prose(line.text) or marker_at(line.text, 0) or is_field(line.text):
            break
        if line.apart and line.place:
            following = lines[depth + 1].text if depth + 1 < len(lines) else ""
            return depth + 1 if line.place < 60 and following[:1].islower() and not marker_at(following, 0) else 0
    return 0


def _repeated(edges: Sequence[Sequence[EdgeLine]]) -> set[tuple[int, int]]:
    """The page and depth of each line that runs from page to page."""
    seen: dict[Hashable, list[tuple[int, int, float]]] = defaultdict(list)
    for page, lines in enumerate(edges):
        for depth, line in enumerate(lines):
            # The end of a paragraph or a list item may well come twice near the edge, but seldom at the same depth.
            tail = _is_tail(line.text)
            for key in _keys(line.text, page):
                seen[(depth, key) if tail else key].append((page, depth, line.place))
    repeated: set[tuple[int, int]] = set()
    for key, found in seen.items():
        page, depth, _ = found[0]
        if len(found) < 2 or len(found) < (2 if len(edges) <= (3 if _is_tail(edges[page][depth].text) else 6) else 3):
            continue
        # Odd and even pages may differ.
        places = {round(a[2]) for a, b in pairwise(found) if 0 < b[0] - a[0] <= 2 and abs(a[2] - b[2]) < 8}
        if places and isinstance(key, str) and (marker := marker_at(key, 0)) and marker.style == "attachment":
            del found[0]  # an exhibit starts where its name first appears
        repeated.update((page, depth) for page, depth, place in found if any(abs(place - at) < 9 for at in places))
    return repeated


def _is_tail(text: str) -> bool:
    return continues_list(text) or (text.endswith((".", ",", ":")) and not abbreviated(text))


def _keys(text: str, page: int) -> Iterator[Hashable]:
    """What a line has in common with its like on other pages: everything, or all but a number that counts on."""
    if len(text) > 400 or is_field(text) or (text.endswith((".", ":", ";")) and OPERATIVE.search(text)):
        return
    yield text
    for number in _NUMBER.finditer(text):
        marker = marker_at(text, 0)
        if not marker or not marker.style or number.end() > marker.end:  # "Exhibit 1" and "Exhibit 2" are two titles
            yield text[: number.start()], int(number[0]) - page, text[number.end() :]
