"""Find the parties that a contract's opening names."""

import re
from collections.abc import Iterator, Sequence

from promptclf.documents.parts import Clause, Party

_OPENING = 6000  # characters, after any table of contents
_PREAMBLE = 1500
_FORMS = (
    r"(?i:inc|incorporated|corp|corporation|co|company|ltd|limited|l\.?l\.?c|l\.?l\.?p|l\.?p|plc|gmbh|n\.?a|s\.?a|"
    r"n\.?v|b\.?v|a\.?g|a/s|aps|ab|s\.?p\.?a|s\.?[aà]\.?r\.?l|s\.?a\.?s|pty|pte|k\.?k)\b\.?"
)
_WORD = r"(?!AND\b|AN?\s[A-Z]+\s(?:CORP|LIMITED|COMP))(?:[a-z]{0,2}[A-ZÀ-Þ]|\d++(?=[A-Z]|[ ][A-Z]))[\w'’&./!+-]*+"
_GAP = r"(?:[ ]{1,3}+\n?[ ]*+|\n[ ]*+)"
_JOINT = rf"(?:of|of[ ]the|for|de|[&/]|\([A-Z]\w++\)(?={_GAP}[A-Z])){_GAP}"
_FORM = rf"(?:[ ]\([A-Z]\w++\))?,?{_GAP}(?!company|corporation|limited|incorporated){_FORMS}(?![\w-])"
# A blank, a name that runs up to a company's legal form, or any other run of capitalised words.
_NAME = re.compile(
    rf"""\[[^\]\n]{{3,60}}\] | _{{3,}}+
    | {_WORD}(?:(?:,(?={_GAP}\w++{_GAP}&))?{_GAP}(?:{_JOINT})?{_WORD}){{0,8}}?(?:{_FORM})++(?![ ][A-Z][A-Za-z]{{3}})
    | {_WORD}(?:{_GAP}(?:{_JOINT})?{_WORD}(?![\d,]*+[ ]\d)){{0,8}}""",
    re.VERBOSE,
)
_COMPANY = re.compile(rf"[\s,]{_FORMS}$")
_BETWEEN = re.compile(
    r"(?i)\b(?:between|among(?:st)?|entered into by|parties(?::|(?=\s++\(1\))))(?:\s++the\s[\w\s]{0,30}:)?"
)
# A title page's list ends where the opening sentence's own list starts.
_END = re.compile(
    r"\b(?:WHEREAS|Whereas|RECITALS?|Recitals?|WITNESSETH|BACKGROUND|NOW,? THEREFORE|(?i:between))\b|W I T N E"
)
_LABELLED = re.compile(
    r"\b((?i:party[ ][a-d]|landlord|tenant|less(?:or|ee)|licens(?:or|ee)|"
    r"buyer|purchaser|seller|supplier|vendor|provider|"
    r"customer|client|contractor|consultant|distributor|lender|borrower))(?:[ ]\(\w++\))?\**:[\s*]++"
)
_LINK = r"[\s,;:.–—*_-]{0,40}?(?:(?i:and)\b[\s,:–—*-]*+)?(?:(?:\(?\w{1,3}\)|\d\.|[•●])\s*+)?(?:the\s)?\**(?=[\w\[])"
_NEXT = re.compile(rf"(?:(?<=[)\n;])|(?=\b(?i:and)\b)|\A){_LINK}")
_ASIDE = re.compile(
    r"\((?:[^()]|\([^()]*+\)){1,250}+\)|(?i:hereinafter|referred to as)[^\"“()]{0,40}[\"“][^\"”]{1,40}[\"”]"
)
_ALIAS = re.compile(
    r"""(?:["“]|(?<!\w)['‘])\**(?:the\s)?(\w[^"“”]{0,40}?)[,.*]*["”'’](?!\w)|^\((?:the\s|(?![A-Z]{2}))([A-Z]\w++(?:\s[A-Z]\w++)?)\)$"""
)
_SHARED = re.compile(r"(?i)\beach,? (?:an?|as|may)\b")  # what follows names both sides, as in: each a "Recipient"
_NO_ALIAS = re.compile(r"(?i)agreement|amendment|\bdate\b|^part(?:y|ies)$")
_DESCRIBED = re.compile(
    r"\**,?\s*+\(?(?i:an?|having|with|whose|located|of|registered|incorporated|hereinafter|on behalf)\s"
)
_NO_PARTY = re.compile(
    r"(?i)\b(?:agreements?|contract|amendment|date|part(?:y|ies)|exhibit|section|whereas|this|each|cover page|terms)\b"
    r"|^[A-Z]\. The "
)


