"""Read HTML as a browser lays it out. Nothing is fetched and no script is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from promptclf.documents.extracted import Extracted, Heading
from promptclf.documents.limits import MAX_OPEN_BLOCKS
from promptclf.documents.markers import cites, is_marker, marker_at
from promptclf.documents.numerals import numeral
from promptclf.documents.running import DEPTH, EdgeLine, running_lines
from promptclf.documents.wording import continues_list, dangles, is_title, is_unfinished
from promptclf.errors import DocumentError

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {*_HEADINGS, "p", "div", "li", "ol", "ul", "dl", "dt", "dd", "pre", "blockquote", "center", "address", "hr"}
_BLOCKS |= {"table", "caption", "tr", "td", "th", "section", "article", "header", "footer", "main", "aside", "form"}
_BLOCKS |= {"figure", "figcaption", "details", "summary", "fieldset", "legend"}
_UNREAD = {"head", "title", "script", "style", "template", "nav", "svg", "iframe", "select", "del", "strike", "s"}
_HIDDEN = re.compile(r"display\s*:\s*none|line-through")
_PAGE_BREAK = re.compile(r"break-(before|after)\s*:\s*(?:always|page)")
_SPACED = re.compile(r"display\s*:\s*inline-block|(?:padding|margin)-(?:left|right)\s*:\s*[0.]*[1-9]")
_NAVIGATION = re.compile(r"(?i)(?:back to )?(?:table of )?contents|back to top")
_FORMATS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_NESTING = re.compile(r"(?i)<(/?)(?:div|[oud]l|blockquote|center|section|article|aside|figure|fieldset|table)[\s>]")
_DEEPEST = 6  # parts in an item's number
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_QUICK_LINKS = "QuickLinks"  # one filing agent's own links: a first line, and a list at the end


@dataclass
class _Paragraph:
    text: str
    level: int = 0  # as a heading
    preformatted: bool = False


def read_html(source: str, name: str) -> Extracted:
    if any(depth > MAX_OPEN_BLOCKS for depth in accumulate(-1 if end else 1 for end in _NESTING.findall(source))):
        raise DocumentError(f"{name} is over the limit of {MAX_OPEN_BLOCKS:,} unclosed blocks: print it as a PDF.")
    pages = _Flow(LexborHTMLParser(source).root).pages
    pages[0] = [paragraph for paragraph in pages[0] if not paragraph.text.startswith(_QUICK_LINKS + " --")]
    pages[-1] = list(takewhile(lambda paragraph: paragraph.text != _QUICK_LINKS, pages[-1]))
    tops = running_lines([[EdgeLine(paragraph.text) for paragraph in page[:DEPTH]] for page in pages])
    bottoms = running_lines([[EdgeLine(paragraph.text) for paragraph in page[: -DEPTH - 1 : -1]] for page in pages])
    tops[0] = 0  # the title, even if later pages repeat it
    parts: list[str] = []
    headings = []
    length = preformatted = 0
    for page, top, bottom in zip(pages, tops, bottoms, strict=True):
        for index, paragraph in enumerate(page[top : len(page) - bottom]):
            if parts:
                continues = not index and not paragraph.level and _runs_on(parts[-1], paragraph.text)
                parts.append(" " if continues or (is_marker(parts[-1]) and not is_marker(paragraph.text)) else "\n\n")
                length += len(parts[-1])
            parts.append(paragraph.text)
            if paragraph.level:
                headings.append(Heading(length, length + len(paragraph.text), paragraph.level))
            length += len(paragraph.text)
            preformatted += len(paragraph.text) * paragraph.preformatted
    return Extracted("".join(parts), (), tuple(headings), "lines" if preformatted > length / 2 else "paragraphs")


def _runs_on(before: str, after: str) -> bool:
    """Whether a sentence goes on over a page break."""
    before = before[-300:]
    if marker_at(after, 0):
        return cites(before) or (dangles(before) and not continues_list(before))
    if after[0].islower() or dangles(before):
        return not before.endswith(":")
    return is_unfinished(before) and not is_title(after)


class _Flow:
    """Collects each page's paragraphs. A table's row of one-paragraph cells is one paragraph, with tabs."""

    def __init__(self, root: LexborNode | None) -> None:
        self.pages: list[list[_Paragraph]] = [[]]
        self._words: list[str] = []
        self._level = self._preformatted = self._raised = 0
        self._lists: list[tuple[str, int]] = []  # each open list's type and last number
        self._rows: list[tuple[list[_Paragraph], int, list[int]]] = []  # its page, its start there, its cells' starts
        for node, opens in _walk(root):
            if node.is_text_node:
                text = node.text_content or ""
                if self._raised and text.isdecimal() and self._words and self._words[-1][-1:].isdecimal():
                    text = text.translate(_RAISED)  # a power or a fraction, not more digits
                self._words.append(text if self._preformatted else re.sub(r"[ \t\r\n\f]+", " ", text))
            else:
                self._tag(node, opens)
        self._end_paragraph()

    def _tag(self, node: LexborNode, opens: bool) -> None:
        tag, style = node.tag or "", _style(node)
        page_break = _PAGE_BREAK.search(style)
        if tag in _BLOCKS or page_break:
            self._end_paragraph()
        elif tag == "br" and opens:
            self._words.append("\n")
        elif _SPACED.search(style):
            self._words.append(" ")
        rule = tag == "hr" and opens and not self._rows and node.attributes.get("width") in (None, "100%")
        if self.pages[-1] and (rule or (page_break and opens == (page_break[1] == "before"))):
            self.pages.append([])
        if tag in _HEADINGS:
            self._level = _HEADINGS[tag] * opens
        elif tag == "sup":
            self._raised += 1 if opens else -1
        elif tag == "pre":
            self._preformatted += 1 if opens else -1
        elif tag in ("ol", "ul") and opens:
            self._lists.append((_list_type(node, style), _number(node, "start", 1) - 1))
        elif tag in ("ol", "ul"):
            self._lists.pop()
        elif tag == "li" and opens and self._lists:
            self._item(node, style)
        elif tag == "tr" and opens:
            self._rows.append((self.pages[-1], len(self.pages[-1]), []))
        elif tag in ("td", "th") and not opens and self._rows:
            self._rows[-1][2].append(len(self.pages[-1]))
        elif tag == "tr":
            self._end_row()

    def _item(self, node: LexborNode, style: str) -> None:
        kind, last = self._lists[-1]
        number = _number(node, "value", last + 1)
        self._lists[-1] = kind, number
        if not kind or re.search(r"list-style(?:-type)?\s*:\s*none", style):
            return
        name = numeral(number, _FORMATS.get(kind, "decimal"))
        if kind == "1":  # a contract's style sheet numbers an inner list 2.1, 2.2
            outer = takewhile(lambda item: item[0] == "1" and item[1], reversed(self._lists[-_DEEPEST:-1]))
            name = "".join(f"{count}." for _, count in reversed(list(outer))) + name
        self._words.append("• " if kind == "•" else f"{name}. ")

    def _end_row(self) -> None:
        page, start, ends = self._rows.pop()
        simple = all(end - before <= 1 for before, end in zip([start, *ends], ends, strict=False))
        if page is self.pages[-1] and simple and len(page) > start + 1:
            first, *rest = (cell.text for cell in page[start:])
            page[start:] = [_Paragraph(first + (" " if is_marker(first) else "\t") + "\t".join(rest))]

    def _end_paragraph(self) -> None:
        text = "".join(self._words).replace("\xa0", " ").replace("\xad", "").replace("\u200b", "")
        self._words.clear()
        if not self._preformatted:
            text = re.sub(" ?\n ?", "\n", re.sub("  +", " ", text))
        for words in [text] if self._preformatted else re.split(r"\n\n+", text):
            if words := words.strip():
                self.pages[-1].append(_Paragraph(words, self._level, bool(self._preformatted)))


def _walk(root: LexborNode | None) -> Iterator[tuple[LexborNode, bool]]:
    """Yield each text, and each element as it opens and as it closes. Unclosed tags nest too deep for recursion."""
    stack = [(root, True)] if root else []
    while stack:
        node, opens = stack.pop()
        if node.is_text_node or not opens:
            yield node, opens
        elif node.is_element_node and _is_read(node):
            yield node, True
            stack.append((node, False))
            stack += [(child, True) for child in node.iter(include_text=True)][::-1]


def _is_read(node: LexborNode) -> bool:
    if node.tag == "a" and (node.attributes.get("href") or "").startswith("#"):
        return not _NAVIGATION.fullmatch(node.text().strip())
    if node.tag == "s" and node.css_first("c"):
        return True  # EDGAR's mark for a table's first column
    return node.tag not in _UNREAD and "hidden" not in node.attributes and not _HIDDEN.search(_style(node))


def _style(node: LexborNode) -> str:
    return (node.attributes.get("style") or "").lower()


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = node.attributes.get(attribute) or ""
    return int(value) if value.isdecimal() and len(value) < 6 else default


def _list_type(node: LexborNode, style: str) -> str:
    """One of 1, a, A, i, I and •, or nothing for a list that shows no markers."""
    if found := re.search(r"list-style(?:-type)?\s*:\s*(?:none|(lower|upper)-(\w+))", style):
        kind = "" if not found[1] else "i" if found[2] == "roman" else "a"
        return kind.upper() if found[1] == "upper" else kind
    return "•" if node.tag == "ul" else node.attributes.get("type") or "1"
