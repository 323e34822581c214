"""A sentence as the words that its grammar turns on."""

import re
from bisect import bisect_left

from promptclf.review.obligations.cast import Cast, Mention

PARTY, OWNER, ITEM = "@", "@'s", "#"
"""What stands for a party's name, for one that qualifies a noun ("Buyer's staff", "Buyer Data"), and for "(a)"."""

_LONGEST = 60  # characters of a word: no rule needs more, and some take quadratic time on them
_TOKEN = re.compile(r"(?<![\w)])\(?(?:[a-z]|[ivx]{2,4}|[A-Z]|\d)\)|\w++(?:[-/'’&]\w++|[.,:]\d++)*+|[,;:()]|\[[ *]++\]")
_NAMED_ITEM = re.compile(r"(?i)(?:section|clause|paragraph|article|item)s? (?:[\d.]+ ?)?$|[a-z]{3} (?=\(\d)")
_POSSESSIVE = re.compile(r"['’][sS]?(?!\w)| (?=[A-Z][a-z])(?!Shall|Will|May|Must|Agrees)")
_LINKS = re.compile(
    r"(?i)(?:and|or|but|the|then|provided|however|that|except|in|which|case|event|hereby|\(\w{1,4}\))?[,;:.]*"
)
_SPELT_OUT = {"cannot": ("can", "not"), "won't": ("will", "not"), "can't": ("can", "not"), "shan't": ("shall", "not")}
_SPELT_OUT |= {f"{verb}n't": (verb, "not") for verb in ("must", "should", "need", "do", "does", "is", "are")}
_AFTER_NAME = {"'ll": "will", "'re": "are"}
_IDLE = frozenset({"the", "hereby", "hereto", "hereunder", "herein", "also", "further", "thereafter", "thereupon"})


class Words:
    """Lower-case words and punctuation, without "the", "hereby" and the like, or anything in brackets."""

    def __init__(self, text: str, cast: Cast) -> None:
        self.text, self.words, self.starts = text, list[str](), list[int]()
        self.mentions: dict[int, Mention] = {}
        mentions, done = {mention.start: mention for mention in cast.mentions(text)}, 0
        tokens = list(_TOKEN.finditer(text))
        for token in _outside_brackets(tokens):
            word, start = token[0][:_LONGEST].lower().replace("’", "'"), token.start()
            if start < done or word in _IDLE:
                continue
            verb = _AFTER_NAME.get(word[-3:])
            if mention := mentions.get(start):
                owns = _POSSESSIVE.match(text, mention.end)
                self.mentions[len(self.words)], done = mention, owns.end() if owns else mention.end
                word = OWNER if owns else PARTY
            elif word.endswith(")"):
                if _NAMED_ITEM.search(f"{text[max(0, start - 20) : start]}{word[:2] * word[1].isdigit()}"):
                    continue
                word = ITEM
            elif token[0] == "May" and re.search(r"\d", text[max(0, start - 8) : start + 5]):
                word = "month"
            for part in _SPELT_OUT.get(word, (word,)):
                self.words.append(part)
                self.starts.append(start)
            if mention and verb:
                self.words.append(verb)
                self.starts.append(token.end() - 3)

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def join(self, start: int, end: int) -> str:
        return " ".join(self.words[max(0, start) : max(0, end)])

    def offset(self, position: int) -> int:
        return self.starts[position] if position < len(self.starts) else len(self.text)

    def quote(self, start: int, end: int) -> str:
        """The text between two positions, with any "the" before it, and without what only leads to the next word."""
        left = self.offset(start)
        words = self.text[left - 4 * self.text.endswith(("the ", "The ", "THE "), 0, left) : self.offset(end)].split()
        while words and _LINKS.fullmatch(words[-1]):
            words.pop()
        return " ".join(words).rstrip(",;:.")

    def position(self, offset: int) -> int:
        return bisect_left(self.starts, offset)

    def mentions_in(self, start: int, end: int) -> list[Mention]:
        return [self.mentions[at] for at in range(start, end) if at in self.mentions]

    def mention_at(self, start: int, found: re.Match[str]) -> int:
        """The position of the last party in a match on `join(start, ...)`."""
        return start + found.string.count(" ", 0, found.string.rindex(PARTY, 0, found.end()))


def _outside_brackets(tokens: list[re.Match[str]]) -> list[re.Match[str]]:
    """A bracket that is never closed hides nothing."""
    kept, opened = list[re.Match[str]](), list[int]()
    for token in tokens:
        if token[0] == "(":
            opened.append(len(kept))
        elif opened and token[0].endswith(")") and not token[0].startswith("("):
            del kept[opened.pop() :]
        elif token[0] != ")":
            kept.append(token)
    return kept
