"""Puts comments on a Word document's words, and changes nothing that shows."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from textwrap import shorten

from promptclf.documents.parts import overlapping
from promptclf.documents.word.elements import Element, W, make, set_text
from promptclf.documents.word.package import Package
from promptclf.documents.word.text import Stretch

AUTHOR = "promptclf"
_QUOTED_CHARACTERS = 200


@dataclass(frozen=True)
class Comment:
    """Paragraphs about a span of the contract's text."""

    start: int
    end: int
    paragraphs: Sequence[str]


def add_comments(package: Package, text: str, stretches: Sequence[Stretch], comments: Sequence[Comment]) -> bytes:
    """The file with the comments added. `stretches` say where `text` is in it."""
    if not comments:
        return package.save(set())
    listed = package.add_part("comments")
    names = _unused_names([listed, package.document, package.part("footnotes"), package.part("endnotes")])
    date = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    ends: list[tuple[int, Stretch, Element]] = []
    for comment in sorted(comments, key=lambda comment: (comment.start, -comment.end)):
        name, paragraphs = next(names), list(comment.paragraphs)
        first, last, start, end = _covered(stretches, comment)
        if first.aside:  # LibreOffice cannot open a file with a comment inside a note, and a text box is stored twice
            words = shorten(text[comment.start : comment.end], _QUOTED_CHARACTERS)
            paragraphs.insert(
                0, f"On “{words}” in this {'text box' if first.story.tag == W + 'txbxContent' else 'note'}:"
            )
        listed.append(make("comment", *_paragraphs(paragraphs), id=name, author=AUTHOR, date=date, initials="P"))
        ends += [(start, first, make("commentRangeStart", id=name)), (end, last, make("commentRangeEnd", id=name))]

    # From the last to the first, because a text element that is cut keeps its left part.
    texts = {node: node.text or "" for node in {stretch.node for _, stretch, _ in ends} if node.tag == W + "t"}
    kept: dict[Element, int] = {}  # the length that is left in each
    for offset, stretch, marker in sorted(ends, key=lambda item: -item[0]):
        closes = marker.tag == W + "commentRangeEnd"
        if (node := stretch.node) in texts:
            cut = offset - stretch.start + stretch.skipped
            if cut > 0 and (rest := texts[node][cut : kept.get(node)]):
                node.addnext(set_text(make("t"), rest))
                kept[node] = cut
            _insert(marker, node, after=cut > 0, names=names)
        else:
            _insert(marker, node, after=closes, names=names)
        if closes:
            _outermost(marker).addnext(make("r", make("commentReference", id=marker.attrib[W + "id"])))
    for node, length in kept.items():
        set_text(node, texts[node][:length])
    return package.save({listed, package.document})


def _unused_names(roots: list[Element]) -> Iterator[str]:
    """Comments, bookmarks and tracked changes are all numbered from one series."""
    used = {element.get(W + "id") for root in roots for element in root.iter()}
    return (name for name in map(str, count()) if name not in used)


def _covered(stretches: Sequence[Stretch], comment: Comment) -> tuple[Stretch, Stretch, int, int]:
    """The first and last stretch of a comment, and its offsets in them. It ends in the story where it starts."""
    found = [stretches[position] for position in overlapping(stretches, comment.start, comment.end)]
    if not found:  # an automatic number alone: take the words after it
        nearest = stretches[bisect_left(stretches, comment.start, hi=len(stretches) - 1, key=lambda each: each.start)]
        return nearest, nearest, nearest.start, nearest.end
    first, last = found[0], next(stretch for stretch in reversed(found) if stretch.story is found[0].story)
    return first, last, max(comment.start, first.start), min(comment.end, last.end)


def _paragraphs(texts: list[str]) -> list[Element]:
    paragraphs = [make("p", make("r", set_text(make("t"), " ".join(text.split())))) for text in texts]
    paragraphs[0].insert(0, make("r", make("annotationRef")))
    return paragraphs


def _insert(marker: Element, node: Element, after: bool, names: Iterator[str]) -> None:
    """Put a marker beside a node. It cannot be inside a run, so the run may become two with the same formatting."""
    run = node.getparent()
    if run is None or run.tag != W + "r":  # a formula stands among the runs
        (node.addnext if after else node.addprevious)(marker)
        return
    moved = [*node.itersiblings()] if after else [node, *node.itersiblings()]
    formatting = run.findall(W + "rPr")
    if len(moved) + len(formatting) == len(run):
        run.addprevious(marker)
        return
    if moved:
        rest = make("r", *map(deepcopy, formatting), *moved)
        rest.attrib.update(run.attrib)
        for change in rest.iterfind(f"{W}rPr/*[@{W}id]"):  # tracked formatting
            change.set(W + "id", next(names))
        run.addnext(rest)
    run.addnext(marker)


def _outermost(element: Element) -> Element:
    """The wrapper in the paragraph that holds the element: a comment's mark must be in no insertion or control."""
    while (parent := element.getparent()) is not None and parent.tag != W + "p":
        element = parent
    return element
