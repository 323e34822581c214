"""Fits the fast scorer: from nothing, or by adapting one to further labels."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GroupKFold

from promptclf.errors import SettingError
from promptclf.review.ambiguity.cues import KINDS
from promptclf.review.ambiguity.scorer import (
    BASE,
    CUE_FEATURES,
    GRAMS,
    Scorer,
    Scores,
    Vectorisers,
    checksums,
    features,
    shipped_scorer,
)

FOLDS = 5
LEAST_SENTENCES = 10
# How far each parameter may move, as the standard deviation of its prior. A team differs most in the kinds of cue that
# it minds. What every sentence has moves least, since decisions on flagged sentences would drag the others with it.
_GRAM_SPREAD, _KIND_SPREAD, _SIGN_SPREAD, _SCALE_SPREAD, _BIAS_SPREAD = 0.7, 2.5, 0.3, 0.1, 0.2
_WIDENINGS = (1, 3, 10)  # of all the spreads: cross-validation picks one
_BASE_SPREAD = 3.2
_MOST_SEEN = 0.05  # the share of a team's sentences that may be boilerplate which the shipped scorer knows


def fit_base(sentences: Sequence[str], chances: Scores) -> Scorer:
    """A scorer from nothing. Each sentence's label is its chance of being ambiguous."""
    vectorisers = [(kind, _fit_vectoriser(kind, sentences)) for kind in ("masked words", "characters")]
    x = sparse.hstack([features(vectorisers, sentences), np.ones((len(sentences), 1))], "csr")
    solution = _BASE_SPREAD * solve(_BASE_SPREAD * x, chances, np.zeros(len(chances)))
    return Scorer(vectorisers, solution[:-1], float(solution[-1]))


def starting_scorer(sentences: Sequence[str]) -> Scorer:
    """The shipped scorer, unless these are its own training sentences: it would know the rest of their data set."""
    seen = np.isin(checksums(sentences), shipped_scorer().seen)
    return shipped_scorer(BASE) if seen.sum() > _MOST_SEEN * len(seen) else shipped_scorer()


def adapt(start: Scorer, sentences: Sequence[str], labels: Sequence[bool], groups: Sequence[Hashable] | None) -> Scorer:
    """Move a scorer as far as the labels bear out: a little for a few, all the way for many that disagree with it."""
    y = np.array(labels, bool)
    if len(y) < LEAST_SENTENCES or y.all() or not y.any():
        raise SettingError(f"Fitting needs at least {LEAST_SENTENCES} sentences, some ambiguous and some clear.")
    try:  # the new words get a vectoriser of their own, since a longer vocabulary would rescale the old features
        vectorisers: Vectorisers = [("words", _fit_vectoriser("words", sentences)), *start.vectorisers]
    except ValueError as error:
        raise SettingError("Fitting needs sentences that have some words in common.") from error
    x = features(vectorisers, sentences)
    weights = np.concatenate([np.zeros(x.shape[1] - len(start.weights)), start.weights])
    before = x @ weights + start.bias

    spreads = np.full(len(weights), _GRAM_SPREAD)
    spreads[-CUE_FEATURES:] = [_KIND_SPREAD] * len(KINDS) + [_SIGN_SPREAD] * (CUE_FEATURES - len(KINDS))
    spreads = np.r_[spreads, _SCALE_SPREAD, _BIAS_SPREAD]
    design = sparse.hstack([x, np.c_[before, np.ones(len(y))]], "csr") @ sparse.diags(spreads)

    folds = _folds(sentences, groups)
    trials = np.array([cross_validate(widening * design, y, before, folds) for widening in _WIDENINGS])
    choice = _first_good_enough(losses(trials, y))
    change = _WIDENINGS[choice] * spreads * solve(_WIDENINGS[choice] * design, y, before)
    scale = 1 + change[-2]
    weights, bias = scale * weights + change[:-2], float(scale * start.bias + change[-1])

    held_out = np.sort(expit(trials[choice][y]))
    if len(start.held_out):
        # Decisions on flagged sentences say nothing of the ambiguous ones that were missed, so the old held-out
        # scores are carried over, and at each recall the lower threshold counts.
        shift = np.mean(x @ weights + bias - scale * before)
        carried = np.sort(expit(scale * logit(start.held_out) + shift))
        held_out = np.minimum(carried, np.quantile(held_out, np.linspace(0, 1, len(carried))))
    return Scorer(vectorisers, weights, bias, held_out, np.union1d(start.seen, checksums(sentences)))


def _fit_vectoriser(kind: str, sentences: Sequence[str]) -> TfidfVectorizer:
    return TfidfVectorizer(sublinear_tf=True, min_df=2, **GRAMS[kind]).fit(sentences)


def _folds(sentences: Sequence[str], groups: Sequence[Hashable] | None) -> list[NDArray[np.intp]]:
    """The rows of each fold: by contract if there are enough, or else with a sentence's copies together."""
    choices = [list(map(str, groups or [])), checksums(sentences).tolist(), list(range(len(sentences)))]
    owners = next(choice for choice in choices if len(set(choice)) >= FOLDS)
    return [test for _, test in GroupKFold(FOLDS).split(owners, groups=owners)]


def cross_validate(x: sparse.csr_matrix, y: NDArray[np.bool_], offset: Scores, folds: list[NDArray[np.intp]]) -> Scores:
    logits = offset.copy()
    for test in folds:
        train = np.delete(np.arange(len(y)), test)
        logits[test] += x[test] @ solve(x[train], y[train], offset[train])
    return logits


def _first_good_enough(table: Scores) -> int:
    """The first row whose mean loss is within two standard errors of the best row's."""
    excess = table - table[table.mean(axis=1).argmin()]
    return int(np.argmax(excess.mean(axis=1) <= 2 * excess.std(axis=1) / np.sqrt(table.shape[1])))


def losses(logits: Scores, y: Scores | NDArray[np.bool_]) -> Scores:
    return np.asarray(np.logaddexp(0, logits) - y * logits)


def solve(x: sparse.csr_matrix, y: Scores | NDArray[np.bool_], offset: Scores) -> Scores:
    """Logistic regression with a standard normal prior. scikit-learn's takes neither offsets nor graded labels."""

    def loss(weights: Scores) -> tuple[float, Scores]:
        logits = offset + x @ weights
        return losses(logits, y).sum() + weights @ weights / 2, x.T @ (expit(logits) - y) + weights

    return np.asarray(minimize(loss, np.zeros(x.shape[1]), jac=True, method="CG", options={"gtol": 1e-3}).x)
