"""Corrects a model's bias for some labels: from fixed reference rows, and then from labelled rows if there are any."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, logit, softmax

from promptclf.task import Task

Array = NDArray[np.float64]
Truth = NDArray[np.bool_]

# These were chosen on the tuning tasks of docs/results.md.
FALLBACK_SHARE = 2 / 3  # of rows, unless the task or the labelled rows say otherwise
NO_LABEL_SHARE = 0.8  # the same, for a multi-label task
SEPARATION = 2.0  # how far a label's rows are taken to stand above the references, in units of their spread
SIMILARITY_PER_SPREAD = 8.0  # the weight of similarity, for each unit of spread in the model's log-odds
SIMILARITY_WEIGHTS = (4.0, 10.0)  # its bounds
SHORTLIST_WEIGHTS = (0.4, 10.0)  # of the model and of similarity, where a shortlist leaves no references
LEAST_SPREAD = 0.4
RULED_OUT = 0.25  # of an even share: no threshold is lower
DECISIVE = 0.99  # no threshold is higher. A model that is typically as sure of the references is decisive
DECISIVE_SIMILARITY_WEIGHT = 0.5
WEIGHT_DOUBT, OFFSET_DOUBT = 0.5, 1.0  # how far a few labelled rows may move the estimate from the references
_FLOOR = 1e-6


class Signals(NamedTuple):
    """Each has a row for a text and a column for each of the task's labels."""

    scores: Array
    """The model's probabilities. NaN for a label that was not on offer."""
    similarity: Array

    def rows(self, positions: NDArray[np.intp] | Truth) -> Signals:
        return Signals(self.scores[positions], self.similarity[positions])


@dataclass(frozen=True)
class Calibration:
    """A label's log-odds are the weighted distances of its two signals from their levels, an offset, and its prior."""

    task: Task
    levels: Array
    weights: Array
    offsets: Array
    prior: Array

    @classmethod
    def from_references(cls, task: Task, references: Signals | None, topic_levels: Array | None = None) -> Calibration:
        """Most references lack any one label, so they show how the model scores a label that does not apply."""
        prior = _log_prior(task, expected_shares(task))
        size = len(task.labels)
        if references is None:
            weights = np.array((1.0, 0.0) if topic_levels is None else SHORTLIST_WEIGHTS)
            return cls(task, np.zeros((2, 1, size)), weights, np.zeros(size), prior)
        evidence = _evidence(task, references)
        levels = np.median(evidence, axis=1, keepdims=True)
        rivals = np.array([label != task.fallback for label in task.labels])
        best = np.maximum(references.scores.max(axis=1), 1 - references.scores.sum(axis=1))  # the latter is "None"
        if decisive := np.median(best) >= DECISIVE:  # such a model has little to correct, and is left its own scale
            weights, least = np.array([1.0, DECISIVE_SIMILARITY_WEIGHT]), RULED_OUT / 2
        else:
            distances = (evidence - levels)[:, :, rivals]
            own_spread = _spread(distances[0])
            mix = np.array([1.0, np.clip(SIMILARITY_PER_SPREAD * own_spread, *SIMILARITY_WEIGHTS)])
            weights, least = SEPARATION / _spread(np.tensordot(mix, distances, 1)) * mix, RULED_OUT / len(task.options)
            if task.multi_label:  # part of a label's level is just the references' subjects
                levels[0] += np.clip((levels[0].mean() - levels[0]) / 2, -own_spread, own_spread)
        if task.fallback is None:
            even = np.log(np.median(references.scores, axis=0) + least)
            levels[0] = even - even.mean()
            return cls(task, levels, weights, np.zeros(size), prior)

        if topic_levels is not None:
            levels[1] = topic_levels
        # The typical reference lacks a label, unless the task says that most rows have it.
        offsets = np.where(expected_shares(task) > 0.5, 1, -1) * SEPARATION**2 / 2 * rivals
        # How far above their level the model's own log-odds must stand for the label to be chosen.
        margin = -(offsets + prior) / weights[0]
        can_refuse = evidence[0].min(axis=0) < logit(least)
        highest = np.where(decisive | can_refuse, logit(1 - least), logit(DECISIVE))
        levels[0] = np.clip(levels[0] + margin, logit(least), highest) - margin
        return cls(task, levels * rivals, weights, offsets, prior)

    def refit(self, signals: Signals, truth: Truth, shares: Array) -> Calibration:
        """Logistic regression that starts from this estimate and is held near it.

        The rows may over-represent rare labels: `shares` says how common each really is.
        """
        evidence = _evidence(self.task, signals) - self.levels
        usable = ~np.isnan(signals.scores)
        if not self.task.multi_label:  # a row whose label missed the shortlist says nothing of the weights
            usable &= (usable & truth).any(axis=1, keepdims=True)
        kept = usable.any(axis=1)
        terms = self.weights[:, None, None] * np.nan_to_num(evidence[:, kept])
        truth, usable = truth[kept] & usable[kept], usable[kept]
        base = self.offsets + _log_prior(self.task, observed_shares(self.task, truth))
        doubt = np.array([WEIGHT_DOUBT] * 2 + [OFFSET_DOUBT] * len(self.offsets))

        def loss(change: Array) -> tuple[float, Array]:
            odds = np.where(usable, np.tensordot(1 + change[:2], terms, 1) + base + change[2:], -1e9)
            if self.task.multi_label:
                misfit, error = -log_expit(np.where(truth, odds, -odds)).sum(), expit(odds) - truth
            else:
                misfit, error = -log_softmax(odds, axis=1)[truth].sum(), softmax(odds, axis=1) - truth
            slope = np.concatenate([(terms * error).sum(axis=(1, 2)), error.sum(axis=0)])
            return misfit + ((change / doubt) ** 2).sum() / 2, slope + change / doubt**2

        bounds = [(-0.95, None)] * 2 + [(None, None)] * len(self.offsets)  # no signal is turned upside down
        change = minimize(loss, np.zeros(len(doubt)), jac=True, bounds=bounds).x if kept.any() else 0 * doubt
        weights, offsets = self.weights * (1 + change[:2]), self.offsets + change[2:]
        return replace(self, weights=weights, offsets=offsets, prior=_log_prior(self.task, shares))

    def probabilities(self, signals: Signals) -> Array:
        odds = np.tensordot(self.weights, _evidence(self.task, signals) - self.levels, 1) + self.offsets + self.prior
        odds = np.where(np.isnan(odds), -np.inf, odds)
        return np.asarray(expit(odds) if self.task.multi_label else softmax(odds, axis=1))


