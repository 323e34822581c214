"""Tell a hyphen that only breaks a line from one that belongs to the word, by how the contract spells elsewhere."""

import re
from collections.abc import Iterable
from functools import cached_property

HYPHENS = ("-", "\u2010", "\xad", "\ufffe")  # the last is PDFium's
_PREFIXES = {"non", "self", "third", "cross", "well", "then", "e", "ex", "all"}
_ENDING = re.compile(r"(?:[ts]ions?|ments?|ings?|ed|ly|ties|ty|[ai]ble|ness|less|[ae]nces?|tial|tives?|ers?|al)")
_LAST, _FIRST = re.compile(r"\w*$"), re.compile(r"\w*")
_PUNCTUATION = ".,;:()[]\"'“”‘’"


class Hyphens:
    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = list(lines)

    @cached_property
    def _words(self) -> set[str]:
        """The words that stand inside a line, where none is broken."""
        inner = " ".join([line.partition(" ")[2] for line in self._lines])
        return {word.strip(_PUNCTUATION).lower() for word in set(inner.split())}

    @cached_property
    def _breaks_words(self) -> bool:
        """Whether the typesetter may have broken words. Without that, few lines end in a hyphen."""
        return len(self._lines) < 200 or sum(line.endswith(HYPHENS) for line in self._lines) > len(self._lines) / 60

    def joint(self, before: str, after: str) -> str:
        """What to put for the hyphen and line end that stand between two lines."""
        left, right = _LAST.findall(before[-30:])[0], _FIRST.findall(after[:30])[0]
        if right in ("and", "or"):
            return "- "  # "pre- and post-closing"
        if not (left + right).isalpha() or (right[:1].isupper() and not (left + right).isupper()):
            return "-"
        left, right = left.lower(), right.lower()
        if f"{left}-{right}" in self._words:
            return "-"
        if left + right in self._words or _ENDING.fullmatch(right):
            return ""
        compound = left in _PREFIXES or before[: -len(left)].endswith("-") or after[len(right) :].startswith("-")
        known = len(left) > 3 and left in self._words
        return "-" if compound or known or not self._breaks_words else ""
