"""Turns what a classifier says of a passage into findings."""

from collections.abc import Iterable, Mapping
from typing import Any

from promptclf.documents import Clause
from promptclf.prediction import Prediction
from promptclf.review.results import Finding, Span


def findings_at(
    place: Clause | Span, prediction: Prediction, reasons: Mapping[str, str | None], **fields: Any
) -> list[Finding]:
    """One for each of its labels that is a key of `reasons`, or a failed one if the prediction failed."""
    if prediction.status != "ok":
        failed = Finding.at(place, **fields)
        failed.fail(prediction.status, prediction.error)
        return [failed]
    scores = prediction.probabilities
    fields |= {"score_source": prediction.source if scores else "verdict", "reasoning": prediction.reasoning}
    return [
        Finding.at(place, label=label, reason=reasons[label], score=scores[label] if scores else 1.0, **fields)
        for label in prediction.labels or []
        if label in reasons
    ]


def likeliest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Those that failed come last."""
    return sorted(findings, key=lambda finding: (finding.status != "ok", -(finding.score or 0), finding.start or 0))
