"""Guesses which window of a document shows each of its labels, where only the document is labelled."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from promptclf.classifiers.supervised.bag import Bag
from promptclf.classifiers.supervised.data import Floats, Positions, Truth
from promptclf.classifiers.supervised.linear import fit_svms

ROUNDS, FOLDS = 2, 3
SHARPNESS = 8  # a power: the higher, the more a window's one most telling term decides


def find_witnesses(texts: Sequence[str], owners: Positions, truth: Truth, seed: int) -> Truth:
    """Labels for the windows, one window for each label of each document. `owners` gives their documents, in order.

    The first guess is the window with the terms that most set apart the documents that have the label. Then an SVM
    that learned from other documents' guesses chooses again.
    """
    vectors = Bag.learn([(text,) for text in texts], ["words"])[1]
    windows = np.split(np.arange(len(owners)), np.searchsorted(owners, np.arange(1, len(truth))))
    membership = sparse.csr_matrix((np.ones(len(owners)), (owners, np.arange(len(owners)))))
    in_window, in_document = (vectors > 0).astype(float), (membership @ vectors > 0).astype(float)
    everywhere = np.asarray(in_document.sum(axis=0)).ravel()
    found = np.zeros((len(texts), truth.shape[1]), bool)

    def strongest(scores: Floats, has: Truth) -> Truth:
        best = [windows[document][scores[windows[document]].argmax()] for document in np.flatnonzero(has)]
        return np.isin(np.arange(len(texts)), best)

    for label in np.flatnonzero(truth.any(axis=0)):
        has = truth[:, label]
        observed = np.asarray(in_document[has].sum(axis=0)).ravel()
        expected = everywhere * observed.sum() / everywhere.sum()
        scores = in_window @ np.maximum((observed - expected) / np.sqrt(expected + 1), 0) ** SHARPNESS
        for _ in range(ROUNDS):
            chosen = strongest(scores, has)
            for fold in range(FOLDS):
                unseen = owners % FOLDS == fold
                seen = chosen & ~unseen | ~has[owners]
                if chosen[seen].any() and not chosen[seen].all():
                    weights, _ = fit_svms(vectors[seen], chosen[seen, None], C=0.1, balance=1, seed=seed)
                    scores[unseen] = vectors[unseen] @ weights[:, 0]
        found[:, label] = strongest(scores, has)
    return found
