"""Finds the few passages of a contract and its attachments that may answer a question."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from promptclf.documents import Contract, Definition, Section
from promptclf.documents.parts import overlapping
from promptclf.retrieval import embedder, fuse
from promptclf.review.ambiguity.sentences import Sentence
from promptclf.review.context import ReviewContext
from promptclf.review.passages import Passage

CANDIDATES = 4  # besides the sentence itself, and the best definition and cited passage of each document
_DEPTH = 20  # of each ranking that is fused


@dataclass(frozen=True)
class Candidate:
    question: str
    passage: Passage
    own: bool
    """The passage is the sentence that raised the question."""
    defines: bool
    """The passage defines a term that the question uses."""
    similarity: float
    lag: float
    """How far its similarity lies below that of the question's nearest passage, the sentence itself aside."""


@dataclass(frozen=True)
class _Document:
    contract: Contract
    passages: list[Passage]
    first: int  # the position of its first passage in the index

    def within(self, parts: Sequence[Definition | Section]) -> list[int]:
        """The positions of the passages that overlap any part."""
        return sorted({self.first + p for part in parts for p in overlapping(self.passages, part.start, part.end)})


class EvidenceFinder:
    def __init__(self, context: ReviewContext) -> None:
        self._passages, self._index = context.passages, context.index
        self._documents: list[_Document] = []
        for name, document in context.documents.items():
            first = sum(len(earlier.passages) for earlier in self._documents)
            self._documents.append(_Document(document, [p for p in self._passages if p.document == name], first))

    def candidates(self, question: str, sentence: Sentence | None) -> list[Candidate]:
        """The sentence itself; then the best by meaning, by BM25, and by what the question and sentence link to."""
        main, finding = self._documents[0], sentence.finding if sentence else None
        vectors = embedder().embed([question])
        similarity = self._index.vectors @ vectors[0]
        definitions = [document.within(document.contract.terms_in(question)) for document in self._documents]
        citing = f"{question} {sentence.plain if sentence else ''}"
        sections = main.contract.cited_by(citing)
        own, following = [], []
        if finding and finding.start is not None and finding.end is not None:
            own = list(overlapping(main.passages, finding.start, finding.end))
            references = main.contract.references_in(finding.start, finding.end)
            sections += [found.target for found in references if found.target]
            following = [position + 1 for position in own[-1:] if position + 1 < len(main.passages)]
        cited, numbers = [main.within(sections)], {section.number for section in sections}
        for other in self._documents[1:]:  # "Section 2" is the contract's own, if it has one
            cited.append(other.within([s for s in other.contract.cited_by(citing) if s.number not in numbers]))

        def best(groups: list[list[int]], count: int) -> list[int]:
            """The nearest few of each document."""
            return [p for group in groups for p in sorted(group, key=lambda position: -similarity[position])[:count]]

        rankings = [*self._index.nearest(vectors, _DEPTH), *self._index.lexical([question], _DEPTH)]
        rankings += [best(definitions, 2), best(cited, CANDIDATES), following]
        others = [position for position in fuse(rankings) if position not in own]
        linked = [position for position in best(definitions, 1) + best(cited, 1) if position not in own]
        lag = np.delete(similarity, own).max(initial=0) - similarity
        defining = {position for group in definitions for position in group}
        return [
            Candidate(question, self._passages[p], p in own, p in defining, float(similarity[p]), float(lag[p]))
            for p in dict.fromkeys([*best([own], 1), *others[:CANDIDATES], *linked])
        ]
