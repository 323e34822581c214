"""Recognise the number, letter or bullet that opens a section or a list item."""

import re
from dataclasses import dataclass
from functools import cached_property

from promptclf.documents.numerals import numeral

ATTACHMENTS = "exhibit|schedule|annex|appendix|attachment|addendum"
DIVISIONS = "section|article|clause|paragraph|part"
_ROMANS = {numeral(value, "lowerRoman"): value for value in range(1, 50)}
_SPELLED = {numeral(value, "cardinalText").lower(): value for value in range(1, 21)}
_VALUES = _ROMANS | _SPELLED
IN_WORDS = rf"(?=[A-Z])(?i:{'|'.join(_SPELLED)})\b(?!-\w)"  # as in "ARTICLE THREE"
_BOX = r"(?:[☐☒☑]|\[\s{0,12}+(?:[xX✓]\s{0,12}+)?\]|\(\s{1,12}+(?:[xX✓]\s{1,12}+)?\))"
_OPTION = re.compile(rf"{_BOX}\s*+(?![a-z%,.;)])")
_LETTERS = r"(?:[ivx]{1,6}|[IVX]{1,6}|[a-zA-Z]|(?P<twice>[a-z])(?P=twice))"
_TEXT_NEXT = r'(?=\s|\Z|[A-Z"“][A-Za-z]|\([a-z]\))'
_TITLE_NEXT = r"(?:[.:]|[ ]?[-–—])?(?=\s*+\Z|[ \t]*+[\n\f]|\s++(?![a-z,;]))"
MARKER = re.compile(
    rf"""(?P<hashes>\#{{1,6}}[ ]++)?(?:
      (?=[A-Z])(?P<attachment>(?i:{ATTACHMENTS}))[ ]{{1,3}}["“]?
        (?P<name>(?:[IVX]{{1,5}}|[A-Z]|\d{{1,3}})(?:[.-]\d{{1,3}}){{0,2}}(?:\([a-z]\))?)["”]?{_TITLE_NEXT}
    | (?=[A-Z§])(?P<division>(?i:{DIVISIONS})|§)[ ]{{0,3}}
        (?P<cited>(?:X{{0,3}}(?:IX|IV|V?I{{0,3}})(?<=[IVX])(?=\.\d)|\d{{1,3}})(?:\.\d{{1,3}}){{0,4}}
          | [IVXL]{{1,7}} | {IN_WORDS} | [A-Z]){_TITLE_NEXT}
    | (?!\d\d?\.\d\d?\.[6-9]\d\b)  # a date
      (?P<decimal>\d{{1,2}}(?:\.\d{{1,3}}){{1,5}})\.?{_TEXT_NEXT}
    | (?P<open>\()?(?P<item>(?(open)\d\d?|\d{{1,3}})|{_LETTERS})(?P<close>\)|(?(open)\)|\.))
      (?:{_TEXT_NEXT}|(?<=\n\([a-r]\))(?=[a-z]{{2}}))
    | (?P<bare>\d\d?)(?:[ ][-–—])?(?=[ \t]++[A-Z][A-Za-z]{{2}})
    | (?P<bullet>[•●▪◦·■§\uf0b7\uf0a7]|[-–*+o](?=[ \t]++[^\s*]))
    | (?(hashes)|(?!)) )""",
    re.VERBOSE,
)
_CITES = re.compile(
    rf"(?i)(?:\b(?:sub)?(?:{ATTACHMENTS}|{DIVISIONS})s?|§|\bsee|\b(?:nos?|secs?|art|paras?|mrs?|ms|dr|vs?|u\.s\.c|c\.f\.r)\.)\s*$"
)


@dataclass(frozen=True)
class Marker:
    """`style` is attachment, division, decimal, bullet, heading, or an item's punctuation: "()", ")", "." or ""."""

    style: str
    name: str  # "4.2", "a", "IV"
    label: str  # "4.2", "(a)", "Article IV"
    end: int
    rank: int = 0  # the number of "#" before a Markdown heading

    @cached_property
    def readings(self) -> list[tuple[str, int]]:
        """The series that it may belong to, each with its place there: "(i)" is a letter or a Roman numeral."""
        if self.style == "bullet":
            return [("bullet", 0)]
        if self.style == "decimal":
            parent, _, last = self.name.rpartition(".")
            return [(f"{parent}.n", int(last))]
        if self.name.isdecimal():
            return [("1" + (self.style or "."), int(self.name))]
        name, found = self.name.lower(), []
        letter, roman = "ai" if self.name.islower() else "AI"
        if name in _ROMANS:
            found.append((roman + self.style, _ROMANS[name]))
        if name.isalpha() and len(set(name)) == 1:
            found.append((letter + self.style, ord(name[0]) - 96 + 26 * (len(name) - 1)))
        return found

    @property
    def is_first(self) -> bool:
        return any(place == 1 for _, place in self.readings)


def marker_at(text: str, position: int) -> Marker | None:
    """Return what looks like a marker at `position`. Whether it is one depends on the text before it."""
    match = MARKER.match(text, position)
    if not match:
        return None
    word = (match["attachment"] or match["division"] or "").capitalize()
    name = next(filter(None, match.group("name", "cited", "decimal", "item", "bare")), "")
    shown = name.capitalize() if match["cited"] and re.fullmatch(IN_WORDS, name) else name
    if match["cited"] and ("." in name or re.fullmatch(IN_WORDS, name)):
        name = in_figures(name)
    if match["attachment"] or word in ("Article", "Part"):
        style, label = "attachment" if match["attachment"] else "division", f"{word} {shown}"
        if not match["attachment"] and "." in name:
            style, label = "decimal", shown
    elif match["item"]:
        style = (match["open"] or "") + match["close"]
        label = name if style == "." else f"({name})"
    elif name:
        style, label = "decimal" if "." in name else "." if word else "", shown
    else:
        style, label = "bullet" if match["bullet"] else "heading", ""
    return Marker(style, name or match["bullet"] or "", label, match.end(), (match["hashes"] or "").count("#"))


def in_figures(number: str) -> str:
    """Turn "IV.2" into "4.2", and "Three" into "3"."""
    first, dot, rest = number.partition(".")
    return f"{_VALUES.get(first.lower(), first)}{dot}{rest}"


def starts_option(text: str) -> bool:
    """Whether the text opens with a form's check box, such as "[ x ]", rather than with a blank in a sentence."""
    return bool(_OPTION.match(text))


def is_marker(text: str) -> bool:
    """Whether the text is an item's marker and nothing else."""
    marker = marker_at(text, 0)
    return marker is not None and marker.end == len(text) and marker.style not in ("attachment", "division")


def cites(before: str) -> bool:
    """Whether a number after this text is cited ("Section", "No.") rather than a marker."""
    return bool(_CITES.search(before[-20:]))
