"""An answer that needs no search: the contract defines the vague phrase."""

import re
from collections.abc import Mapping

from promptclf.documents import Contract
from promptclf.review.ambiguity.cues import find_cues
from promptclf.review.results import Finding, Question, Span
from promptclf.review.spans import span_at

_POINTS_ON = re.compile(r"(?i)\b(?:has|have) the (?:\w+ )?meaning|\bas defined in\b")


def defining(documents: Mapping[str | None, Contract], question: Question, finding: Finding) -> Span | None:
    """Where another sentence says what "promptly" or "Reasonable Efforts" means, in any letter case."""
    if not (question.phrase and find_cues(phrase := _words(question.phrase.text))):
        return None
    for name, document in documents.items():
        for found in (found for found in document.definitions if _words(found.term) == phrase):
            span = span_at(document, found.start, found.end, name)
            own = name is None and span.start < (finding.end or 0) and (finding.start or 0) < span.end
            if not own and not _POINTS_ON.search(_words(span.text)):
                return span
    return None


def _words(text: str) -> str:
    return " ".join(text.lower().split())
