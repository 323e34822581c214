"""Find page furniture: page numbers, filing stamps, rules, and running headers and footers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from promptclf.documents.markers import cites, marker_at
from promptclf.documents.parts import Span
from promptclf.documents.wording import is_prose

# A pattern that starts with its possible first characters is searched for far more quickly.
_STAMP = re.compile(
    r"""(?=[SP<\f-]) (?: (?<!\S)(?: Source:[ ][^\n]{1,120}?,[ ]\d\d?/\d\d?/\d{4}
    | (?:Page|PAGE)[ ]\d{1,3}[ ](?i:of)[ ]\d{1,3} | <PAGE>(?:[ ]{1,9}\d{1,3})? | -(?:\d{1,3}|[ivx]{1,4})- )(?!\S)
    | \f )""",
    re.VERBOSE,
)
_PAGE_LINE = re.compile(r"(?i:page )?(?:[-–—\[] ?)?(?:(?:[A-Z] ?- ?)?\d{1,3}|[ivx]{1,5})(?: ?[-–—\]])?")
_PAGE_COUNT = re.compile(r"\d{1,3}(?: of | ?/ ?)\d{1,3}")
_ENVELOPE = re.compile(r"(?i:docusign) Envelope ID: [\w-]+")
_FILING_NUMBER = re.compile(
    r"(?:^\s{0,80}|[ ]{3})(?i:exhibit|ex-) ?\d{1,3}[.(][\w.()]{1,12}(?=\s++[^a-z])", re.MULTILINE
)
_LEGEND = re.compile(
    r"(?i)\W*+(?:certain|confidential|portions|information|\*).{0,200}\b(?:omitted|redacted|excluded)\b"
)
# The notice of redaction that filings repeat on every page, often run into the text.
_REDACTION = re.compile(
    r"[Cc](?<!\w.)(?i:ertain\s(?:\w+\s){0,2}information\b[^.]{0,160}?\b(?:omitted|redacted|excluded)\b[^.]{0,80}?"
    r"\bnot\smaterial\b[^.]{0,120}?\b(?:publicly\sdisclosed|private\sor\sconfidential))\.?"
)
_FILED = re.compile(r"(?i)confidential\s+treatment|filed\s+separately|competitive(?:ly)?\s+harm")
_NOTICE = re.compile(r"(?i)confidential|omitted|redacted|rights reserved|©|securities and exchange")
OPERATIVE = re.compile(r"(?i)\b(?:shall|must|may|will|agrees?|means)\b|:$")
_RULE = re.compile(r"(?=[-=])(?<!\S)(?:- )?(?:-{3,}+|={3,}+)(?!\S)")
_LAST_NUMBER = re.compile(r"\d(?<=\s\d)\d{0,2}(?=[ \t]*+(?:\n{4}|\s++Source: ))")


def furniture(text: str) -> list[Span]:
    """Return ordered spans of furniture. Neighbours with only whitespace between them are merged."""
    lines = [match.span() for match in re.finditer(r"\S(?:[^\n]*\S)?", text)]
    pages = [match.span() for match in (*_STAMP.finditer(text), *_REDACTION.finditer(text))]
    pages += [span for span in lines if _is_furniture(text[slice(*span)])]
    pages += _numbers_at_page_ends(text)
    debris = [match.span() for match in (*_RULE.finditer(text), *_FILING_NUMBER.finditer(text, 0, 400))]
    debris += _stranded_markers(text, lines)
    return _merge(text, pages + debris + list(_running_lines(text, lines, _merge(text, pages))))


def is_stamp(line: str) -> bool:
    """Whether a line at a page's edge is a page number or a stamp, even if no other page has one."""
    return len(line) < 150 and any(stamp.fullmatch(line) for stamp in (_PAGE_LINE, _PAGE_COUNT, _STAMP, _ENVELOPE))


def _is_furniture(line: str) -> bool:
    legend = len(line) <= 400 and _LEGEND.match(line) and _FILED.search(line) and not OPERATIVE.search(line)
    return bool(legend or _PAGE_LINE.fullmatch(line))


def _numbers_at_page_ends(text: str) -> Iterator[Span]:
    """A number that ends a page's last line is a page number if it counts on, or if it follows a full stop."""
    matches = list(_LAST_NUMBER.finditer(text))
    numbers = [-9, *(int(match[0]) for match in matches), -9]
    for index, match in enumerate(matches):
        before = text[max(0, match.start() - 30) : match.start()]
        previous, number, following = numbers[index : index + 3]
        if (
            previous + 1 == number
            or number + 1 == following
            or (re.search(r"[.;:\s]\s$", before) and not cites(before))
        ):
            yield match.span()


def _stranded_markers(text: str, lines: list[Span]) -> Iterator[Span]:
    """Conversion from PDF can gather a page's section numbers in a column, away from their text."""
    for bare, group in groupby(lines, lambda line: bool((found := marker_at(text, line[0])) and found.end == line[1])):
        if bare and len(run := list(group)) >= 3:
            yield from run


def _running_lines(text: str, lines: list[Span], pages: list[Span]) -> Iterator[Span]:
    """Yield the lines that repeat next to the page breaks."""
    breaks = sorted({end for _, end in pages} | {match.end() for match in re.finditer(r"\n{5,}", text)})
    near: set[Span] = set()
    index = 0
    for position in breaks:
        while index < len(lines) and lines[index][0] < position:
            index += 1
        near.update(lines[max(0, index - 4) : index + 2])
    words = {span: " ".join(text[slice(*span)].split()) for span in near}
    counts = Counter(words.values())
    for span, line in words.items():
        repeats = counts[line] >= max(3, len(pages) // 3)
        inert = not is_prose(line) or _NOTICE.search(line)
        if repeats and inert and 8 <= len(line) <= 400 and not OPERATIVE.search(line):
            yield span


def _merge(text: str, spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not text[merged[-1][1] : start].strip():
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
