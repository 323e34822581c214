"""The contract that a check reads for some rows, and the way from its offsets back to theirs."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from promptclf.evaluation.datasets import Row
from promptclf.evaluation.marks import Place, ScoredSpan, meet
from promptclf.review.context import ReviewContext
from promptclf.review.results import Finding
from promptclf.review.spans import locate


@dataclass(frozen=True)
class Reading:
    context: ReviewContext
    rows: Sequence[Row]
    """The contract's rows that need an answer."""
    text: str
    """What was parsed. The contract's own text lacks its byte order mark and carriage returns."""
    places: dict[str, Place]
    """Of the rows' texts in the contract, where the contract was made of them."""

    def place(self, row: Row) -> Place | None:
        """Where the row's first input stands in the contract, if it does."""
        if place := self.places.get(row.fields[0]):
            return place
        span = locate(self.context.contract, row.fields[0])
        return None if span is None else (span.start, span.end)

    def findings_on(self, row: Row, findings: Iterable[Finding]) -> list[Finding]:
        """Those that share at least half of their text, or of the row's, with the row."""
        place = self.place(row) or (0, 0)
        return [finding for finding in findings if meet(place, (finding.start or 0, finding.end or 0))]

    def in_row(self, span: ScoredSpan) -> ScoredSpan:
        """With offsets in `text`, where it had them in the contract."""
        second = span.second and (self._offset(span.second[0]), self._offset(span.second[1]))
        return span._replace(start=self._offset(span.start), end=self._offset(span.end), second=second)

    def _offset(self, offset: int) -> int:
        return offset + self.text.startswith("\ufeff") + bisect_left(self._line_ends, offset)

    @cached_property
    def _line_ends(self) -> list[int]:
        """In the contract, those that had two characters."""
        return [end.start() - n for n, end in enumerate(re.finditer("\r\n", self.text.removeprefix("\ufeff")))]
