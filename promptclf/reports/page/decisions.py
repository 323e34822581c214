"""Prepares the tables of decisions that the page exports: one for each check, in the form that `train` reads."""

from typing import Any

from promptclf.classifiers.labelled import INPUT_SUFFIX
from promptclf.documents.tables.delimited import guarded
from promptclf.reports.page.outline import Part
from promptclf.reports.places import further
from promptclf.review import Finding, Review, Span

NONE = "none"  # in lower case, since pandas reads "None" as a missing value
_SECOND_INPUTS = {"conflicts": "second", "checklist": "hypothesis"}  # as their tasks name them


def decision_tables(review: Review, parts: list[Part]) -> list[dict[str, Any]]:
    """A row has the cells before and after its label, and its findings: a number, and a label for each decision."""
    tables = []
    for part in parts:
        second = _SECOND_INPUTS.get(part.run.name, "party" if any(card.finding.party for card in part.cards) else None)
        rows: dict[tuple[object, ...], dict[str, Any]] = {}
        for card in part.cards:
            finding = card.finding
            inputs = _inputs(finding, second)
            if finding.label and all(text.strip() for text in inputs):
                details = (review.name, finding.section or "", finding.check)
                cells = {"inputs": list(map(guarded, inputs)), "details": list(map(guarded, details))}
                row = rows.setdefault((finding.start, *inputs), {**cells, "findings": []})
                row["findings"].append({"number": card.number} | _labels(finding))
        columns = ["text", *([second + INPUT_SUFFIX] if second else []), "label", "contract", "section", "check"]
        tables.append({"check": part.run.name, "columns": columns, "none": NONE, "rows": list(rows.values())})
    return tables


def _inputs(finding: Finding, second: str | None) -> list[str]:
    """Further evidence and a lead-in belong to the text, but a conflict's other side is a second input."""
    if finding.check == "conflicts":
        return [finding.text, "\n".join(span.text for span in finding.related)]
    places: list[Finding | Span] = [finding, *further(finding)]
    text = "\n".join(place.text for place in sorted(places, key=lambda place: place.start or 0))
    if finding.check == "checklist":
        return [text, finding.statement or ""]
    return [text, finding.party or ""] if second else [text]


def _labels(finding: Finding) -> dict[str, str | None]:
    if finding.check != "ambiguity":
        return {"accepted": finding.label, "dismissed": None}
    if finding.ambiguous:
        return {"accepted": "ambiguous", "dismissed": "not ambiguous"}
    return {"accepted": "not ambiguous", "dismissed": "ambiguous"}  # the finding is that its questions are answered