def expected_shares(task: Task) -> Array:
    """The task's own, with what is left divided among the other labels."""
    fallback = np.array([label == task.fallback for label in task.labels])
    rest = 1 - (NO_LABEL_SHARE if task.multi_label else FALLBACK_SHARE)
    shares = np.where(fallback, FALLBACK_SHARE, rest / (~fallback).sum())
    stated = np.array([label in task.shares for label in task.labels])
    if not (task.multi_label or stated.all()):
        shares *= max(1 - sum(task.shares.values()), _FLOOR) / shares[~stated].sum()
    return np.array([task.shares.get(label, share) for label, share in zip(task.labels, shares, strict=True)])


def observed_shares(task: Task, truth: Truth) -> Array:
    """Smoothed by one imagined row for each option, so that no label is impossible."""
    imagined = len(task.options)
    return np.asarray((truth.sum(axis=0) + imagined * expected_shares(task)) / (len(truth) + imagined))


def _spread(distances: Array) -> float:
    """A standard deviation that ignores the few references that do have a label."""
    return max(1.4826 * float(np.median(np.abs(distances))), LEAST_SPREAD)


def _log_prior(task: Task, shares: Array) -> Array:
    if task.multi_label:
        return np.asarray(logit(shares))
    return np.asarray(np.log(shares / shares[task.labels.index(task.fallback) if task.fallback else 0]))


def _evidence(task: Task, signals: Signals) -> Array:
    """Both signals, for each label against its absence: the fallback if there is one, or else the average label."""
    scores = np.clip(signals.scores, _FLOOR, 1 - _FLOOR)
    if task.multi_label:
        return np.stack([logit(scores), signals.similarity])
    both = np.stack([np.log(scores), signals.similarity])
    if task.fallback is None:
        return np.asarray(both - np.nanmean(both, axis=2, keepdims=True))
    fallback = task.labels.index(task.fallback)
    both[0] -= both[0][:, [fallback]]
    both[1][:, fallback] = 0
    return both
