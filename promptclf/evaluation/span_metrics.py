"""Metrics of the places that a system points at.

Each makes a vector of counts for a row once. A resample only adds those up, so a bootstrap is quick.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from promptclf.evaluation.marks import Marked, finds, meet

Array = NDArray[np.float64]

THRESHOLDS = np.append(np.arange(0.99, 0, -0.01), [0.001, 0])  # CUAD's. A span counts if its score is higher
_PUNCTUATION = str.maketrans("/", " ", ".,;:")


@dataclass(frozen=True)
class SpanMetric:
    count: Callable[[Marked], Array]
    value: Callable[[Array], Array]
    """Takes summed counts, a row for each resample."""


def matches(marked: str, given: str, label: str) -> bool:
    """CUAD's rule: half of their words are shared. A party's name may also stand inside a longer text."""
    one, other = _words(marked), _words(given)
    return 2 * len(one & other) >= max(len(one | other), 1) or (label == "Parties" and marked in given)


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(text.translate(_PUNCTUATION).lower().split())


def _cuad_counts(row: Marked) -> Array:
    """At each threshold the marks found, then the spans that match none, and last the number of marks."""
    if row.candidates:  # ContractNLI's marks are evidence, not clause types
        row = Marked("")
    given = {(s.label, row.text[s.start : s.end]): s.score for s in sorted(row.spans or (), key=lambda s: s.score)}
    marked = [(mark.label, row.text[mark.start : mark.end]) for mark in row.marks]
    best, wrong = np.zeros(len(marked)), []
    for (label, text), score in given.items():
        if found := [n for n, (kind, words) in enumerate(marked) if kind == label and matches(words, text, label)]:
            best[found] = np.maximum(best[found], score)
        elif text:
            wrong.append(score)
    above = [np.greater.outer(scores, THRESHOLDS).sum(axis=0) for scores in (best, np.array(wrong))]
    return np.concatenate([*above, [len(marked)]], dtype=float)


def _cuad_curve(counts: Array) -> tuple[Array, Array]:
    """Recall and precision, from recall 0 at precision 1. A precision is the best at that recall or any higher."""
    hits, wrong = np.split(counts[:, :-1], 2, axis=1)
    precision = np.nan_to_num(_share(hits, hits + wrong))
    precision = np.maximum.accumulate(precision[:, ::-1], axis=1)[:, ::-1]
    return np.insert(_share(hits, counts[:, -1:]), 0, 0, axis=1), np.insert(precision, 0, 1, axis=1)


def _span_aupr(counts: Array) -> Array:
    recall, precision = _cuad_curve(counts)
    return np.asarray((np.diff(recall) * (precision[:, 1:] + precision[:, :-1]) / 2).sum(axis=1))


def _span_precision_at_80(counts: Array) -> Array:
    """0 if that recall is reached only at the last threshold, or never."""
    recall, precision = _cuad_curve(counts)
    return np.where(counts[:, -1] > 0, (precision * (recall >= 0.8))[:, :-1].max(axis=1), np.nan)


def _evidence_counts(row: Marked) -> Array:
    """The average precision of its ranking of the candidates, and whether the row has evidence to rank."""
    marked = {mark[:2] for mark in row.marks}
    truth = np.array([place in marked for place in row.candidates], bool)
    if not truth.any() or row.spans is None:
        return np.array([0.0, truth.any()])
    scores = np.array(
        [max((s.score for s in row.spans if meet(s[:2], place)), default=-np.inf) for place in row.candidates]
    )
    ahead = scores >= scores[truth][:, None]
    return np.array([np.mean((ahead & truth).sum(axis=1) / ahead.sum(axis=1)), 1])


def _found_counts(row: Marked) -> Array:
    found = [any(span.flagged and finds(span, conflict) for span in row.spans or ()) for conflict in row.conflicts]
    return np.array([sum(found), len(found)], float)


def _other_counts(row: Marked) -> Array:
    """A contract that failed is left out, since it would lower the mean."""
    pairs = [span for span in row.spans or () if span.flagged and span.second]
    others = sum(not any(finds(span, conflict) for conflict in row.conflicts) for span in pairs)
    return np.array([others, row.spans is not None and bool(row.conflicts)], float)


def _mean(counts: Array) -> Array:
    return _share(counts[:, 0], counts[:, 1])


def _share(part: Array, whole: Array) -> Array:
    return np.asarray(np.divide(part, whole, out=np.full(part.shape, np.nan), where=whole > 0))


SPAN_METRICS = {
    "span_aupr": SpanMetric(_cuad_counts, _span_aupr),
    "span_precision_at_80": SpanMetric(_cuad_counts, _span_precision_at_80),
    "evidence_map": SpanMetric(_evidence_counts, _mean),
    "pairs_found": SpanMetric(_found_counts, _mean),
    "other_pairs": SpanMetric(_other_counts, _mean),
}
