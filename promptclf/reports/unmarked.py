"""A review's words as a reader should see them: a Markdown contract's are shown without their markup."""

from promptclf.documents.markup import heading_marks, markup
from promptclf.documents.view import View
from promptclf.review import Finding, Review, Span
from promptclf.review.results import Attachment, Question


class Unmarked:
    """Each document goes by its name, and the contract by None. Offsets follow the text that is left."""

    def __init__(self, review: Review) -> None:
        documents: dict[str | None, Review | Attachment] = {None: review}
        documents |= {attachment.name: attachment for attachment in review.attachments}
        self.texts = {name: document.text for name, document in documents.items()}
        self.headings: dict[str | None, set[int]] = {name: set() for name in documents}
        self._views: dict[str | None, View] = {}
        for name, document in documents.items():
            if document.markdown:
                marks = heading_marks(document.text)
                self._views[name] = view = View(document.text, [*markup(document.text), *marks])
                self.texts[name], self.headings[name] = view.text, {view.position(start) for start, _, _ in marks}

    def span[Place: (Span, Finding)](self, place: Place) -> Place:
        view = self._views.get(getattr(place, "document", None))
        if view is None or place.start is None or place.end is None:
            return place
        start, end = view.position(place.start), view.position(place.end)
        return place.model_copy(update={"start": start, "end": end, "text": view.text[start:end]})

    def finding(self, finding: Finding) -> Finding:
        if not self._views:
            return finding
        view = self._views.get(None)
        parts = {
            "deadline": finding.deadline and self.span(finding.deadline),
            "related": self._spans(finding.related),
            "questions": [self._question(question) for question in finding.questions],
            "merged_into": [view.position(start) if view else start for start in finding.merged_into],
        }
        return self.span(finding).model_copy(update=parts)

    def _question(self, question: Question) -> Question:
        parts = {
            "phrase": question.phrase and self.span(question.phrase),
            "evidence": self._spans(question.evidence),
            "also_raised_by": self._spans(question.also_raised_by),
        }
        return question.model_copy(update=parts)

    def _spans(self, spans: list[Span]) -> list[Span]:
        return [self.span(span) for span in spans]
