"""Nest pieces into sections, and give each clause its label and lead-in."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from promptclf.documents.markers import Marker, starts_option
from promptclf.documents.parts import Clause, Kind, Section, Span
from promptclf.documents.pieces import Piece
from promptclf.documents.wording import continues_list, stops

_MAX_DEPTH = 10
_LONGEST_HEADING = 300  # characters: every clause and finding under a heading may repeat it
_NUMBERED = ("division", "decimal", "1.")
_PREAMBLE_END = re.compile(
    r"(?i)\bagree[ds]?\b[^.]{0,60}(?:follow|terms)|\b(?:parties|therefore)\b.*\bagree|witnesseth"
)


@dataclass
class _Node:
    series: str
    place: int
    number: str | None
    start: int
    end: int = 0
    level: int = 0
    rank: int = 0
    indent: int = 0
    heading: str | None = None
    lead_in: tuple[Clause, ...] = ()


class Outline:
    """Takes a contract's pieces in order, and builds its clauses and sections."""

    def __init__(self, text: str, page_starts: Sequence[int]) -> None:
        self.clauses: list[Clause] = []
        self._text = text
        self._page_starts = page_starts
        self._nodes: list[_Node] = []
        self._open: list[_Node] = []
        self._has_prose = self._numbered = False
        self._last: tuple[Piece, Clause] | None = None

    @property
    def sections(self) -> tuple[Section, ...]:
        nodes = (node for node in self._nodes if node.series != "bullet")
        return tuple(Section(node.number, node.heading, node.start, node.end, node.level) for node in nodes)

    def add(self, piece: Piece, span: Span, following: Piece | None) -> None:
        kind, marker, lead_in = piece.kind, piece.marker, self._lead_in(piece)
        if marker and marker.style == "attachment" and not self._can_attach(marker):
            marker = None
        if kind == "signature" and re.match(r"(?i)in witness |.*/s/", piece.plain):
            self._open = [node for node in self._open if node.series == "attachment"]
        if kind != "contents" and following and following.marker and (following.plain[:1].islower() or kind == "other"):
            kind = "sentence" if piece.plain.endswith(":") else kind  # "Customer:" over "(a) will pay"
        if marker and kind != "contents":
            node = self._nest(marker, piece.block.indent, span[0], lead_in)
            lead_in = node.lead_in
            long = kind != "sentence" and stops(piece.plain) and len(piece.plain.split()) >= 4 and not marker.rank
            if (lead_in or long) and kind != "signature" and self._is_item(piece, following):
                kind = "sentence"
            elif kind == "heading":
                node.heading = _heading(piece) or None
        elif kind == "heading":
            self._head(piece, span[0], following)
        self._has_prose |= kind == "sentence"
        self._last = piece, self.append(span, kind, piece.plain, lead_in)

    def append(self, span: Span, kind: Kind, plain: str, lead_in: tuple[Clause, ...] = ()) -> Clause:
        """Add a clause to the sections that are open."""
        labels = (node.number for node in reversed(self._open)), (node.heading for node in reversed(self._open))
        label = next((label for group in labels for label in group if label), None)
        lead_in = lead_in if kind in ("sentence", "heading") else ()
        page = bisect_right(self._page_starts, span[0]) or None
        clause = Clause(self._text[slice(*span)], *span, label, page, kind, lead_in, plain)
        self.clauses.append(clause)
        for node in self._open:
            node.end = clause.end
        return clause

    def _can_attach(self, marker: Marker) -> bool:
        """Whether an exhibit starts here. Before the body, "Exhibit 10.2" is the contract's own number in a filing."""
        if self._open and self._open[0].number == marker.label:
            return False  # its name again, on a later page
        return self._numbered or (self._has_prose and "." not in marker.name)

    def _is_item(self, piece: Piece, following: Piece | None) -> bool:
        """Whether a piece in a list is an item in itself, rather than the heading of what follows."""
        if not any(map(str.isalpha, piece.plain)) or (following and following.block is piece.block):
            return False
        if not following or continues_list(piece.plain) or (self._last and continues_list(self._last[0].plain)):
            return True
        return not following.marker.is_first if following.marker else following.kind != "sentence"

    def _lead_in(self, piece: Piece) -> tuple[Clause, ...]:
        """What introduces this piece, unless it turns out to continue an outer list."""
        if not self._last or (piece.kind != "sentence" and not piece.marker):
            return ()
        last, clause = self._last
        if last.block is piece.block:
            return clause.lead_in
        if clause.kind != "sentence":
            return clause.lead_in if piece.marker or (last.marker and clause.kind == "heading") else ()
        if continues_list(clause.plain):
            # A list's first item may share a line, and so a clause, with the lead-in.
            return clause.lead_in or ((clause,) if piece.marker and piece.plain[:1].islower() else ())
        introduces = clause.plain.endswith(":") or (piece.marker and not stops(clause.plain))
        if not introduces or len(clause.lead_in) >= _MAX_DEPTH:
            return clause.lead_in if piece.marker else ()
        if not (self._in_numbered() or piece.plain[:1].islower()) and _PREAMBLE_END.search(clause.plain[-400:]):
            return ()  # "agree as follows:" introduces the whole contract
        return (*clause.lead_in, clause)

    def _head(self, piece: Piece, start: int, following: Piece | None) -> None:
        """Place a heading that has no number."""
        heading = _heading(piece)
        is_name = re.match(r'[\w"“]', heading)  # unlike a form's "[ x ] Monthly" or "{date}"
        introduces = following and (following.kind == "sentence" or following.marker or starts_option(following.plain))
        if self._open and self._last and self._last[0].marker and not self._last[0].plain:
            self._open[-1].heading = self._open[-1].heading or heading
        elif introduces and is_name and not self._in_numbered():
            depth = sum(node.series == "attachment" or node.rank > 0 for node in self._open)
            self._push(depth, _Node("title", 0, None, start, heading=heading))

    def _in_numbered(self) -> bool:
        return any(node.series in _NUMBERED for node in self._open)

    def _nest(self, marker: Marker, indent: int, start: int, lead_in: tuple[Clause, ...]) -> _Node:
        depth, series, place = self._place(marker, indent)
        if marker.rank:
            depth = max((i + 1 for i, node in enumerate(self._open) if 0 < node.rank < marker.rank), default=0)
        just_introduced = bool(lead_in) and lead_in[-1].plain.endswith(":") and marker.is_first
        if depth < len(self._open) and not (just_introduced and self._last and self._last[1] is lead_in[-1]):
            replaced = self._open[depth]
            if replaced.series == series:
                lead_in = replaced.lead_in
            elif replaced.series != "title" or series in _NUMBERED:
                lead_in = ()
        if marker.rank or series in ("attachment", "division"):
            lead_in = ()
        number = self._number(marker, series, self._open[:depth])
        return self._push(depth, _Node(series, place, number, start, rank=marker.rank, indent=indent, lead_in=lead_in))

    def _place(self, marker: Marker, indent: int) -> tuple[int, str, int]:
        """Return how many open sections contain the new one, its series, and its place in the series."""
        stack = list(enumerate(self._open))[::-1]
        root = max((i + 1 for i, node in stack if node.series == "attachment" or node.rank), default=0)
        if marker.style in ("attachment", "heading"):
            return 0, marker.style, 0
        if marker.style == "division":
            return root, marker.style, 0
        if marker.style == "decimal":
            for i, node in stack:
                own = (node.number or "").split(" ")[-1]
                if node.series == "division" or (node.series in _NUMBERED and marker.name.startswith(own + ".")):
                    return i + 1, marker.style, int(marker.name.split(".")[0])
            return root, marker.style, int(marker.name.split(".")[0])
        readings = marker.readings or [(marker.style, 0)]
        if marker.name == "i" and self._last and self._last[0].plain.endswith(":"):
            readings = readings[:1]  # a new list, even under "(h)"
        for i, node in stack:
            if (node.series, node.place + 1) in readings and abs(node.indent - indent) < 2:
                return i, node.series, node.place + 1
        series, place = min(readings, key=lambda reading: reading[1])
        inner = self._open[sum(node.series == "attachment" for node in self._open) :]
        if series == "1." and not any(node.series in _NUMBERED or (node.number and node.heading) for node in inner):
            return root, series, place  # the lettered recitals are over
        for i, node in stack:
            same = node.series == series and abs(node.indent - indent) < 2
            if same and (place != 1 or i == len(stack) - 1):
                return i, series, place
        if series == "1." and place > 1:
            return next((i + 1 for i, node in stack if node.series == "division"), root), series, place
        return min(len(stack), _MAX_DEPTH), series, place

    @staticmethod
    def _number(marker: Marker, series: str, parents: list[_Node]) -> str | None:
        numbered = [node for node in parents if node.number]
        if series in ("division", "decimal"):
            numbered = [node for node in numbered if node.series == "attachment"]
        if not marker.label or not numbered:
            return marker.label or None
        parent = numbered[-1]
        joint = " " if parent.series == "attachment" else "" if marker.label[0] == "(" else "."
        return f"{parent.number}{joint}{marker.label}"

    def _push(self, depth: int, node: _Node) -> _Node:
        self._open[depth:] = [node]
        node.level = len(self._open)
        self._numbered |= node.number is not None
        self._nodes.append(node)
        return node


def _heading(piece: Piece) -> str:
    words = piece.plain.rstrip(".:-–— ")
    return words if len(words) <= _LONGEST_HEADING else f"{words[: _LONGEST_HEADING - 1]}…"