def find_parties(text: str, clauses: Sequence[Clause]) -> tuple[Party, ...]:
    """Read the list after each "between" of the opening, and keep the one that says most."""
    body = max((clause.end for clause in clauses[:600] if clause.kind == "contents"), default=0)
    starts = [found.end() for found in _BETWEEN.finditer(text, 0, min(body, 3000))]
    starts += [found.end() for found in _BETWEEN.finditer(text, body, body + _OPENING)]
    lists = [tuple(_listed(text, start, clauses)) for start in starts[:6]]
    lists = [parties for parties in lists if len(parties) > 1 or (parties and parties[0].alias)]
    lists += [tuple(_companies(text, body)), tuple(_labelled(text, body))]
    return max(lists, key=lambda parties: (min(2, sum(bool(party.alias) for party in parties)), min(2, len(parties))))


def _listed(text: str, start: int, clauses: Sequence[Clause]) -> Iterator[Party]:
    """The parties in a list such as: Acme, Inc., an Ohio company ("Seller"), and Jo Bloggs ("Buyer")."""
    window = _END.split(text[start : start + _PREAMBLE])[0]
    ends = [clause.end - start for clause in clauses[:900] if clause.kind == "sentence" and clause.text.endswith(".")]
    asides = [aside.span() for aside in _ASIDE.finditer(window)]
    names: list[re.Match[str]] = []
    for link in _NEXT.finditer(window):
        if len(names) > 1 and (last := next((end for end in ends if end >= names[-1].end()), _PREAMBLE)) <= link.end():
            window = window[:last]
            break
        name = _NAME.match(window, link.end())
        if not name or _NO_PARTY.search(name[0]) or any(left < name.start() < right for left, right in asides):
            continue
        if not names and link.start():
            return
        if names and (name.start() < names[-1].end() or _only_wrapped(window, link)):
            continue
        if not names or _COMPANY.search(name[0]) or _is_next_party(window, names, link.start(), name.end()):
            names.append(name)
    for name, limit in zip(names, [*(name.start() for name in names[1:]), len(window)], strict=False):
        yield _party(name, window[name.end() : limit], start)


def _is_next_party(window: str, names: list[re.Match[str]], link: int, end: int) -> bool:
    """Whether a name with no legal form is a party, unlike the last word of "England and Wales"."""
    passed = window[names[-1].end() : link].strip()
    described = _DESCRIBED.match(window, end) or window[end:].lstrip("*, \n").startswith("(")
    if not passed:
        return bool(described) or len(names) == 1
    return bool(described) and not passed[-1].isalpha()


def _only_wrapped(window: str, link: re.Match[str]) -> bool:
    """Whether nothing but a line end in mid-description comes before a name."""
    before = window[: link.start()].rstrip()
    return (
        not link[0].strip(" \n,")
        and not before.endswith((")", ";", "."))
        and "\n\n" not in window[len(before) : link.end()]
    )


def _companies(text: str, start: int) -> Iterator[Party]:
    """The first two companies that are given a short name, for an opening such as a letter's."""
    window, count = text[start : start + _OPENING // 2], 0
    for name in _NAME.finditer(window):
        if count < 2 and _COMPANY.search(name[0]) and not _NO_PARTY.search(name[0]):
            rest = window[name.end() : name.end() + 200]
            if re.match(r"[,\s]*+(?:\(|an?\s)", rest) and (party := _party(name, rest, start)).alias:
                count += 1
                yield party


def _labelled(text: str, start: int) -> Iterator[Party]:
    """The companies on a cover sheet, such as "Tenant: Acme, Inc."."""
    seen = set()
    for label in _LABELLED.finditer(text, start, start + _OPENING):
        name = _NAME.match(text, label.end())
        if name and _COMPANY.search(name[0]) and label[1].lower() not in seen:
            seen.add(label[1].lower())
            yield Party(" ".join(name[0].split()), label[1].title(), *name.span())


def _party(name: re.Match[str], description: str, offset: int) -> Party:
    asides = (_SHARED.split(aside)[0] for aside in _ASIDE.findall(description))
    found = [found for aside in asides for found in _ALIAS.finditer(aside)]
    aliases = [*(quoted[1] for quoted in found if quoted[1]), *(bare[2] for bare in found if bare[2])]
    alias = next((" ".join(alias.split()) for alias in aliases if not _NO_ALIAS.search(alias)), None)
    words = name[0] if _COMPANY.search(name[0]) else name[0].rstrip(".")
    return Party(" ".join(words.split()), alias, offset + name.start(), offset + name.start() + len(words))
