"""Join lines into paragraphs, across columns and pages."""

import re
from itertools import pairwise

from promptclf.documents.extracted import Extracted
from promptclf.documents.markers import cites, marker_at, starts_option
from promptclf.documents.pdf.hyphens import HYPHENS, Hyphens
from promptclf.documents.pdf.line import Line
from promptclf.documents.wording import abbreviated, continues_list, dangles, is_field, is_title, is_unfinished, stops

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
_ODD = re.compile("[\0-\x08\x0b-\x1f\xad\ufb00-\ufb04\ufffe]")


def join_lines(pages: list[list[Line]]) -> Extracted:
    hyphens = Hyphens(line.text for lines in pages for line in lines)
    usual = _pitch([line for lines in pages for line in lines]) or 1.2
    texts: list[list[str]] = []
    last: Line | None = None
    parts: list[str] = []  # those of the page that holds the last line
    opening: Line | None = None  # the paragraph's first line
    for lines in pages:
        page: list[str] = []
        texts.append(page)
        pitch = _pitch(lines) or usual
        for line in lines:
            joint = _joint(last, line, pitch, bool(page), opening or last) if last else "\n\n"
            if last and joint == " " and last.text.endswith(HYPHENS) and last.text[-2:-1].isalnum():
                parts[-1] = last.text[:-1]
                joint = "" if last.text[-1] == "\xad" else hyphens.joint(parts[-1], line.text)
            elif last and last.text.endswith("\ufffe"):
                parts[-1] = last.text[:-1] + "-"
            if "\n" in joint:
                opening = line
            elif last and len(line.text) > 30 and abs(last.right - line.right) < 3 * line.height:
                line.margin = max(last.right, line.right)  # an indented paragraph or a table's cell has its own
            parts.append(joint)
            page.append(line.text)
            last, parts = line, page
    starts, cleaned = [0], []
    for page in texts:
        # PDFium gives a character beyond U+FFFF, such as a letter in a formula, in two halves.
        text = "".join(page).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        cleaned.append(_ODD.sub(lambda odd: _LIGATURES.get(odd[0], ""), text))
        starts.append(starts[-1] + len(cleaned[-1]))
    return Extracted("".join(cleaned), tuple(starts[:-1]))


def _pitch(lines: list[Line]) -> float | None:
    """The usual distance between two lines of one paragraph, in line heights."""
    steps = [
        (b.y - a.y) / b.height for a, b in pairwise(lines) if b.y > a.y and b.text[0].islower() and a.text[-1].isalpha()
    ]
    return sorted(steps)[len(steps) // 2] if len(steps) >= 2 else None


def _joint(last: Line, line: Line, pitch: float, same_page: bool, opening: Line) -> str:
    """A space inside a paragraph, a blank line between two, and a line end where only the words can tell."""
    before, after = last.text, line.text
    drop = line.y - last.y
    turned = not same_page or drop < -last.height  # to a new page or column
    spaced = not turned and drop > 1.22 * pitch * max(last.height, line.height)
    marker = marker_at(after, 0)
    goes_on = after[0].islower() and not marker and (before[-1].isalpha() or before.endswith((",", *HYPHENS)))
    if goes_on and not spaced and not continues_list(before):
        return " "
    letter = (line.right - line.left) / len(after)
    # The next word, with a little to spare, would not have fitted.
    full = len(before) > 25 and last.right + letter * (len(after.partition(" ")[0]) + 4) > last.margin
    open_ended = (dangles(before) and not continues_list(before)) or before.endswith("\ufffe")
    if spaced:
        return " " if full and goes_on and not continues_list(before) else "\n\n"
    parted = "\n\n" if turned else "\n"
    if marker:
        item = marker_at(opening.text, 0)
        listed = item is not None and item.style == marker.style and abs(opening.left - line.left) < 2
        moved = turned or abs(line.left - last.left) > 2
        if continues_list(before) or before.endswith(","):
            opens = listed or ((moved or marker.style == "decimal") and before[-1] != ",")
        else:
            opens = stops(before) or before.endswith(":") or (listed and moved and not open_ended)
        return " " if full and (cites(before) or not opens) else parted
    if starts_option(after) and not (full and open_ended):
        return "\n\n"
    if before[0] == "[" and before[-1] == "]" and not goes_on:  # a note, such as [Signature page follows]
        return parted
    if turned and is_unfinished(before) and not is_title(after):
        return " "  # a converter may cut the page's last line short
    short = not full or (turned and len(before) < 45)
    if is_field(before) or is_field(after) or (short and not open_ended and is_title(before)):
        return " " if after[0].islower() and full else parted
    if stops(before) and not abbreviated(before):
        return " " if full and not turned and line.left < last.left + 2 else parted
    if turned and is_title(after) and not open_ended and line.right < 0.8 * line.margin and not stops(after):
        return parted
    return " " if full or (open_ended and before[-1] != ",") else parted
