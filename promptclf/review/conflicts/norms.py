"""Reads a contract's sentences as norms."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from promptclf.documents import Clause, Contract, Section
from promptclf.review.conflicts.acts import Act, find_acts
from promptclf.review.conflicts.details import Detail, find_details
from promptclf.review.conflicts.words import capitalised, content
from promptclf.review.lead_ins import lead_ins, standalone

MAX_COMPARED = 10_000  # characters of a sentence or a definition

_CONDITION = re.compile(
    r"(?i)(?:\b(?:if|in the event|in case|when|whenever|where|so long as|as long as|to the extent|once(?! a| per))\b"
    r"|^(?:should|upon|after|during|following|prior to|before|until|for|with respect to|in the case)\b)[^,;]*"
)
_LABEL = re.compile(
    r"(?:#|\b(?!Section|Article|Clause|Paragraph)[A-Z][a-z]+ )(\d\d?(?!, \d{4})|[A-Z]|[IV]+)\b|\b((?:19|20)\d\d)\b"
)
_RANKS = re.compile(r"(?i)\b(?:notwithstanding|despite|subject to|except|other than|save|unless)\b[^;]{0,120}")
_ACTOR = re.compile(r"\b(?=\w*?[A-Z])(\w++) (?:shall|will|may|agrees) (?!(?:not )?(?:be|mean|include|have the m)\b)")
_VERB = re.compile(r"\b(?:shall|will|must|may|can|should|ought|agrees)\b")
_FIELD = re.compile(r"(?i)\b(?:by|name|title|its|date|attn) ?:|/s/|_{3}")
_TITLE = re.compile(r"(?:(?:[^\sa-z]\S*+|of|and|the|a) )++")
_OPENER = re.compile(
    r"\b(?:The|This|An?|Each|Every|Either|Neither|If|In|It|Any|All|No|Except|Upon|When|Unless) |(?<= \d )|(?<= \d\d )"
)
_TITLE_WORDS = 6
_PRIOR_SENTENCES = 50  # so that a word is not taken for common because a contract is short


@dataclass(frozen=True)
class Vocabulary:
    """A contract's stems."""

    rarity: dict[str, float]
    """Up to 1 for a stem that only one sentence has."""
    parties: frozenset[str]
    terms: frozenset[str]
    """Those of its parties and defined terms."""

    def weight(self, stems: Iterable[str]) -> float:
        return math.fsum(self.rarity.get(stem, 0.0) for stem in stems)


class Norm:
    """A sentence that has an act. All of its sets hold stems."""

    def __init__(self, contract: Contract, clause: Clause, text: str, acts: list[Act], vocabulary: Vocabulary) -> None:
        self._contract = contract
        self.clause, self.text, self.acts, self.vocabulary = clause, text, acts, vocabulary
        self.stems = content(text)
        self.words = frozenset(self.stems)
        self.weight = vocabulary.weight(self.words)
        self.parties = [stem for stem in self.stems if stem in vocabulary.parties]

    @cached_property
    def details(self) -> list[Detail]:
        return find_details(self.text, self.vocabulary.terms)

    @cached_property
    def phrases(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.stems))

    @cached_property
    def slots(self) -> dict[tuple[str, str], str]:
        """Each stem by its two neighbours."""
        stems = ["", *self.stems, ""]
        return dict(zip(zip(stems, stems[2:], strict=False), self.stems, strict=True))

    @cached_property
    def names(self) -> frozenset[str]:
        return capitalised(self.text)

    @cached_property
    def labels(self) -> frozenset[str]:
        """What marks it as one of a series: "Phase 2", "Exhibit B" or a year."""
        return frozenset(map("".join, _LABEL.findall(self.text)))

    @cached_property
    def condition(self) -> frozenset[str]:
        texts = [*lead_ins(self.clause), self.text]
        return frozenset(content(" ".join(found for text in texts for found in _CONDITION.findall(text))))

    @cached_property
    def completes_lead_in(self) -> bool:
        return bool(self.clause.lead_in) and self.text == standalone(self.clause)

    def defers_to(self, other: Norm) -> bool:
        """Whether it says how it ranks with the other's section, as in "subject to" or "notwithstanding" it."""
        return any(section.start <= other.clause.start < section.end for section in self._ranked)

    @cached_property
    def _ranked(self) -> list[Section]:
        cited = self._contract.cited_by(". ".join(_RANKS.findall(standalone(self.clause))))
        return [section for section in cited if not section.start <= self.clause.start < section.end]

    def has(self, stems: frozenset[str]) -> float:
        """The share of these stems that it uses."""
        return len(stems & self.words) / len(stems) if stems else 1.0


def read_norms(contract: Contract) -> list[Norm]:
    """A sentence that the contract repeats is read once."""
    sentences: dict[str, Clause] = {}
    for clause in contract.clauses:
        if clause.kind == "sentence" and len(clause.plain) <= MAX_COMPARED:
            sentences.setdefault(_prose(clause), clause)
    vocabulary = _vocabulary(contract, list(sentences))
    acts = {text: list(find_acts(text)) for text in sentences}
    return [Norm(contract, clause, text, acts[text], vocabulary) for text, clause in sentences.items() if acts[text]]


def _prose(clause: Clause) -> str:
    """With its lead-in if it needs one, and without a title or a signature block that has run into it."""
    text = clause.plain
    verb = _VERB.search(text)
    if not verb or text[0].islower():
        return standalone(clause)
    text = text[max((field.end() for field in _FIELD.finditer(text, 0, verb.start())), default=0) :].lstrip("_ ")
    title = _TITLE.match(text)
    if not title or (len(words := title[0].split()) < _TITLE_WORDS and text == clause.plain):
        return text
    tail = " ".join([*words[-_TITLE_WORDS:], ""])
    if openers := [opener.start() for opener in _OPENER.finditer(tail) if opener.start() < len(tail)]:
        return tail[openers[-1] :] + text[title.end() :]
    return text if text == clause.plain and len(words) <= 8 else " ".join([*words[-2:], text[title.end() :]])


def _vocabulary(contract: Contract, sentences: list[str]) -> Vocabulary:
    counts = Counter(stem for text in sentences for stem in set(content(text)))
    size = len(sentences) + _PRIOR_SENTENCES
    rarity = {stem: math.log(size / count) / math.log(size) for stem, count in counts.items()}
    # The opening does not always give the names that the parties go by, but they are the ones that often act.
    actors = Counter(stem for text in sentences for name in _ACTOR.findall(text) for stem in content(name))
    named = (stem for party in contract.parties for stem in content(party.alias or party.name)[:1])
    often = (stem for stem, count in actors.items() if count >= max(2, actors.total() / 12))
    parties = frozenset([*named, *often]).difference(content("party agreement"))
    return Vocabulary(rarity, parties, parties.union(*(content(found.term) for found in contract.definitions)))
