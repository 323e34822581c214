"""Cut blocks into run-in headings and sentences, and say what kind each piece is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from promptclf.documents.blocks import Block
from promptclf.documents.markers import ATTACHMENTS, DIVISIONS, Marker
from promptclf.documents.parts import Kind
from promptclf.documents.wording import (
    OPENER,
    abbreviated,
    dangles,
    has_verb,
    in_citation,
    is_prose,
    is_title,
    lower_words,
    squeeze,
    stops,
)

_AFTER_LETTERED = "|".join(rf"(?<=\b(?i:{word})[ ][A-Z]\.)" for word in f"{ATTACHMENTS}|{DIVISIONS}|party".split("|"))
# Sentence ends that the tokenizer takes for an initial or an abbreviation. A fixed first character makes search fast.
_MISSED_END = re.compile(
    rf"""\.(?: (?=\s++[A-Z])(?:{_AFTER_LETTERED}|(?<=\set\sseq\.)) | ["”)]?(?=\s++{OPENER}\s++[a-zA-Z]) )
    | [ ](?=[a-z]{{4,}}+\.)(?!approx|incl\.|excl\.|dept|corp\.|paras?\.|sect\.|resp\.)[a-z]++\.
        (?=\s++(?:[A-Z\d]|[a-z][\w.]*+\s++(?:shall|will|may)\s))""",
    re.VERBOSE,
)
_INNER_STOP = re.compile(r"[.!?…][^\s.!?…]*+\s")
_LONG_WORD = re.compile(r"(?<![^ ])[^ ]{200,}+")
_CAN_OPEN = re.compile(r" ++(?![a-z,;)])")
_NEXT_WORD = re.compile(r" ++(?!Sec)\S{1,10}")
_SHORT_NAME = re.compile(r"\b[A-Z][a-z]{1,3}\.$")
_HEADING_END = re.compile(rf"[.:]++(?=\s|\Z)|\s[-–—](?=\s++[A-Z])|(?<=\w)(?=\s++(?:{OPENER}|THIS)\s)")
_SIGNATURE = re.compile(
    r"/[sS]/|\b(?=[A-Z])(?i:by|name|title|its|signature|signed) ?[:_…]"
    r"|^(?i:signatures?$|(?:signed )?for and on behalf)"
)
_LEADER = re.compile(r"(?:\. ?\. ?\. ?\.\s*+|[A-Za-z]{4}\.\s++)\d{1,3}$")
_PAGED = re.compile(r"[A-Za-z.)] ?\d{1,3}$|\. ?\. ?\. ?\.")
_CONTENTS = re.compile(r"(?i)\btable of contents\b|^(?:contents|index)$")


@dataclass
class Piece:
    start: int
    end: int
    plain: str
    kind: Kind
    block: Block

    @property
    def marker(self) -> Marker | None:
        return self.block.marker if self.start == self.block.start else None


def split_pieces(text: str, blocks: list[Block]) -> list[Piece]:
    pieces = [piece for block in blocks for piece in _split(text, block)]
    for is_break, mark in (_is_statement, _mark_contents), (lambda piece: piece.kind == "sentence", _mark_signatures):
        for broken, run in groupby(pieces, is_break):
            if not broken:
                mark(list(run))
    _mark_exhibit_lists(pieces)
    return pieces


def _split(text: str, block: Block) -> Iterator[Piece]:
    body = text[block.body : block.end]
    marked = block.marker and block.marker.rank and not (has_verb(body) and stops(body))
    entry = (
        len(body) < 200
        and _LEADER.search(body)
        and (not has_verb(body) if ".." in body.replace(" ", "") else is_title(body))
    )
    if marked or entry or not body.strip():
        yield Piece(block.start, block.end, squeeze(body), "heading", block)
        return
    heading = _heading_length(body, numbered=bool(block.marker and block.marker.label))
    ends = [heading + end for end in _sentence_ends(body[heading:])]
    start = block.start
    for left, right in pairwise(sorted({0, heading, *ends, len(body)})):
        words = body[left:right]
        if plain := squeeze(words):
            if start != block.start or left:
                start = block.body + right - len(words.lstrip())
            kind = "heading" if right == heading else _kind(plain, numbered=bool(block.marker and not left))
            yield Piece(start, block.body + left + len(words.rstrip()), plain, kind, block)


def _heading_length(body: str, numbered: bool) -> int:
    """Return the length of the heading that runs into the block's first sentence, or 0."""
    match = _HEADING_END.search(body, 0, 200)
    if not match:
        return 0
    title, rest = body[: match.start()].strip(), body[match.end() : match.end() + 300].lstrip()
    if not title[:1].isupper() or not rest or rest[0].islower() or dangles(title):
        return 0
    if (
        abbreviated(title)
        or _cites_statute(body, match.end())
        or (_SIGNATURE.search(title + ":") and not is_prose(rest))
    ):
        return 0
    if not match[0] and (not (numbered or title.isupper()) or (title.isupper() and rest[:40].isupper())):
        return 0
    if is_title(title) and (numbered or is_prose(rest)):
        return match.end()
    return match.end() if numbered and match[0] == "." and _is_short_phrase(title) else 0


def _is_short_phrase(text: str) -> bool:
    """Whether the text could be a heading in sentence case, such as "Limitation of liability"."""
    states = re.search(r"(?i)^(?:no|all|each)\b|\d|\b(?:due|payable|not|only)\b", text)
    return text[:1].isupper() and len(text.split()) <= 5 and lower_words(text) <= 2 and not (states or has_verb(text))


def _sentence_ends(text: str) -> list[int]:
    from nupunkt import sent_spans

    if not _INNER_STOP.search(text):
        return []
    # The tokenizer reads a word again for each stop inside it.
    flat = _LONG_WORD.sub(lambda word: word[0][-10:].rjust(len(word[0]), "X"), re.sub(r"[^\S ]", " ", text))
    ends = {start + len(flat[start:end].rstrip()) for start, end in sent_spans(flat)}
    ends = {end for end in ends if _CAN_OPEN.match(flat, end) and not _cites_statute(flat, end)}
    return [*ends, *(match.end() for match in _MISSED_END.finditer(flat))]


def _cites_statute(text: str, end: int) -> bool:
    """Whether a full stop is inside the name of a statute: either one in "Minn. Stat. 80C"."""
    following = _NEXT_WORD.match(text, end)
    short = _SHORT_NAME.search(text[max(0, end - 7) : end])
    return in_citation(text[max(0, end - 10) : end]) or bool(short and following and in_citation(following[0]))


def _kind(plain: str, numbered: bool) -> Kind:
    if re.match(r"(?i)in witness ", plain) and len(plain) < 400 and not re.search(r"(?i)\b(?:shall|must)\b", plain):
        return "signature"
    if re.fullmatch(r"(?i)[\[(].{0,80}(?:blank|signature).{0,80}[\])]\.?", plain):
        return "other"
    if has_verb(plain):
        return "sentence"
    if _SIGNATURE.search(plain) and lower_words(plain) < (2 if stops(plain) else 6):
        return "signature"
    if is_prose(plain):
        return "sentence"
    closed = stops(plain) and not (numbered or abbreviated(plain) or _PAGED.search(plain))
    if closed and (len(plain.split()) >= 4 or re.match(r"(?i)(?:no|all|net) \w", plain)):
        return "sentence"  # in capitals or title case, with a verb that is not in the list
    titled = is_title(plain) or _is_short_phrase(plain)
    return "heading" if titled and (numbered or not re.search(r"\d{3}|[@|]", plain)) else "other"


def _is_statement(piece: Piece) -> bool:
    """Whether a piece is too plainly a sentence to be an entry in a table of contents."""
    if piece.kind != "sentence" or "...." in piece.plain.replace(" ", ""):
        return False
    return not _PAGED.search(piece.plain[-6:]) or has_verb(piece.plain)


def _mark_contents(run: list[Piece]) -> None:
    """Mark the table of contents, if there is one, in a run of pieces that holds no sentence."""
    paged = [index for index, piece in enumerate(run) if _PAGED.search(piece.plain)]
    titles = [index for index, piece in enumerate(run) if _CONTENTS.search(piece.plain)]
    if not titles and sum(bool(run[index].block.marker) for index in paged) < 3:
        return
    first = min(titles + paged)
    numbered = [(index, piece.marker.name) for index, piece in enumerate(run) if piece.marker and index >= first]
    # The body starts where the numbering starts again.
    again = [index for index, name in numbered[1:] if name == numbered[0][1] and index >= len(run) - 4]
    last = again[0] - 1 if again else max(titles + paged + [index for index, _ in numbered])
    for piece in run[first : last + 1]:
        piece.kind = "contents"


def _mark_exhibit_lists(pieces: list[Piece]) -> None:
    """Names of exhibits, one under another, are only a list if the body goes on after them or they come again."""
    labels = [piece.marker.label if piece.marker and piece.marker.style == "attachment" else "" for piece in pieces]
    last = {label: index for index, label in enumerate(labels)}
    for named, group in groupby(range(len(pieces)), lambda i: bool(labels[i]) and pieces[i].kind != "sentence"):
        run = list(group)
        if named and len({labels[index] for index in run}) > 1:
            after = pieces[run[-1] + 1] if run[-1] + 1 < len(pieces) else None
            resumes = after and after.marker and after.marker.readings and not after.marker.is_first
            for index in run:
                if resumes or last[labels[index]] > run[-1]:
                    pieces[index].kind = "contents"


def _mark_signatures(run: list[Piece]) -> None:
    """Names and titles next to a signature line belong to its block, which a numbered heading ends."""
    stretches: list[list[Piece]] = [[]]
    for piece in run:
        if piece.kind == "contents" or (piece.block.marker and piece.kind != "signature"):
            stretches.append([])
        else:
            stretches[-1].append(piece)
    for stretch in stretches:
        if any(piece.kind == "signature" for piece in stretch):
            for piece in stretch:
                piece.kind = "signature"
