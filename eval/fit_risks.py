"""Fits the risks scorer on CUAD's training contracts, writes the weights that ship, and prints held-out figures."""

import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from promptclf import Task
from promptclf.classifiers.supervised.archive import FILE
from promptclf.documents import parse_contract
from promptclf.evaluation.datasets.cuad import contracts
from promptclf.evaluation.span_metrics import matches
from promptclf.review.risks.catalogue import clause_types
from promptclf.review.risks.features import hashed
from promptclf.review.risks.passages import evidence, gather
from promptclf.review.risks.scorer import PACKAGE, Scorer, by_label, probabilities, vectors
from promptclf.review.risks.settling import doubts, entailment_odds, shifted
from promptclf.review.risks.signals import FORMS, Signals, eligible, find_signals
from promptclf.review.risks.units import find_units

LABELS = Task.load("cuad").labels
FOLDS = 5
FEWEST_CONTRACTS = 10  # that a feature must be in
NEAREST, SAMPLED = 3000, 0.04  # a type's SVM sees the sentences that are most like it, and a share of the rest
OWN_SPREAD = 0.3  # the prior deviation of a type's weights from those that all types share
THRESHOLD_SHARE = 0.4  # of a type's best F1. A half is best in theory, but in held-out folds that missed too many


def truth(marked, units):
    """Whether each unit is of each type: a title, party or date by CUAD's rule, and the others by overlap."""
    y, text = np.zeros((len(units), len(LABELS)), bool), marked.text
    starts, ends = np.array([(unit.start, unit.end) for unit in units]).T
    phrases = np.array([unit.form != "sentence" for unit in units])
    for kind, label in enumerate(LABELS):
        for start, end in marked.spans[label]:
            shared = np.minimum(ends, end) - np.maximum(starts, start)
            if label not in FORMS:
                y[:, kind] |= 2 * shared >= np.minimum(ends - starts, end - start)
                continue
            for row in np.flatnonzero(phrases | (shared > 0)):
                y[row, kind] |= matches(text[start:end], text[starts[row] : ends[row]], label)
    return y & eligible(units, LABELS)


def fit_vocabulary(rows):
    hashes, counts = np.unique(np.concatenate([np.unique(x.indices) for x in rows]), return_counts=True)
    vocabulary, stacked = hashes[counts >= FEWEST_CONTRACTS].astype(np.int32), sparse.vstack(rows, "csr")
    units_with = np.bincount(vectors(stacked, vocabulary, np.ones(len(vocabulary), np.float16)).indices)
    idf = (np.log(stacked.shape[0] / (1 + units_with)) + 1).astype(np.float16)
    return vocabulary, idf, vectors(stacked, vocabulary, idf)


def fit_words(x, y, units, folds):
    """Each type's weights and bias, and each unit's scores from the SVMs that did not see its fold."""
    likeness = normalize(x) @ np.asarray(x.T @ (y / y.sum(axis=0)) - x.mean(axis=0).T, np.float32)
    allowed, phrases = eligible(units, LABELS), np.array([unit.form != "sentence" for unit in units])
    weights, biases = np.zeros((FOLDS + 1, x.shape[1], len(LABELS)), np.float32), np.zeros((FOLDS + 1, len(LABELS)))
    random, svm = np.random.default_rng(0), LinearSVC(C=0.2, dual=True, class_weight={1: 3}, tol=0.1, random_state=0)
    for kind in range(len(LABELS)):
        near = likeness[:, kind] > np.sort(likeness[:, kind])[-NEAREST]
        rows = np.flatnonzero(allowed[:, kind] & (y[:, kind] | phrases | near | (random.random(len(y)) < SAMPLED)))
        for fold in range(FOLDS + 1):  # the last leaves nothing out
            svm.fit(x[kept := rows[folds[rows] != fold]], y[kept, kind])
            weights[fold, :, kind], biases[fold, kind] = svm.coef_[0], svm.intercept_[0]
    held_out = np.zeros(y.shape, np.float32)
    for fold in range(FOLDS):
        held_out[folds == fold] = x[folds == fold] @ weights[fold] + biases[fold]
    return weights[-1], biases[-1].astype(np.float32), held_out


def fit_signals(signals, y, used):
    """One logistic regression for all types, and then each type's departure from it, by Newton's method."""
    shared = LogisticRegression(alpha=1 / 3, solver="newton-cholesky").fit(signals.own[used], y[used])
    start = np.concatenate([shared.coef_[0], np.zeros(signals.others.shape[1]), shared.intercept_])
    # With centred columns, a departure in one weight leaves the type's level alone.
    basis = np.diag([*[OWN_SPREAD] * (len(start) - 1), 1.0])
    basis[-1, : signals.own.shape[1]] = -OWN_SPREAD * signals.own[used].mean(axis=0)
    matrix, weights = signals.matrix, []
    for kind in range(len(LABELS)):
        rows = used & (signals.types == kind)
        x, odds, change = matrix[rows] @ basis, matrix[rows] @ start, np.zeros(len(start))
        for _ in range(6):
            p = expit(odds + x @ change)
            change -= np.linalg.solve((x.T * p * (1 - p)) @ x + np.eye(len(start)), x.T @ (p - y[rows]) + change)
        weights.append(start + basis @ change)
    return np.array(weights, np.float32)


