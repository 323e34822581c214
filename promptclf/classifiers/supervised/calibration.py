"""Turns a model's scores into probabilities and labels, by what its scores were on held-out rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, softmax

from promptclf.classifiers.supervised.data import Floats, Truth
from promptclf.prompting.thresholds import ENOUGH, best_thresholds, highest

# The priors' precisions, for what all labels share and for each label's own part.
SHARED, OWN_SLOPE, OWN_OFFSET = 0.5, 25.0, 1.0


@dataclass(frozen=True)
class Calibration:
    """Platt scaling. A label with few held-out rows stays near the scale that all labels share."""

    multi_label: bool
    slopes: Floats
    offsets: Floats
    """Minus infinity for a label that no training row had."""
    thresholds: Floats

    @classmethod
    def fit(cls, scores: Floats, truth: Truth, taught: Truth, multi_label: bool) -> Self:
        """`taught` marks the labels that some training row had."""
        if not multi_label:
            usable = truth[:, taught].any(axis=1)
            scores, truth = scores[usable], truth[usable]
        slopes, offsets = np.ones(len(taught)), np.full(len(taught), -np.inf)
        slopes[taught], offsets[taught] = _scale(scores[:, taught], truth[:, taught], multi_label)
        scaled = cls(multi_label, slopes, offsets, np.full(len(taught), 0.5))
        if not (multi_label and len(scores)):
            return scaled
        return replace(scaled, thresholds=_thresholds(scaled.probabilities(scores), truth))

    def probabilities(self, scores: Floats) -> Floats:
        scaled = scores * self.slopes + self.offsets
        return np.asarray(expit(scaled) if self.multi_label else softmax(scaled, axis=1))

    def chosen(self, probabilities: Floats) -> Truth:
        return probabilities >= self.thresholds if self.multi_label else highest(probabilities)


def f1_scores(truth: Truth, chosen: Truth) -> Floats:
    """For each label."""
    return np.asarray(2 * (truth & chosen).sum(axis=0) / np.maximum(truth.sum(axis=0) + chosen.sum(axis=0), 1))


def macro_f1(truth: Truth, chosen: Truth) -> float:
    """Over the labels that occur in either."""
    occurs = (truth | chosen).any(axis=0)
    return float(f1_scores(truth, chosen)[occurs].mean()) if occurs.any() else 0.0


def log_loss(logits: Floats, truth: Truth, multi_label: bool) -> float:
    """Summed over rows and labels."""
    losses = np.logaddexp(0, logits) - truth * logits if multi_label else -log_softmax(logits, axis=1)[truth]
    return float(losses.sum())


def _scale(scores: Floats, truth: Truth, multi_label: bool) -> tuple[Floats, Floats]:
    """The parameters are log slopes, which keep the ranking, and offsets. Column 0 holds the shared ones."""
    precisions = np.c_[[SHARED, SHARED], np.tile([[OWN_SLOPE], [OWN_OFFSET]], scores.shape[1])]

    def objective(flat: Floats) -> tuple[float, Floats]:
        parameters = flat.reshape(2, -1)
        log_slopes, offsets = parameters[:, :1] + parameters[:, 1:]
        stretched = scores * np.exp(log_slopes)
        logits = stretched + offsets
        errors = (expit(logits) if multi_label else softmax(logits, axis=1)) - truth
        own = np.array([(errors * stretched).sum(axis=0), errors.sum(axis=0)])
        gradient = np.c_[own.sum(axis=1), own] + precisions * parameters
        return log_loss(logits, truth, multi_label) + (precisions * parameters**2).sum() / 2, gradient.ravel()

    found = np.zeros(precisions.size)
    if (truth != truth[:1]).any():  # rows that are all alike would teach it never to give another label
        found = minimize(objective, found, jac=True, method="L-BFGS-B", bounds=[(-10, 10)] * len(found)).x
    parameters = found.reshape(2, -1)
    log_slopes, offsets = parameters[:, :1] + parameters[:, 1:]
    return np.exp(log_slopes), offsets


def _thresholds(probabilities: Floats, truth: Truth) -> Floats:
    """With calibrated probabilities, F1 peaks at a cut of half its peak, which is steadier than the observed cut."""
    observed = best_thresholds(probabilities, truth)
    enough = np.minimum(truth.sum(axis=0), (~truth).sum(axis=0)) >= ENOUGH
    peaks = f1_scores(truth, probabilities >= observed)
    return np.where(enough & (peaks > 0), peaks / 2, observed)  # a cut of 0 would give every row an untaught label
