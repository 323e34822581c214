"""Automatic numbering. A file holds only the rules, so the numbers are counted here as Word counts them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from promptclf.documents.numerals import numeral
from promptclf.documents.word.elements import Element, W, find, integer, is_on, value
from promptclf.documents.word.styles import Styles

BULLET = "•"
_LONGEST_PATTERN = 255


@dataclass(frozen=True)
class _Level:
    start: int
    form: str
    pattern: str  # "%1.%2"
    restart: int  # it starts again after any of the first so many levels
    legal: bool  # every level is shown in digits: 4.01 under Article IV
    style: str | None

    @classmethod
    def of(cls, level: Element | None, depth: int) -> _Level:
        return cls(
            start=integer(value(level, "start"), 0),
            form=value(level, "numFmt") or "decimal",
            pattern=(value(level, "lvlText") or "")[:_LONGEST_PATTERN],
            restart=min(integer(value(level, "lvlRestart"), depth), depth),
            legal=is_on(value(level, "isLgl")),
            style=value(level, "pStyle"),
        )


@dataclass(frozen=True)
class _List:
    levels: list[_Level]
    counts: dict[int, int]  # by depth; shared by all the lists that have one definition
    restarts: set[int]  # the depths that start again when this list first uses them


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._instances = {item.get(W + "numId"): item for item in root.iterchildren(W + "num")}
        self._definitions = {item.get(W + "abstractNumId"): item for item in root.iterchildren(W + "abstractNum")}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._lists: dict[str | None, _List | None] = {None: None, "0": None}

    def next_label(self, paragraph: Element) -> str:
        """Count a paragraph, and return its number or bullet, if any. Call it once for each, in order."""
        name = self._styles.inherited(paragraph, "pPr/numPr/numId")
        if name not in self._lists:
            self._lists[name] = self._list(name)
        listed = self._lists[name]
        if not listed or not 0 <= (depth := self._depth(paragraph, listed)) < len(listed.levels):
            return ""
        _count(listed, depth)
        return _label(listed, depth)

    def _depth(self, paragraph: Element, listed: _List) -> int:
        if own := value(paragraph, "pPr/numPr/ilvl"):
            return integer(own, 0)
        linked = [level.style for level in listed.levels]
        for style in self._styles.lineage(self._styles.of(paragraph)):
            if style in linked:
                return linked.index(style)
            if self._styles.states(style, "pPr/numPr/ilvl"):
                break
        return integer(self._styles.inherited(paragraph, "pPr/numPr/ilvl"), 0)

    def _list(self, name: str | None) -> _List | None:
        definition = self._definition(name)
        if link := value(definition, "numStyleLink"):  # a list style holds the levels
            definition = self._definition(self._styles.setting(link, "pPr/numPr/numId"))
        if definition is None:
            return None
        defined, overrides = _by_depth(definition, "lvl"), _by_depth(self._instances[name], "lvlOverride")
        levels, restarts = [], set()
        for depth in range(9):
            replacement = find(overrides.get(depth), "lvl")
            level = _Level.of(defined.get(depth) if replacement is None else replacement, depth)
            if start := value(overrides.get(depth), "startOverride"):
                level = replace(level, start=integer(start, 0))
                restarts.add(depth)
            levels.append(level)
        return _List(levels, self._counts[definition], restarts)

    def _definition(self, name: str | None) -> Element | None:
        return self._definitions.get(value(self._instances[name], "abstractNumId")) if name in self._instances else None


def _by_depth(parent: Element, tag: str) -> dict[int, Element]:
    return {integer(child.get(W + "ilvl"), 0): child for child in parent.iterchildren(W + tag)}


def _count(listed: _List, depth: int) -> None:
    for other, level in enumerate(listed.levels):
        if other < depth:
            listed.counts.setdefault(other, level.start)  # a skipped level counts as used
        elif other == depth:
            fresh = depth in listed.restarts or depth not in listed.counts
            listed.counts[depth] = level.start if fresh else listed.counts[depth] + 1
            listed.restarts.discard(depth)
        elif depth < level.restart:
            listed.counts.pop(other, None)


def _label(listed: _List, depth: int) -> str:
    level = listed.levels[depth]
    if level.form == "bullet":  # most are characters of a symbol font
        return BULLET if level.pattern.strip() else ""

    def shown(match: re.Match[str]) -> str:
        other = int(match[1]) - 1
        form = listed.levels[other].form
        if level.legal and form not in ("decimalZero", "none"):
            form = "decimal"
        return numeral(listed.counts[other], form) if other <= depth else ""

    return " ".join(re.sub("%([1-9])", shown, level.pattern).split())
