"""Metrics by name, each for many resamples at once.

Those of counts are array arithmetic, since a bootstrap would call scikit-learn thousands of times; the tests hold
them equal to scikit-learn's. Those of probabilities are scikit-learn's own.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score

from promptclf.errors import SettingError
from promptclf.evaluation.outcomes import Array, Flags, Outcomes
from promptclf.evaluation.protocol import BY_CONTRACT, Protocol
from promptclf.evaluation.span_metrics import SPAN_METRICS
from promptclf.task import NONE, Task

BINS = 10  # of confidence


@dataclass(frozen=True)
class Counts:
    """Weighted. Each has a row for a resample, and the first three a column for a label."""

    hits: Array
    false_alarms: Array
    misses: Array
    right: Array
    unlabelled: Array
    """Rows that needed one label and got none."""
    rows: Array
    outcomes: Outcomes

    @classmethod
    def of(cls, tally: Array, outcomes: Outcomes) -> Counts:
        hits, false_alarms, misses = np.split(tally[:, :-3], 3, axis=1)
        return cls(hits, false_alarms, misses, tally[:, -3], tally[:, -2], tally[:, -1], outcomes)

    @property
    def support(self) -> Array:
        return self.hits + self.misses

    def f(self, beta: float) -> Array:
        """For each label; NaN for one that does not count. Beta 0 gives precision, and infinity recall."""
        lean = 1 / (1 + beta**2)
        counted = self.support + (0 if self.outcomes.protocol.gold_labels_only else self.false_alarms)
        scores = _ratio(self.hits, self.hits + lean * self.false_alarms + (1 - lean) * self.misses)
        return np.where(counted > 0, scores, np.nan)


def measure(name: str, outcomes: Outcomes, resamples: Array | None = None) -> Array:
    """A value for each resample, which says how often it holds each contract. By default, the one of all rows."""
    if name.startswith(BY_CONTRACT):
        return measure(name.removeprefix(BY_CONTRACT), outcomes.by_contract, resamples)
    resamples = np.ones((1, outcomes.contracts.max() + 1)) if resamples is None else resamples
    if of_spans := SPAN_METRICS.get(name):
        if outcomes.marked is None:
            return np.full(len(resamples), np.nan)
        return of_spans.value(resamples @ outcomes.span_tally(of_spans.count))
    if of_scores := _of_scores(name):
        if outcomes.scores is None:
            return np.full(len(resamples), np.nan)
        return np.array([of_scores(outcomes, outcomes.weights * drawn[outcomes.contracts]) for drawn in resamples])
    kind, _, label = name.partition(":")
    of_counts = partial(_f_score, _BETAS[kind], label) if kind in _BETAS else _OF_COUNTS[kind]
    parts = [Counts.of(resamples @ tally, outcomes) for tally in outcomes.tallies]
    return known_mean(np.column_stack([np.where(part.rows > 0, of_counts(part), np.nan) for part in parts]))


def score(name: str, outcomes: Outcomes) -> float:
    """NaN where the metric is not defined, as for ROC AUC without probabilities."""
    return float(measure(name, outcomes)[0])


def label_counts(outcomes: Outcomes) -> Counts:
    return Counts.of(np.sum(outcomes.tallies, axis=(0, 1))[None], outcomes)


def reliability(outcomes: Outcomes, weights: Array) -> Array:
    """For each bin of confidence that has rows: the mean confidence, the share that was right, and its weight.

    Of several labels that exclude each other, only the most probable is judged.
    """
    truth, scores, weights = _judged(outcomes, weights)
    if not outcomes.task.multi_label:
        best = scores.argmax(axis=1, keepdims=True)
        truth, scores = np.take_along_axis(truth, best, 1), np.take_along_axis(scores, best, 1)
    bins, weights = np.minimum(scores.ravel() * BINS, BINS - 1).astype(int), np.repeat(weights, truth.shape[1])
    sums = np.array([np.bincount(bins, weights * values) for values in (scores.ravel(), truth.ravel(), 1)])
    sums = sums[:, sums[2] > 0]
    return np.array([sums[0] / sums[2], sums[1] / sums[2], sums[2] / sums[2].sum()])


def with_metrics(protocol: Protocol, names: Sequence[str], task: Task) -> Protocol:
    for name in names:
        _check(name, task, protocol)
    return protocol.model_copy(update={"metrics": list(dict.fromkeys(names))})


def _check(name: str, task: Task, protocol: Protocol) -> None:
    kind, _, label = name.removeprefix(BY_CONTRACT).partition(":")
    if not (name in SPAN_METRICS or kind in _BETAS or (not label and (kind in _OF_COUNTS or _of_scores(kind)))):
        raise SettingError(f"There is no metric {name!r}. Choose from {', '.join(METRICS)}.")
    if label and label not in task.labels + [NONE] * protocol.none_column:
        raise SettingError(f"{name}: spell the label as {task.label(label)!r}.")
    if name.startswith(BY_CONTRACT) and not task.multi_label:
        raise SettingError(f"{name} needs a multi-label task.")


def known_mean(values: Array) -> Array:
    """Of each row, without its NaNs."""
    known = (~np.isnan(values)).sum(axis=1).astype(float)
    return np.where(known > 0, _ratio(np.nansum(values, axis=1), known), np.nan)


def _ratio(part: Array, whole: Array) -> Array:
    return np.asarray(np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole > 0))


def _f_score(beta: float, label: str, counts: Counts) -> Array:
    """Of the named label, or else the positive one, or else the mean of all."""
    chosen = label or counts.outcomes.protocol.positive
    return counts.f(beta)[:, counts.outcomes.labels.index(chosen)] if chosen else known_mean(counts.f(beta))


def _micro_f1(c: Counts) -> Array:
    return _ratio(2 * c.hits.sum(axis=1), (2 * c.hits + c.false_alarms + c.misses).sum(axis=1) + c.unlabelled)


def _balanced_accuracy(c: Counts) -> Array:
    recall = _ratio(c.hits, c.support)
    if c.outcomes.task.multi_label:
        recall = (recall + 1 - _ratio(c.false_alarms, c.rows[:, None] - c.support)) / 2
    return known_mean(np.where(c.support > 0, recall, np.nan))


def _mcc(c: Counts) -> Array:
    """For a multi-label task, the mean over the labels that the gold rows have."""
    gold, given, rows = c.support, c.hits + c.false_alarms, c.rows[:, None]
    if c.outcomes.task.multi_label:
        each = _correlation(c.hits * rows - gold * given, gold * (rows - gold) * given * (rows - given), rows)
        return known_mean(np.where(gold > 0, each, np.nan))
    spreads = (c.rows**2 - (given**2).sum(axis=1) - c.unlabelled**2) * (c.rows**2 - (gold**2).sum(axis=1))
    return _correlation(c.hits.sum(axis=1) * c.rows - (gold * given).sum(axis=1), spreads, c.rows)


def _correlation(covariance: Array, spreads: Array, rows: Array) -> Array:
    """0 for a constant answer, whose spread is 0 but for rounding."""
    return _ratio(covariance, np.sqrt(np.where(spreads > 1e-13 * rows**4, spreads, 0)))


_BETAS = {"precision": 0.0, "recall": np.inf, "f1": 1.0, "f2": 2.0}
_OF_COUNTS: dict[str, Callable[[Counts], Array]] = {
    "accuracy": lambda c: _ratio(c.right, c.rows),
    "balanced_accuracy": _balanced_accuracy,
    "micro_f1": _micro_f1,
    "macro_f1": lambda c: known_mean(c.f(1)),
    "weighted_f1": lambda c: _ratio(np.nansum(c.f(1) * c.support, axis=1), c.support.sum(axis=1)),
    "mcc": _mcc,
}


def _of_scores(name: str) -> Callable[[Outcomes, Array], float] | None:
    if match := re.fullmatch(r"precision_at_([1-9]\d?|100)", name):
        return partial(_pooled, partial(_precision_at, int(match[1]) / 100))
    return _OF_SCORES.get(name)


def _judged(outcomes: Outcomes, weights: Array) -> tuple[Flags, Array, Array]:
    """The truth, probabilities and weights of the rows that have weight, for the positive label or else for all."""
    assert outcomes.scores is not None
    positive, kept = outcomes.protocol.positive, weights > 0
    columns = [outcomes.task.labels.index(positive)] if positive else slice(None)
    return outcomes.gold[kept][:, columns], outcomes.scores[kept][:, columns], weights[kept]


def _pooled(metric: Callable[..., float], outcomes: Outcomes, weights: Array) -> float:
    """Over every pair of a row and a label."""
    truth, scores, weights = _judged(outcomes, weights)
    weights = np.repeat(weights, truth.shape[1])
    return float(metric(truth.ravel(), scores.ravel(), sample_weight=weights)) if truth.any() else np.nan


def _averaged(metric: Callable[..., float], outcomes: Outcomes, weights: Array) -> float:
    """Over the labels that some rows have and others lack."""
    truth, scores, weights = _judged(outcomes, weights)
    mixed = np.flatnonzero(truth.any(axis=0) & ~truth.all(axis=0))
    values = [metric(truth[:, label], scores[:, label], sample_weight=weights) for label in mixed]
    return float(np.mean(values)) if values else np.nan


def _precision_at(recall: float, truth: Flags, scores: Array, sample_weight: Array) -> float:
    precisions, recalls, _ = precision_recall_curve(truth, scores, sample_weight=sample_weight)
    return float(precisions[recalls >= recall - 1e-12].max())


def _calibration_error(outcomes: Outcomes, weights: Array) -> float:
    confidence, right, share = reliability(outcomes, weights)
    return float(np.abs(confidence - right) @ share)


_OF_SCORES: dict[str, Callable[[Outcomes, Array], float]] = {
    "auc_pr": partial(_pooled, average_precision_score),
    "map": partial(_averaged, average_precision_score),
    "roc_auc": partial(_averaged, roc_auc_score),
    "calibration_error": _calibration_error,
}
METRICS = [*_OF_COUNTS, *_BETAS, *_OF_SCORES, "precision_at_80", *SPAN_METRICS]
LOWER_IS_BETTER = ("calibration_error", "other_pairs")
