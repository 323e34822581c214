"""Weights for several opinions, from what they said of held-out rows."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from promptclf.classifiers.supervised.calibration import Calibration, log_loss
from promptclf.classifiers.supervised.data import Floats, Truth

DOUBT = 0.5  # how far a few rows may move a pooled weight, as a share of it
RIVALS = 3
_ABSENT = -100.0  # the log-odds of a label that is left out


def fit_weights(
    opinions: Floats, base: Floats, truth: Truth, multi_label: bool, usual: Floats, doubt: Floats | float
) -> Floats:
    """A weight for each opinion, which is a score for each row and label. None is negative.

    `base` has the log-odds at the `usual` weights, and NaN for a label that is left out. The weights are taken to be
    within about `doubt` of those, so that a few rows move them little.
    """
    offered = ~np.isnan(base)
    telling = (truth & offered).any(axis=1) | multi_label  # no choice is right where the true label is left out
    opinions, base = np.where(offered, opinions, 0)[:, telling], np.where(offered, base, _ABSENT)[telling]
    truth = (truth & offered)[telling]

    def objective(steps: Floats) -> tuple[float, Floats]:
        odds = base + np.tensordot(doubt * steps, opinions, 1)
        errors = (expit(odds) if multi_label else softmax(odds, axis=1)) - truth
        gradient = doubt * np.tensordot(opinions, errors, 2) + steps
        return log_loss(odds, truth, multi_label) + float(steps @ steps) / 2, gradient

    steps = minimize(objective, np.zeros(len(usual)), jac=True, bounds=[(least, None) for least in -usual / doubt]).x
    return np.asarray((usual + doubt * steps).round(6))


def pool(opinions: Floats, truth: Truth, multi_label: bool, usual: Floats) -> Floats:
    """The weights with which to add up these opinions, for `Calibration` to scale."""
    if not len(truth):
        return usual
    scores = np.tensordot(usual, opinions, 1)
    start = Calibration.fit(scores, truth, np.ones(truth.shape[1], bool), multi_label)
    odds, probabilities = scores * start.slopes + start.offsets, start.probabilities(scores)
    # Each opinion counts from its level among the doubtful rows, so that its weight does not act as an offset.
    doubts = probabilities * (1 - probabilities) + 1e-12
    centred = opinions - (opinions * doubts).sum(axis=1, keepdims=True) / doubts.sum(axis=0)
    if not multi_label:  # what matters is the choice among the likeliest, not the order of the rest
        odds = np.where((-odds).argsort().argsort() < RIVALS, odds, np.nan)
    return fit_weights(centred * start.slopes, odds, truth, multi_label, usual, DOUBT * usual)
