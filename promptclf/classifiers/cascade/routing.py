"""Which rows are doubtful. Every bound is fitted on held-out rows, so no row's route depends on its batch."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betaincinv, logit

from promptclf.classifiers.supervised.data import Floats, Positions, Truth
from promptclf.errors import SettingError
from promptclf.prompting.thresholds import highest
from promptclf.task import Task

FLOOR = 1e-9
CAUTION = 1.28  # standard errors: a precision or recall is held with 90% confidence
CONFIDENCE = 0.99  # with which a budget is held. It takes rows to be independent, which one contract's are not


def log_odds(probabilities: Floats, multi_label: bool) -> Floats:
    clipped = np.clip(probabilities, FLOOR, 1 - FLOOR)
    return np.asarray(logit(clipped) if multi_label else np.log(clipped))


def leads_of(probabilities: Floats, thresholds: Floats, multi_label: bool) -> Floats:
    """How far each label's log-odds stand above its threshold or, where a row takes one label, its best rival."""
    odds = log_odds(probabilities, multi_label)
    if multi_label:
        return odds - log_odds(thresholds, multi_label)
    second, first = np.sort(odds, axis=1)[:, -2:].T[:, :, None]
    return np.asarray(odds - np.where(odds == first, second, first))


def margins_of(leads: Floats) -> Floats:
    """How far each row is from another answer."""
    return np.asarray(abs(leads).min(axis=1))


@dataclass(frozen=True)
class Band:
    """The leads at which a label is in doubt."""

    low: float
    high: float
    watched: Truth
    """Marks the labels that count."""

    @classmethod
    def for_budget(cls, leads: Floats, budget: float) -> Band:
        """It holds no more than that share of new rows that are like these, so the fewer these are, the narrower."""
        margins, ranks = np.sort(margins_of(leads)), np.arange(len(leads)) + 1
        below = betaincinv(ranks, ranks[::-1], CONFIDENCE)  # the share of new rows under each margin, at most
        reach = np.inf if budget == 1 else float(np.interp(budget, [0, *below], [0, *margins]))
        return cls(-reach, reach, np.ones(leads.shape[1], bool))

    @classmethod
    def for_targets(
        cls, leads: Floats, truth: Truth, task: Task, precision: float | None, recall: float | None
    ) -> Band:
        """The labels above it have the precision, and those below it are few enough for the recall."""
        watched = watched_labels(task)
        leads, truth = leads[:, watched].ravel(), truth[:, watched].ravel()
        order = np.argsort(-leads)
        leads, hits = leads[order], np.cumsum(truth[order])
        last = np.append(leads[1:] < leads[:-1], True)  # a bound cannot part equal leads
        low = high = 0.0
        if precision:
            shown = np.where(last & (leads > 0), _at_least(hits, np.arange(len(hits)) + 1), 0)
            high = leads[_holding(shown, precision, "precision")[-1]]
        if recall:
            shown = np.where(last, _at_least(hits, max(truth.sum(), 1)), 0)
            low = min(np.nextafter(leads[_holding(shown, recall, "recall")[0]], -np.inf), 0)
        return cls(float(low), float(high), watched)

    def holds(self, leads: Floats) -> Truth:
        return np.asarray((self.low < leads) & (leads < self.high) & self.watched)


@dataclass(frozen=True)
class Router:
    """Each method takes probabilities, with a row for a text and a column for each of the task's labels."""

    task: Task
    thresholds: Floats
    doubtful: Band
    affordable: Band
    edge: float
    """The lead from which a label is given. A lone precision or recall moves it to its side of the band."""

    @classmethod
    def fit(
        cls,
        task: Task,
        thresholds: Floats,
        held_out: Floats,
        truth: Truth,
        budget: float | None,
        precision: float | None,
        recall: float | None,
    ) -> Router:
        leads = leads_of(held_out, thresholds, task.multi_label)
        affordable = Band.for_budget(leads, 1 if budget is None else budget)
        if not (precision or recall):
            return cls(task, thresholds, affordable, affordable, 0.0)
        doubtful = Band.for_targets(leads, truth, task, precision, recall)
        return cls(task, thresholds, doubtful, affordable, doubtful.high or doubtful.low)

    def in_doubt(self, probabilities: Floats) -> Truth:
        return np.asarray(self.doubtful.holds(self._leads(probabilities)).any(axis=1))

    def sent(self, probabilities: Floats) -> Truth:
        """Marks the rows for the language model."""
        return self.in_doubt(probabilities) & self.affordable.holds(self._leads(probabilities)).any(axis=1)

    def most_doubtful(self, probabilities: Floats) -> Positions:
        return np.argsort(margins_of(self._leads(probabilities)), kind="stable")

    def shortlists(self, probabilities: Floats, size: int) -> Truth:
        """Marks the likeliest labels or, where a row takes any number, the most doubtful: always one at least."""
        leads = self._leads(probabilities)
        doubtful = self.doubtful.holds(leads)
        order = np.lexsort((abs(leads), ~doubtful)) if self.task.multi_label else np.argsort(-leads, kind="stable")
        ranks = order.argsort()
        return np.asarray((ranks < size) & (doubtful | (ranks == 0) | (not self.task.multi_label)))

    def chosen(self, probabilities: Floats) -> Truth:
        if not can_lean(self.task):
            return highest(probabilities)
        given = (self._leads(probabilities) >= self.edge) & watched_labels(self.task)
        return (
            given
            if self.task.multi_label
            else np.where(given.any(axis=1, keepdims=True), given, ~watched_labels(self.task))
        )

    def _leads(self, probabilities: Floats) -> Floats:
        return leads_of(probabilities, self.thresholds, self.task.multi_label)


def watched_labels(task: Task) -> Truth:
    """Marks the labels that a precision or recall counts: all but one such as "No" or "Other"."""
    return np.array([label != task.fallback for label in task.labels])


def can_lean(task: Task) -> bool:
    """Whether a label can be given more or less readily, with no other label in its place."""
    return task.multi_label or (task.fallback is not None and len(task.labels) == 2)


def _at_least(hits: Any, rows: Any) -> Floats:
    """The lower end of Wilson's interval for a share."""
    spread = CAUTION * np.sqrt(hits * (rows - hits) / rows + CAUTION**2 / 4)
    return np.asarray((hits + CAUTION**2 / 2 - spread) / (rows + CAUTION**2))


def _holding(shown: Floats, target: float, name: str) -> list[int]:
    if shown.max() < target:
        best = np.floor(max(shown.max(), 0) * 1000) / 1000
        raise SettingError(f"The labelled rows can show a {name} of {best:g} at most: ask for less, or label more.")
    return list(np.flatnonzero(shown >= target).tolist())
