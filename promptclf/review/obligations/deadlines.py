"""Finds the words that set a time limit: a period to act in, a period of notice, or a last day."""

import re

_NUMBER = (
    r"(?:\d[\d,]*+|(?:a|an|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|"
    r"eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred)\b|\[[^\]]{0,30}\]|\*++|_++)"
)
_COUNT = rf"\(?{_NUMBER}\)?(?:(?:[ -]|- | and )?\(?{_NUMBER}\)?){{0,5}}"
_PERIOD = (
    rf"{_COUNT}[ -]?(?:(?:business|working|calendar|consecutive|full|clear|banking) ){{0,2}}"
    rf"(?:hour|day|week|month|year)s?\b"
)
_MONTH = r"(?-i:January|February|March|April|May|June|July|August|September|October|November|December)"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_DATE = (
    rf"(?:{_MONTH}(?: {_DAY})?(?:,? \d{{4}})?|(?:the )?{_DAY} (?:day )?(?:of )?{_MONTH}(?:,? \d{{4}})?"
    rf"|\d{{1,4}}[/-]\d\d?[/-]\d{{2,4}})"
)
_ORDINAL = r"(?:first|second|third|last|final|\w+(?:th)|\d+(?:st|nd|rd))(?: \(\w+ ?\w?\))?"
_NTH_DAY = rf"the (?:{_ORDINAL} (?:(?:business|working|calendar) )?day|\d+(?:st|nd|rd|th)|end)\b"
# What a period counts from. It ends at punctuation, or where the sentence goes on to something else.
_ENDS = (
    r"(?:and|or|but|shall|will|may|must|if|unless|which|that|provided|in|at|with|without|for|as|via|under|pursuant|"
    r"during|setting|specifying|subject|together|a|an|to(?! (?:the|such|\d)))\b"
)
_WORD = r"(?:[\w$%'’&/*\[\]-]++|\.(?=\d)|\(\w{1,4}\))++"
_EVENT = (
    rf"(?:{_DATE}(?: of each \w+(?: year)?)?|{_WORD}"
    rf"(?: (?:(?!{_ENDS}){_WORD}|(?:or|and) (?:termination|expir\w+)|(?<=of )an?|in which)){{0,11}})"
)
_FROM = (
    rf" (?:(?:immediately )?(?:of|after|from|following|upon|subsequent to|before|prior to|preceding|in advance of)"
    rf" {_EVENT}|thereafter|thereof|in advance(?: thereof)?)"
)
_LATEST = r"(?:not? later than|on or (?:before|prior to)|at the latest (?:by|on))"
_LEAST = r"(?:at least|not? (?:less|fewer|more) than|a minimum of)"
_DEADLINE = re.compile(
    rf"""\b(?:with ?in (?:a (?:period|maximum) of |the (?:first |next )?|{_LEAST} )?{_PERIOD}(?: period)?(?:{_FROM})?
|{_LATEST} (?:{_PERIOD}(?:{_FROM})?|{_EVENT})
|(?:{_LEAST} )?{_PERIOD}(?:['’]s?)? (?:of )?(?:(?:prior|advance|advanced|written|previous) ){{0,3}}notice
|notice (?:period )?of (?:{_LEAST} )?{_PERIOD}
|(?:{_LEAST} )?{_PERIOD}(?= (?:before|prior to|in advance))(?:{_FROM})
|(?:(?<=have )|(?<=has )|(?<=due )|(?<=payable )|(?<=paid ))(?:net |up to |a period of )?{_PERIOD}(?:{_FROM})?
|net {_COUNT}(?: days)?(?:{_FROM})?
|(?:by|before|prior to|on) (?:{_DATE}(?: of each \w+(?: year)?)?|{_NTH_DAY}(?:{_FROM})?)
|by the (?-i:(?:[A-Z]\w+ ){{1,3}}Date)|within the (?-i:(?:[A-Z]\w+ ){{1,3}}Period))""".replace("\n", ""),
    re.IGNORECASE,
)
_TIMELY = re.compile(rf"(?i)day|month|week|hour|year|later|before|prior|net |date|period|the end|\d|{_MONTH}")
_LOOSE_END = re.compile(r"(?i)(?: (?:the|of|by|to|on|from|its|such|any|each|in which|is|are))+$")


def find_deadlines(text: str) -> list[tuple[int, int]]:
    if not _TIMELY.search(text):
        return []
    return [(found.start(), found.start() + len(_LOOSE_END.sub("", found[0]))) for found in _DEADLINE.finditer(text)]
