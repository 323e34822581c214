"""The heads know only NDAs. In any other contract they read just the parts that an NDA might have."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from promptclf.review.checklist.pieces import Piece

NDA_SHARE = 0.15  # of a contract's sentences that speak of secrecy

_SECRECY = re.compile(
    r"(?i)confiden|proprietary|disclos|secre(?:t(?!ar)|cy)|evaluation material|recipient|receiving party"
)
_OTHER_POINTS = re.compile(r"(?i)surviv|\bsolicit|reverse.engineer")
_ROLE_AS_PARTY = re.compile(r"\b(Employee|Consultant|Advis[eo]r|Contractor) (?:shall|will|agrees)\b")


def is_nda(pieces: Sequence[Piece]) -> bool:
    sentences = [piece.text for piece in pieces if piece.is_sentence and not piece.leads]
    return sum(bool(_SECRECY.search(text)) for text in sentences) >= NDA_SHARE * max(len(sentences), 1)


def in_scope(pieces: Sequence[Piece]) -> list[Piece]:
    pieces = _as_recipient(pieces)
    if is_nda(pieces):
        return pieces
    kept, bears = set[int](), cache(lambda text: bool(_SECRECY.search(text) or _OTHER_POINTS.search(text)))
    for position, piece in enumerate(pieces):
        if any(map(bears, [piece.heading, *(pieces[lead].text for lead in piece.leads), piece.text])):
            kept |= {position, *piece.leads}
    moved = {old: new for new, old in enumerate(sorted(kept))}
    return [replace(pieces[old], leads=tuple(moved[n] for n in pieces[old].leads if n in moved)) for old in moved]


def _as_recipient(pieces: Sequence[Piece]) -> list[Piece]:
    """In most NDAs these roles are people with whom the recipient may share, so a party named so is renamed."""
    if not (roles := {role for piece in pieces for role in _ROLE_AS_PARTY.findall(piece.text)}):
        return list(pieces)
    role = re.compile(rf"\b(?:{'|'.join(roles)})\b")
    return [replace(piece, text=role.sub("Recipient", piece.text)) for piece in pieces]
