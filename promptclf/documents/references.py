"""Find citations, and the sections that they point to."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from promptclf.documents.markers import ATTACHMENTS, DIVISIONS, IN_WORDS, in_figures
from promptclf.documents.parts import Reference, Section

_ITEM = r"\((?:[a-zA-Z]{1,2}|[ivx]{1,5}|\d{1,2})\)"
_NUMBER = (
    rf"(?:(?:\d{{1,5}}[A-Za-z]?|[IVXL]{{1,7}}|{IN_WORDS}|[A-Z])(?:[.-]\d{{1,4}}[a-z]?){{0,5}}(?!\w)|{_ITEM})"
    rf"(?:{_ITEM}){{0,5}}+"
)
_FIRST = re.compile(
    rf"(?:\b(?i:(?:sub-?)?(?P<word>{ATTACHMENTS}|{DIVISIONS})(?P<plural>e?s)?)\s{{1,80}}+|§§?\s?)[\"“]?(?P<number>{_NUMBER})"
    r"(?!\n{5})"  # a page number
)
_CAPTION = r"""["”]?(?:\s{1,9}\([A-Z][^()]{2,80}\))?"""
_NEXT = re.compile(rf"{_CAPTION}(?:,?\s{{1,80}}+(?:and/or|and|or|through|to)|,)\s{{1,80}}+(?P<number>{_NUMBER})")
_OWNER = re.compile(rf"{_CAPTION},?\s++(?P<link>(?i:of|to|under|in))\s++(?P<name>.{{1,60}})", re.DOTALL)
_ATTACHMENT = re.compile(rf"(?i:{ATTACHMENTS})\s+[\w.-]*\w")
_NAME = r"[A-Z][\w'’-]*+(?:\s{1,9}[A-Z][\w'’-]*+){0,5}"
_DOCUMENT = re.compile(rf"(?i:the\s+|that\s+certain\s+)?(?:\d{{4}}\s)?(?P<name>{_NAME})")
_OWN_NAME = re.compile(rf"\b(?i:this|these)\s{{1,9}}[\"“*]{{0,3}}({_NAME})")
_STATUTE_BEFORE = re.compile(r"(?:U\.?S\.?C|C\.?F\.?R|\bCode|\bAct|\bRegulations?|\bStat|\d{4}/\d+)[.,]?\s*$")


class Citations:
    """Resolves citations against one contract's sections."""

    def __init__(self, text: str, sections: Sequence[Section]) -> None:
        self._own_names = {" ".join(name.lower().split()) for name in _OWN_NAME.findall(text)}
        if "amendment" not in self._own_names:
            self._own_names.add("agreement")
        self._sections = sections
        self._starts = [section.start for section in sections]
        self._by_key: dict[str, list[Section]] = {}
        for section in sections:
            if section.number:
                self._by_key.setdefault(_key(section.number), []).append(section)

    def find(self, text: str, offset: int | None = None) -> Iterator[Reference]:
        """Yield the citations in `text`. `offset` is its place in the contract, if it has one."""
        base = offset or 0
        for first in _FIRST.finditer(text):
            numbers = [first]
            while (more := _NEXT.match(text, numbers[-1].end())) and _alike(first, more["number"]):
                numbers.append(more)
            owner = _OWNER.match(text, numbers[-1].end())
            owned_by = owner["name"] if owner else ""
            word, number = (first["word"] or "section").lower(), ""
            attached = word in ATTACHMENTS.split("|")
            belongs = owner is not None and (owner["link"].lower() == "of" or (attached and "Agreement" in owned_by))
            statute = _STATUTE_BEFORE.search(text[max(0, first.start() - 30) : first.start()])
            external = self._is_other_document(owned_by) if belongs else bool(statute)
            for match in numbers:
                cited = match["number"]
                number = _continued(number, cited) if cited[0] == "(" else cited
                label = f"{word} {number}" if attached or word == "part" else number
                start = match.start() if match is first else match.start("number")
                target = None if external else self._resolve(label, owned_by, offset)
                yield Reference(text[start : match.end()], base + start, base + match.end(), target, external)

    def _is_other_document(self, owner: str) -> bool:
        """Whether the words after "Section 4 of" name something that the contract never calls "this"."""
        match = _DOCUMENT.match(owner)
        if not match or re.match(rf"(?i)(?:this|these|{ATTACHMENTS}|{DIVISIONS})\b", match["name"]):
            return False
        return " ".join(match["name"].lower().split()) not in self._own_names

    def _resolve(self, label: str, owner: str, offset: int | None) -> Section | None:
        here = ""
        if offset is not None and (index := bisect_right(self._starts, offset)):
            here = self._sections[index - 1].number or ""
        if label[0] == "(":  # "clause (b)" is relative to the citing section
            scopes = [here[:end] for end in range(len(here), -1, -1) if here[end : end + 1] in ("(", "")]
        elif attachment := _ATTACHMENT.match(owner):
            scopes = [attachment[0] + " "]
        elif (attachment := _ATTACHMENT.match(here)) and not re.match(r"(?i)the\s+agreement", owner):
            scopes = [attachment[0] + " ", ""]
        else:
            scopes = [""]
        while label:
            for scope in scopes:
                if found := self._by_key.get(_key(scope + label)):
                    return found[0]
            label = label[: max(0, label.rfind("("))]  # an item inside a sentence has no section of its own
        return None


def _continued(number: str, items: str) -> str:
    """The whole number that items stand for after another: "4(b)" for "(b)" after "4(a)(ii)"."""
    section, *own = re.split(r"(?=\()", number)
    deepest = max(len(own) - items.count("("), 0)
    alike = (depth for depth, item in enumerate(own[: deepest + 1]) if _series(item) == _series(items))
    return section + "".join(own[: max(alike, default=deepest)]) + items


def _series(items: str) -> tuple[bool, bool, bool]:
    """Whether the first of some items is in figures, in capitals, or a Roman numeral."""
    return items[1].isdigit(), items[1].isupper(), items[1] in "ivx"


def _key(label: str) -> str:
    """One spelling for "Article IV.2", "4.02" and "4(2)"."""
    parts = re.findall(r"\w+", re.sub(r"\bArticle ", "", label))
    if parts and parts[0][0].isupper():
        parts[0] = in_figures(parts[0])
    return "(" * label.startswith("(") + " ".join(filter(None, (part.lstrip("0") for part in parts))).lower()


def _alike(first: re.Match[str], number: str) -> bool:
    """Whether a number continues a citation: "5.3" does after "Section 5.2 and", but "30" does not."""
    cited = first["number"]
    if number[0] == "(":
        return cited.endswith(")") and cited[-2].isdigit() == number[-2].isdigit()
    return cited[0].isdigit() == number[0].isdigit() and bool(first["plural"] or ("." in cited and "." in number))
