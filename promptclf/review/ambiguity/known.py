"""Answers that need no search: the definition of a vague phrase, and the clause of a common type."""

import re
from functools import cache

from promptclf.review.ambiguity.cues import find_cues
from promptclf.review.ambiguity.probe import lacks_figure
from promptclf.review.context import ReviewContext
from promptclf.review.results import Finding, Question, Span
from promptclf.review.risks.scorer import shipped_scorer
from promptclf.review.spans import span_at

LEAST_CHANCE = 0.6  # by the risks check's scorer, that a clause is of the type

_POINTS_ON = re.compile(r"(?i)\b(?:has|have) the (?:\w+ )?meaning|\bas defined in\b")


class KnownAnswers:
    def __init__(self, context: ReviewContext) -> None:
        self._documents = context.documents
        self._typed = cache(lambda name: shipped_scorer().score(context.documents[name]))

    def definition(self, question: Question, finding: Finding) -> Span | None:
        """Where the contract says what "promptly" or "Reasonable Efforts" means, in any letter case."""
        phrase = _words(question.phrase.text) if question.phrase else ""
        for name, document in self._documents.items() if find_cues(phrase) else ():
            for found in document.definitions:
                span = span_at(document, found.start, found.end, name) if _words(found.term) == phrase else None
                if span and not _is_own(span, finding) and not _POINTS_ON.search(" ".join(span.text.split())):
                    return span
        return None

    def clause(self, subject: str, question: Question, finding: Finding) -> Span | None:
        """The likeliest clause of the type, unless it is as vague as the sentence that raised the question."""
        phrase = _words(question.phrase.text) if question.phrase else ""
        likely = [
            (chance, span_at(document, unit.clause.start, unit.clause.end, name))
            for name, document in self._documents.items()
            for unit, chance in self._typed(name)[subject]
            if chance >= LEAST_CHANCE
        ]
        for _, span in sorted(likely, key=lambda pair: -pair[0]):
            words = _words(span.text)
            vague = find_cues(words) and (lacks_figure(question.text, words) or (find_cues(phrase) and phrase in words))
            if not (vague or _is_own(span, finding)):
                return span
        return None


def _is_own(span: Span, finding: Finding) -> bool:
    return span.document is None and span.start < (finding.end or 0) and (finding.start or 0) < span.end


def _words(text: str) -> str:
    return " ".join(text.lower().split())
