"""A Word document's text, and the place in the file of each stretch of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from promptclf.documents.extracted import Extracted, Heading
from promptclf.documents.limits import MAX_CHARACTERS, TOO_LONG
from promptclf.documents.word.elements import Element, W, find, integer
from promptclf.documents.word.numbering import BULLET, Numbering
from promptclf.documents.word.package import Package
from promptclf.documents.word.runs import contents, descendants
from promptclf.documents.word.styles import Styles
from promptclf.documents.wording import continues_list, has_verb

_HEADING_WORDS = 12
_BODY_LEVEL = 9  # the outline level of all that is not a heading


@dataclass(frozen=True)
class Stretch:
    """Text that comes from `node`, a child of a run. Automatic numbers and paragraph ends come from none."""

    start: int
    end: int
    node: Element
    story: Element  # the body, a note or a text box
    skipped: int = 0  # the node's leading spaces, where it opens a paragraph
    aside: bool = False  # the text is in a note or a text box, and the node is its mark or drawing in the body


def read_docx(data: bytes, name: str) -> Extracted:
    """The text of a DOCX file's bytes. Raises DocumentError, with `name` and the cause, if it cannot be read."""
    return read_package(Package(data, name))[0]


def read_package(package: Package) -> tuple[Extracted, list[Stretch]]:
    if next(descendants(package.document, W + "altChunk"), None) is not None:
        raise package.error("embeds text in another format: open it in Word and save it again")
    reader = _Reader(package)
    reader.read(package.document)
    text = "".join(reader.parts)
    if not text.strip():
        raise package.error("has no text: if its pages are pictures, save it as a PDF to read it by OCR")
    return Extracted(text, headings=tuple(reader.headings)), reader.stretches


class _Reader:
    def __init__(self, package: Package) -> None:
        self.parts: list[str] = []
        self.stretches: list[Stretch] = []
        self.headings: list[Heading] = []
        self._package = package
        self._length = 0
        self._styles = Styles(package.part("styles"))
        self._numbering = Numbering(package.part("numbering"), self._styles)
        self._notes: dict[tuple[object, str | None], Element] = {
            (f"{W}{kind}Reference", note.get(W + "id")): note
            for kind in ("footnote", "endnote")
            for note in package.part(f"{kind}s")
        }

    def read(self, story: Element, host: Element | None = None) -> None:
        """Read a story's paragraphs, each followed by its text boxes and notes. `host` stands for it in the body."""
        notes: list[tuple[Element, Element]] = []
        for paragraph, shown in self._paragraphs(story):
            words = "".join(text for _, text in shown).strip()
            self._add_paragraph(paragraph, shown, words, story, host)
            for node, _ in shown:
                for box in descendants(node, W + "txbxContent"):
                    self.read(box, node if host is None else host)
                if host is None and (note := self._notes.pop((node.tag, node.get(W + "id")), None)) is not None:
                    notes.append((note, node))
            if words and not (words.endswith((":", ",")) or continues_list(words)):  # never inside a list
                self._read_notes(notes)
        self._read_notes(notes)

    def _read_notes(self, notes: list[tuple[Element, Element]]) -> None:
        for note, mark in notes:
            self.read(note, mark)
        notes.clear()

    def _paragraphs(self, story: Element) -> Iterator[tuple[Element, list[tuple[Element, str]]]]:
        """Each paragraph with its contents. One whose mark is deleted joins the next, and takes its settings."""
        shown: list[tuple[Element, str]] = []
        for paragraph in descendants(story, W + "p"):
            shown += contents(paragraph, self._styles)
            deleted = any(find(paragraph, f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))
            following = next(paragraph.itersiblings(W + "p", W + "tbl", W + "sdt"), None)
            alone = following is None or following.tag == W + "tbl"  # nothing joins across the edge of a cell
            if not deleted or (alone and any(text for _, text in shown)):
                yield paragraph, shown
                shown = []
        if any(text for _, text in shown):
            yield paragraph, shown

    def _add_paragraph(
        self, paragraph: Element, shown: list[tuple[Element, str]], words: str, story: Element, host: Element | None
    ) -> None:
        settings = find(paragraph, "pPr")
        if not words and (
            find(settings, "sectPr") is not None or self._styles.hides(settings, self._styles.of(paragraph))
        ):
            return  # it takes no number
        label = self._numbering.next_label(paragraph)
        if not words and label in ("", BULLET):
            return
        self._write("\n\n" if self.parts else "")
        start = self._length
        self._write(f"{label} " if label and words else label)
        first, last = self._length, self._length + len(words)
        for node, whole in shown:
            trimmed = whole.lstrip() if self._length == first else whole
            if text := trimmed[: last - self._length]:
                span, place = (self._length, self._length + len(text)), node if host is None else host
                self.stretches.append(Stretch(*span, place, story, len(whole) - len(trimmed), place is not node))
                self._write(text)
        level = integer(self._styles.inherited(paragraph, "pPr/outlineLvl"), _BODY_LEVEL)
        if 0 <= level < _BODY_LEVEL and _is_heading(words):
            self.headings.append(Heading(start, self._length, level + 1))

    def _write(self, text: str) -> None:
        self.parts.append(text)
        self._length += len(text)
        if self._length > MAX_CHARACTERS:  # automatic numbers can make the text far longer than the file
            raise self._package.error(f"is {TOO_LONG}")


def _is_heading(words: str) -> bool:
    """Contracts often set whole clauses in a heading style, for its numbering."""
    short = len(words.split()) <= _HEADING_WORDS
    return short and words[:1].isupper() and not (has_verb(words) or re.search(r"(?:[.;,:]|\band|\bor)$", words))
