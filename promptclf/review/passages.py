"""Cuts a contract into the passages that may answer a question."""

import re
from dataclasses import dataclass
from itertools import pairwise

from promptclf.classifiers.supervised.spans import word_spans
from promptclf.documents import Clause, Contract
from promptclf.review.lead_ins import abridged, lead_ins

PASSAGE_WORDS = 90  # a longer sentence is cut at its punctuation
CONTEXT_WORDS = 25
CHUNK_WORDS, CHUNK_OVERLAP = 300, 15  # published ConRAP's 400 and 20 tokens, at 0.75 words a token

_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    text: str
    heading: str = ""
    lead_in: str = ""
    document: str | None = None  # the attachment that it is in

    @property
    def context(self) -> str:
        return f"{self.heading} {self.lead_in}".strip()

    @property
    def in_context(self) -> str:
        return f"{self.context} {self.text}".strip()


def short_passages(contract: Contract, document: str | None = None) -> list[Passage]:
    """Each sentence with its heading and lead-in. Addresses and tables count too: they hold answers."""
    passages, heading = [], ""
    for clause in contract.clauses:
        if clause.kind == "heading":
            heading = last_words(abridged(clause.plain).rstrip(".:")) + ":" if clause.plain else ""
        elif clause.kind == "sentence" or (clause.kind == "other" and len(clause.plain.split()) > 5):
            lead_in = last_words(lead_in_text(clause))
            passages += [Passage(*piece, heading, lead_in, document) for piece in _pieces(clause)]
    return passages


def chunks(contract: Contract, document: str | None = None) -> list[Passage]:
    """Overlapping windows of the whole text."""
    return [
        Passage(start, end, " ".join(contract.text[start:end].split()), document=document)
        for start, end in word_spans(contract.text, CHUNK_WORDS, CHUNK_OVERLAP, even=False)
    ]


def lead_in_text(clause: Clause) -> str:
    return " ".join(lead_ins(clause))


def last_words(text: str, count: int = CONTEXT_WORDS) -> str:
    words = text.rsplit(maxsplit=count)
    return text if len(words) <= count else " ".join(["...", *words[-count:]])


def _pieces(clause: Clause) -> list[tuple[int, int, str]]:
    if len(clause.plain.split()) <= PASSAGE_WORDS:
        return [(clause.start, clause.end, clause.plain)]
    words = list(_WORD.finditer(clause.text))
    cuts = [0]
    while len(words) - cuts[-1] > PASSAGE_WORDS:
        last = min(cuts[-1] + PASSAGE_WORDS, len(words) - CONTEXT_WORDS)
        places = range(cuts[-1] + PASSAGE_WORDS // 3, last)
        cuts.append(1 + max(places, key=lambda i: (",:;".find(words[i][0][-1]), i)))
    runs = (words[start:end] for start, end in pairwise([*cuts, len(words)]))
    return [(clause.start + r[0].start(), clause.start + r[-1].end(), " ".join(word[0] for word in r)) for r in runs]
