"""The sentences under review."""

import re
from dataclasses import dataclass, field

from promptclf.documents import Clause, Contract
from promptclf.review.ambiguity.cues import find_cues
from promptclf.review.passages import last_words, lead_in_text
from promptclf.review.results import Finding, Span
from promptclf.review.spans import locate

LEAD_IN_WORDS = 60
MIN_WORDS = 5  # unless it is a list item or has a cue, anything shorter is a table cell, a label or a redaction
SCRAP_WORDS = 12
_TAIL_WORDS = 5
_OPERATIVE = re.compile(r"(?i)[.;:]\W*$|\b(?:shall|will|must|may|agrees?|is|are)\b")


@dataclass(frozen=True)
class Sentence:
    """A finding in the making, with the words that models read."""

    finding: Finding
    plain: str
    lead_in: str = ""
    by_rule: dict[str, str] = field(default_factory=dict)
    """The questions that rules wrote, each with the verb of the act that it asks about, or none."""

    @classmethod
    def of(cls, clause: Clause) -> Sentence:
        return cls(_finding(clause.text, clause), clause.plain, last_words(lead_in_text(clause), LEAD_IN_WORDS))

    @classmethod
    def given(cls, contract: Contract, text: str) -> Sentence:
        """A caller's string. If it joins a list item to its lead-in, it is placed at the item."""
        words = text.split()
        tails = (" ".join(words[first:]) for first in range(max(len(words) - _TAIL_WORDS, 0) + 1))
        span = None
        if locate(contract, " ".join(words[-_TAIL_WORDS:])):
            span = next((found for tail in tails if (found := locate(contract, tail))), None)
        clauses = contract.clauses_in(span.start, span.end) if span else []
        # A few last words in common with some other sentence are no match.
        if not span or 2 * len(span.text.split()) < min(len(words), len(clauses[0].text.split())):
            return cls(Finding(check="ambiguity", text=text, start=None, end=None, stage="scorer"), " ".join(words))
        for clause in clauses:
            if clause.text.split() == words:
                return cls.of(clause)
        return cls(_finding(text, span), " ".join(words))


def is_scrap(sentence: Sentence) -> bool:
    """A form's value or a table's cell: a few words with no lead-in, closing mark, verb of duty or cue."""
    words = sentence.plain
    return len(words.split()) <= SCRAP_WORDS and not (sentence.lead_in or _OPERATIVE.search(words) or find_cues(words))


def _finding(text: str, at: Clause | Span) -> Finding:
    return Finding.at(at, check="ambiguity", text=text, stage="scorer")


def reviewable(contract: Contract) -> list[Sentence]:
    """Not titles, contents, signature blocks or page furniture."""
    return [
        Sentence.of(clause)
        for clause in contract.clauses
        if clause.kind == "sentence"
        and (len(clause.plain.split()) >= (2 if clause.lead_in else MIN_WORDS) or find_cues(clause.plain))
    ]
