"""Traces words back to the contract's text."""

import re

from promptclf.documents import Contract
from promptclf.review.results import Span


def span_at(contract: Contract, start: int, end: int, document: str | None = None) -> Span:
    section, page = next(((clause.section, clause.page) for clause in contract.clauses_in(start, end)), (None, None))
    return Span(start=start, end=end, text=contract.text[start:end], section=section, page=page, document=document)


def locate(contract: Contract, words: str, start: int = 0, end: int | None = None) -> Span | None:
    """The first place between the offsets that has these words, whatever their spacing, case or emphasis."""
    if not words.strip():
        return None
    pieces = re.findall(r"[^\W_]+|\S", words)
    pattern = r"(?<![^\W_])" * pieces[0].isalnum() + re.escape(pieces[0])
    for piece in pieces[1:]:
        markup = re.escape("*_\\".replace(piece, ""))
        pattern += rf"[\s{markup}]*+{re.escape(piece)}"
    pattern += r"(?![^\W_])" * pieces[-1].isalnum()
    match = re.compile(pattern, re.I).search(contract.text, start, len(contract.text) if end is None else end)
    return span_at(contract, *match.span()) if match else None