def fit_thresholds(evidences, present):
    curves = (precision_recall_curve(has, scores)[:2] for has, scores in zip(present.T, evidences.T, strict=True))
    return np.array([THRESHOLD_SHARE * (2 * p * r / np.maximum(p + r, 1e-9)).max() for p, r in curves], np.float32)


def fit(marked, units, rows):
    """The scorer; and each contract's signals with their held-out probabilities, and its held-out thresholds."""
    folds, sizes = np.random.default_rng(0).permutation(len(marked)) % FOLDS, list(map(len, units))
    truths = list(map(truth, marked, units, strict=True))
    vocabulary, idf, x = fit_vocabulary(rows)
    weights, biases, scores = fit_words(x, np.vstack(truths), [u for of in units for u in of], folds.repeat(sizes))

    each = [find_signals(*pair, LABELS) for pair in zip(units, np.split(scores, np.cumsum(sizes)[:-1]), strict=True)]
    signals = Signals(*map(np.concatenate, zip(*(vars(one).values() for one in each), strict=True)))
    y = np.concatenate([known[one.units, one.types] for known, one in zip(truths, each, strict=True)])
    signal_folds = folds.repeat([len(one.units) for one in each])
    fits = [fit_signals(signals, y, signal_folds != fold) for fold in range(FOLDS + 1)]
    held_out = [(one, probabilities(one, fits[fold])) for one, fold in zip(each, folds, strict=True)]

    evidences = np.array([[evidence(p[one.types == kind]) for kind in range(len(LABELS))] for one, p in held_out])
    present = np.array([[bool(contract.spans[label]) for label in LABELS] for contract in marked])
    thresholds = np.array([fit_thresholds(evidences[folds != f], present[folds != f]) for f in range(FOLDS + 1)])
    f1 = f1_score(present, evidences >= thresholds[folds], average=None)
    print(*(f"{score:.2f} {label}" for label, score in zip(LABELS, f1, strict=True)), sep="\n")
    print(f"{f1.mean():.3f} is the contract-level macro-F1 in {FOLDS} folds of {len(marked)} contracts.")

    steps = np.abs(weights).max(axis=0) / 127
    small = np.rint(weights / steps).astype(np.int8)
    return Scorer(LABELS, vocabulary, idf, small, steps, biases, fits[-1], thresholds[-1]), held_out, thresholds[folds]


def print_settling(marked, parsed, units, held_out, thresholds):
    """The cross-encoder's level for each type, its best weight, and what it adds at the weight that ships."""
    labels, cases, truths, before, after = [label for label in LABELS if clause_types()[label].doubt], [], [], [], []
    for known, contract, own, (signals, p), least in zip(marked, parsed, units, held_out, thresholds, strict=True):
        candidates = by_label(LABELS, own, signals, p)
        found = {label: gather(contract, label, candidates[label], least[LABELS.index(label)]) for label in labels}
        truths.append([bool(known.spans[label]) for label in labels])
        before.append([one.present for one in found.values()])
        for label, doubt in doubts(found).items():
            odds = entailment_odds(found[label], doubt)
            cases.append((labels.index(label), logit(found[label].evidence), odds, bool(known.spans[label])))
            found[label] = shifted(found[label], doubt, odds)
        after.append([one.present for one in found.values()])
    kinds, own_odds, odds, y = map(np.array, zip(*cases, strict=True))
    levels = np.bincount(kinds, odds) / np.bincount(kinds)
    [[own_weight, weight]] = (
        LogisticRegression(alpha=0.01).fit(np.column_stack([own_odds, odds - levels[kinds]]), y).coef_
    )
    print(*(f"level {level:.1f} {label}" for label, level in zip(labels, levels, strict=True)), sep="\n")
    f1 = " to ".join(f"{f1_score(truths, given, average='macro'):.3f}" for given in (before, after))
    print(f"On {len(cases)} doubts its best weight is {weight / own_weight:.2f}. It takes their macro-F1 from {f1}.")


def ship(scorer):
    with tempfile.TemporaryDirectory() as folder:
        scorer.archive().write(folder)
        print(f"Wrote {(PACKAGE / FILE).write_bytes(Path(folder, FILE).read_bytes()) / 1e6:.1f} MB.")


if __name__ == "__main__":
    training = [contract for contract in contracts().values() if contract.split == "train"]
    parsed = [parse_contract(contract.text) for contract in training]
    found = list(map(find_units, parsed))
    scorer, held_out, thresholds = fit(training, found, list(map(hashed, parsed, found, strict=True)))
    ship(scorer)
    print_settling(training, parsed, found, held_out, thresholds)
