"""Self-training: what each row's labels probably are, from the descriptions, the known rows and the other rows."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logit, logsumexp, softmax

from promptclf.classifiers.distillation.likeness import Likeness
from promptclf.classifiers.supervised.data import Floats, Positions
from promptclf.task import Task

# These were chosen on the tuning tasks of docs/distil.md.
ROUNDS = 3
MEMBERS_WEIGHT = 4.0  # of likeness to a label's rows, against likeness to its description
CHOICE_SLOPE = 10.0  # where one label must be chosen
SEARCH_SLOPE, SEARCH_CUT, SEARCH_TOP = 12.0, 0.5, 0.999  # where most rows have none: relative to a label's top rows
LEAST_TOP = 0.1
CHOICE_MEMBER, SEARCH_MEMBER = 0.3, 0.85  # the probability beyond which a row stands for a label
LEARNED_SLOPE = 3.0
SLOPE_DOUBT, OFFSET_DOUBT = 0.5, 1.0  # how far the known rows may move those
MOST_LEARNED = 3000  # known rows for the ridge regression, whose cost is cubic
_FLOOR = 1e-9


@dataclass(frozen=True)
class Beliefs:
    task: Task
    likeness: Likeness

    def given(self, known: Positions, said: Floats, trust: Floats) -> Floats:
        """Each row's probabilities. `said` holds the known rows' own, and `trust` how far each counts, from 0 to 1."""
        task, likeness, said = self.task, self.likeness, np.clip(said, _FLOOR, 1 - _FLOOR)
        evidence = np.zeros(likeness.described.shape)
        evidence[known] = trust[:, None] * (logit(said) if task.multi_label else np.log(said))
        some = slice(None, None, len(known) // MOST_LEARNED + 1)
        learned = LEARNED_SLOPE * likeness.learned(known[some], said[some], trust[some])
        scores = likeness.described
        for _ in range(ROUNDS + 1):
            signals = np.stack([self._odds(scores), learned])
            odds = self._fitted(signals, known, evidence[known]) + evidence
            members = np.maximum(self._probabilities(odds) - (SEARCH_MEMBER if task.fallback else CHOICE_MEMBER), 0)
            scores = likeness.described + MEMBERS_WEIGHT * likeness.to_members(members)
        return self._probabilities(odds)

    def _odds(self, scores: Floats) -> Floats:
        if not self.task.fallback:
            return CHOICE_SLOPE * scores
        scores = scores * self.likeness.substance
        top = np.maximum(np.quantile(scores, SEARCH_TOP, axis=0), LEAST_TOP)
        sought = np.array([label != self.task.fallback for label in self.task.labels])
        return np.asarray(SEARCH_SLOPE * (scores / top - SEARCH_CUT) * sought)

    def _probabilities(self, odds: Floats) -> Floats:
        return np.asarray(expit(odds) if self.task.multi_label else softmax(odds, axis=1))

    def _fitted(self, signals: Floats, known: Positions, evidence: Floats) -> Floats:
        """The log-odds whose slopes and offsets best explain the evidence, so a doubtful teacher moves them little."""
        terms, doubt = signals[:, known], np.array([SLOPE_DOUBT] * len(signals) + [OFFSET_DOUBT] * signals.shape[2])

        def odds_of(change: Floats, terms: Floats) -> Floats:
            return np.asarray(np.tensordot(1 + change[: len(terms)], terms, 1) + change[len(terms) :])

        def loss(change: Floats) -> tuple[float, Floats]:
            odds = odds_of(change, terms)
            if self.task.multi_label:
                misfit = np.logaddexp(0, odds) - np.logaddexp(0, odds + evidence)
            else:
                misfit = -logsumexp(log_softmax(odds, axis=1) + evidence, axis=1)
            error = self._probabilities(odds) - self._probabilities(odds + evidence)
            slope = np.concatenate([(terms * error).sum(axis=(1, 2)), error.sum(axis=0)])
            return misfit.sum() + np.square(change / doubt).sum() / 2, slope + change / doubt**2

        bounds = [(-1, None)] * len(signals) + [(None, None)] * signals.shape[2]  # no signal is turned upside down
        change = minimize(loss, 0 * doubt, jac=True, bounds=bounds, tol=1e-5).x if len(known) else 0 * doubt
        return odds_of(change, signals)
