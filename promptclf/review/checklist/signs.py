"""What the words of a passage and a statement show, beside the cross-encoder's view of them."""

import math
import re
from collections import Counter
from typing import NamedTuple

from promptclf.retrieval import stems
from promptclf.review.context import ReviewContext
from promptclf.review.passages import Passage

_ACTS = (
    r"(?i:(?:hereby |further |also )?(?:shall|will|may|must|can|cannot|agrees|undertakes|grants|warrants|represents"
    r"|covenants|indemnifies|reserves|has|is (?:not )?(?:entitled|free|responsible|liable)))\b"
)
_ACTOR = re.compile(rf"(?<![\w.])([\w.]+)(?:['’][sS](?: \w+){{1,3}}?)? {_ACTS}")
_AGREES = re.compile(r"\b([A-Z]\w+) (?:hereby|agrees|undertakes|grants|warrants|represents|acknowledges)\b")
_MUTUAL = re.compile(r"(?i)\b(?:each|either|neither|both|a|any|no|the) part(?:y|ies)\b")
_NO_NAME = {"party", "parties", "each", "the", "agreement", "it", "he", "she"}
_WORD = re.compile(r"\w+(?:\.\w+)?")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


class Sign(NamedTuple):
    covered: float
    """The share of the statement's words that the passage has. Rare words weigh more."""
    foreign: float
    """The share that is nowhere in the contract."""
    other_figure: bool
    other_name: bool
    """The statement has a capitalised word, such as a place, that the passage lacks."""
    other_party: bool


class Signs:
    def __init__(self, context: ReviewContext) -> None:
        texts = [passage.in_context for passage in context.passages if passage.document is None]
        self._size, self._counts = len(texts), Counter(term for terms in _terms(texts) for term in terms)
        names = [(party.alias or party.name).split()[0] for party in context.contract.parties]
        names += [name for text in texts for name in _AGREES.findall(text)]
        self._parties = {name.lower() for name in names} - _NO_NAME
        self._party_terms = set[str]().union(*_terms([" ".join(self._parties)]))

    def of(self, statement: str, passage: Passage) -> Sign:
        asked, said = _terms([statement, passage.in_context])
        weights = {term: math.log(1 + self._size / (1 + self._counts[term])) for term in asked - self._party_terms}
        total = sum(weights.values()) or 1
        names = " ".join(word for word in statement.split()[1:] if word.istitle())
        wanted, given = _figures(statement), _figures(passage.text)
        return Sign(
            covered=sum(weight for term, weight in weights.items() if term in said) / total,
            foreign=sum(weight for term, weight in weights.items() if not self._counts[term]) / total,
            other_figure=bool(wanted - given and given - wanted),
            other_name=bool(_terms([names])[0] - said - self._party_terms),
            other_party=self._swapped(statement, f"{passage.lead_in} {passage.text}"),
        )

    def _swapped(self, statement: str, text: str) -> bool:
        """The statement is about one party, and in the text only another acts."""
        subject = next((word for word in _WORD.findall(statement.lower())[:3] if word in self._parties), None)
        actors = {name.lower() for name in _ACTOR.findall(text)} & self._parties
        return bool(subject and actors) and subject not in actors and not _MUTUAL.search(text)


def _terms(texts: list[str]) -> list[set[str]]:
    """Stems cut short, so that "indemnity" meets "indemnify". No figures."""
    return [{word[:6] for word in words if word.isalpha()} for words in stems(texts)]


def _figures(text: str) -> set[str]:
    return {figure.replace(",", "").removesuffix(".00") for figure in _FIGURE.findall(text)}
