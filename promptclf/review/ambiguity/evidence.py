"""Finds the few passages of a contract that may answer a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from promptclf.documents import Contract
from promptclf.documents.parts import overlapping
from promptclf.retrieval import PassageIndex, embedder, fuse
from promptclf.review.ambiguity.passages import Passage, short_passages
from promptclf.review.ambiguity.sentences import Sentence

CANDIDATES = 4  # besides the sentence itself, and the best definition and cited passage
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


class EvidenceFinder:
    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self._passages = short_passages(contract)
        self._index = PassageIndex([passage.in_context for passage in self._passages])

    def candidates(self, question: str, sentence: Sentence | None) -> list[Candidate]:
        """The sentence itself; then the best by meaning, by BM25, and by what the question and sentence link to."""
        contract, finding = self._contract, sentence.finding if sentence else None
        similarity = self._index.vectors @ embedder().embed([question])[0]
        definitions = self._within([(term.start, term.end) for term in contract.terms_in(question)])
        sections = contract.cited_by(f"{question} {sentence.plain if sentence else ''}")
        own, following = [], []
        if finding and finding.start is not None and finding.end is not None:
            own = self._within([(finding.start, finding.end)])
            sections += [found.target for found in contract.references_in(finding.start, finding.end) if found.target]
            following = [position + 1 for position in own[-1:] if position + 1 < len(self._passages)]
        cited = self._within([(section.start, section.end) for section in sections])

        def best(positions: list[int], count: int) -> list[int]:
            return sorted(positions, key=lambda position: -similarity[position])[:count]

        rankings = [*self._index.dense([question], _DEPTH), *self._index.lexical([question], _DEPTH)]
        rankings += [best(definitions, 2), best(cited, CANDIDATES), following]
        others = [position for position in fuse(rankings) if position not in own]
        linked = [position for position in best(definitions, 1) + best(cited, 1) if position not in own]
        return [
            Candidate(question, self._passages[p], p in own, p in definitions, float(similarity[p]))
            for p in dict.fromkeys([*best(own, 1), *others[:CANDIDATES], *linked])
        ]

    def _within(self, spans: Sequence[tuple[int, int]]) -> list[int]:
        """The positions of the passages that overlap any span."""
        return sorted({position for span in spans for position in overlapping(self._passages, *span)})
