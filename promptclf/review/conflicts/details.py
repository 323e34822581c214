"""Finds the details on which two norms may differ: amounts, periods, dates, places, and words with an opposite."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from promptclf.review.conflicts.words import content, stem

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {w: 20 + 10 * n for n, w in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SPELLED = rf"(?:{'|'.join([*_VALUES, *_SCALES])})\b"
_FIGURE = r"\d[\d,]{0,18}(?:\.\d{1,6}|[ -]\d/[1-9])?(?<!,)(?:[ ](?:million|billion)\b)?"
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 360}
_AMOUNT = re.compile(
    rf"""(?<![\w.,/])(?:
      (?P<date>(?-i:{_MONTH})[ ]\d\d?(?!\d)(?:st|nd|rd|th)?(?:,?[ ]\d{{4}})?|\d\d?[ ](?-i:{_MONTH})(?:,?[ ]\d{{4}})?)
    | (?:US)?(?:[$£€]|USD|EUR|GBP)[ ]?(?P<money>{_FIGURE})
    | (?:(?P<spelled>{_SPELLED}(?:[ -]?(?:and[ ])?{_SPELLED}){{0,8}})
          (?:[ ]?\((?P<again>{_FIGURE})\))?(?![ ]percent[ ]\()
        | \(?(?P<figure>{_FIGURE})\)?)
      [ -]?(?:(?:business|working|calendar|consecutive|full|additional)[ ])?
      (?P<unit>%|per[ ]?cent\b|(?-i:[a-z]{{3,}}+)|(?:day|week|month|year)s?\b)
    | (?P<often>once|twice)\b
    | (?P<regular>daily|weekly|monthly|quarterly|annually)\b
      (?![ ](?!(?:in|on|to|by|and|basis|during)\b)[a-z]))""",
    re.I | re.X,
)
_CITED = re.compile(r"(?i)\b(?:section|article|clause|paragraph|exhibit|schedule|annex|appendix|no\.|and|or)s? $")
_NO_NAME = "the|this|such|any|all|applicable|governing|state|federal|section|exhibit|english language"
_NAME = rf"(?!(?i:{_NO_NAME})\b)[A-Z][\w.]++(?: [A-Z]\w++){{0,2}}"
_REGION = r"(?i:(?:the )?(?:(?:state|commonwealth|province|republic|county|city) of )?)"
_PLACES = [
    ("law", re.compile(rf"(?i:\blaws? of ){_REGION}({_NAME})|(?<![\w.])({_NAME}) law\b")),
    (
        "forum",
        re.compile(
            rf"(?i:\b(?:courts? (?:of|in)|(?:held|conducted|located|sitting|place|brought|arbitration|venue) in) )"
            rf"{_REGION}({_NAME}(?:, {_NAME})?)"
        ),
    ),
    ("delivery", re.compile(rf"\b(?:F\.?O\.?B\.?|(?:warehouse|facility|plant|premises|site) in) ({_NAME})")),
]
_CHOICE_OF_LAW = re.compile(
    r"(?i)\b(?:govern(?:s|ed)?|constru\w+|interpret\w*|(?:subject to|follow) the laws|law applies)\b"
)
_COUNTRIES = dict(
    pair.split(":")
    for pair in "English:England French:France Dutch:Netherlands Swiss:Switzerland Spanish:Spain German:Germany "  # noqa: SIM905
    "Chinese:China PRC:China People:China Irish:Ireland Scots:Scotland Swedish:Sweden Danish:Denmark Italian:Italy "
    "Japanese:Japan Israeli:Israel Canadian:Canada Korean:Korea Indian:India Belgian:Belgium".split()
)
# What a figure is for, by the words before it (up to the bar) and after it.
_ROLES = {
    "notice": re.compile(r"(?i)\|\W*(?:\w+ ){0,3}notice|notice (?:period )?of (?:\w+ ){0,3}\|"),
    "deadline": re.compile(r"(?i)(?:within|later than) \||\| (?:after|from|following|of)\b"),
    "least": re.compile(r"(?i)(?:at least|minimum(?: of)?|less than) \|"),
    "most": re.compile(r"(?i)(?:at most|maximum(?: of)?|more than|exceed(?:ing)?|up to) \|"),
}
_INCORPORATED = re.compile(r"(?i)\b(?:organi[sz]ed|incorporated|existing|formed|standing|established|registered)\b")
_NEGATED = re.compile(r"(?i)(?:non-? ?|un|ir(?=re))([a-z]{5,})")
_QUALITY = re.compile(r"(?i)\b(?:non-? ?)?(?:[a-z]{3,}(?:ive|able|ible)|binding)\b")
_NEAR = 60  # characters


@dataclass(frozen=True)
class Detail:
    unit: str
    """Only details with the same unit can differ."""
    value: float | str
    text: str
    near: frozenset[str]
    """The stems around it."""
    role: str | None

    def agrees(self, other: Detail) -> bool:
        """A place agrees with one that lies in it, as Texas does with Dallas, Texas."""
        if self.unit == other.unit and isinstance(self.value, str) and isinstance(other.value, str):
            ours, theirs = set(self.value.split()), set(other.value.split())
            return ours <= theirs or theirs <= ours
        return (self.unit, self.value) == (other.unit, other.value)


def find_details(text: str, terms: frozenset[str]) -> list[Detail]:
    """`terms` are the stems of the contract's defined terms and parties, which are not places."""
    return [
        Detail(unit, value, text[start:end].rstrip("."), _near(text, start, end), _role(text, start, end))
        for unit, value, start, end in (*_amounts(text), *_places(text, terms), *_qualities(text))
    ]


def _near(text: str, start: int, end: int) -> frozenset[str]:
    return frozenset(content(text[max(0, start - _NEAR) : start])[-4:] + content(text[end : end + _NEAR])[:3])


def _role(text: str, start: int, end: int) -> str | None:
    around = f"{text[max(0, start - _NEAR) : start]}|{text[end : end + _NEAR]}"
    return next((role for role, pattern in _ROLES.items() if pattern.search(around)), None)


def _amounts(text: str) -> Iterator[tuple[str, float | str, int, int]]:
    for match in _AMOUNT.finditer(text):
        if match["date"]:
            yield "date", " ".join(sorted(re.findall(r"\d+|[A-Z]\w+", match["date"]))), *match.span()
        elif match["money"]:
            yield "money", _number(match["money"]), *match.span()
        elif match["regular"]:
            yield "frequency", match["regular"].lower(), *match.span()
        elif match["often"]:
            yield "time", 1 + (match["often"].lower() == "twice"), *match.span()
        else:
            number = _number(match["again"] or match["spelled"] or match["figure"])
            unit = match["unit"].lower().removesuffix("s")
            if unit in _DAYS:
                yield "period", 360 if (days := number * _DAYS[unit]) == 365 else days, *match.span()
            elif unit in ("%", "percent", "per cent", "dollar"):
                yield "money" if unit == "dollar" else "share", number, *match.span()
            elif stem(unit) and _is_count(match, number):
                yield stem(unit), number, *match.span()


def _is_count(match: re.Match[str], number: float) -> bool:
    """Unlike a section's or an item's number, or a year."""
    before = match.string[max(0, match.start() - 12) : match.start()]
    if figure := match["figure"]:
        return not (_CITED.search(before) or "." in figure or ")" in match[0] or 1900 < number < 2100 or not before)
    return bool(match["again"]) or number > 1


def _number(text: str) -> float:
    total = part = 0.0
    for word in re.findall(
        rf"\d/\d|[\d.]+|{'|'.join(sorted([*_VALUES, *_SCALES], key=len)[::-1])}", text.lower().replace(",", "")
    ):
        if word == "hundred":
            part = (part or 1) * 100
        elif word in _SCALES:
            total, part = total + (part or 1) * _SCALES[word], 0
        else:
            part += _VALUES[word] if word in _VALUES else float(Fraction(word))
    return total + part


def _places(text: str, terms: frozenset[str]) -> Iterator[tuple[str, str, int, int]]:
    chosen, incorporated = _CHOICE_OF_LAW.search(text), _INCORPORATED.search(text)
    for unit, pattern in _PLACES:
        for match in pattern.finditer(text):
            if unit == "law" and (not chosen or (incorporated and incorporated.end() <= match.start())):
                continue
            group = match.lastindex or 0
            if not terms.issuperset(name := content(_COUNTRIES.get(match[group], match[group]))):
                yield unit, " ".join(name), *match.span(group)


def _qualities(text: str) -> Iterator[tuple[str, float, int, int]]:
    for match in _QUALITY.finditer(text):
        negated = _NEGATED.fullmatch(match[0])
        if root := stem(negated[1] if negated else match[0]):
            yield f"is {root}", not negated, *match.span()
