"""An SVM, the labels' typical and nearest rows, and their descriptions, weighed together on held-out rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from promptclf.classifiers.supervised.archive import Archive
from promptclf.classifiers.supervised.bag import Bag
from promptclf.classifiers.supervised.base import CHUNK, chunks
from promptclf.classifiers.supervised.data import Data, Floats, Positions, TaskSpec, Truth
from promptclf.classifiers.supervised.linear import Linear, Matrix, check_embedder, fit_svms, with_contrasts
from promptclf.classifiers.supervised.weighing import pool
from promptclf.progress import Progress, no_progress
from promptclf.retrieval import embedding
from promptclf.task import Fields

KINDS = ("phrases", "characters", "pairs", "opening")
WORDS = 1.4  # the length of a row's vector of words, beside an embedding of length 1
# The usual weight of each signal. Likeness is in words, and then in meaning.
USUAL = np.array([
    1.0,  # the label's SVM
    0.3,  # an SVM for having any label
    0.6, 0.5,  # likeness to the label's typical row
    2.0, 1.0,  # to its description
    1.5, 0.2,  # to its name
    0.6,  # in meaning to its nearest row, less that to the nearest row with no label
])  # fmt: skip


@dataclass(frozen=True)
class _Signals:
    """What some rows taught."""

    svms: Floats
    biases: Floats
    """These two have a column for each label, and a last for any label."""
    likenesses: list[Matrix]
    known: tuple[Matrix, Truth]
    """The rows' embeddings and labels."""

    def of(self, vectors: Matrix) -> Floats:
        """Each signal, for each row and label."""
        own, anything = np.hsplit(vectors @ self.svms + self.biases, [-1])
        likenesses = ((vectors @ weights).toarray() for weights in self.likenesses)
        return np.array(np.broadcast_arrays(own, anything, *likenesses, _nearest(vectors, *self.known)))

    def merged(self, shares: Floats) -> tuple[Matrix, Floats]:
        """The weights and biases of all signals but the last, which is not linear, as one model."""
        weights, biases = (shares[0] * part[..., :-1] + shares[1] * part[..., -1:] for part in (self.svms, self.biases))
        for share, part in zip(shares[2:-1], self.likenesses, strict=True):
            weights += share * part.toarray()
        return weights.astype(np.float32), biases


class Stack(Linear):
    """On words and sentence embeddings. A label with a description can be given before any row has it."""

    name = "stack"

    def __init__(self, task: TaskSpec = None, *, C: float = 0.5, balance: float = 0.0, seed: int = 0) -> None:
        self.task = task
        self.C = C
        self.balance = balance
        self.seed = seed

    def _taught(self, data: Data) -> Truth:
        described = [label in self.task_.descriptions for label in self.task_.labels]
        return np.asarray(super()._taught(data) | (self._claimed & described))

    @property
    def _claimed(self) -> Truth:
        """Marks the labels whose description or name stands as a row. With several inputs none can."""
        task = self.task_
        return np.array([bool(claim) and len(task.inputs) == 1 for claim in task.claims[: len(task.labels)]])

    def _train(self, data: Data, validation: Data | None, progress: Progress) -> tuple[Floats, Truth]:
        task, claimed = self.task_, np.flatnonzero(self._claimed)
        claims, names = ([(texts[i],) for i in claimed] for texts in (task.claims, task.labels))
        vectors = self._learn_vectors([*data.rows, *claims, *names], progress)
        rows, claims_at, names_at = np.split(np.arange(vectors.shape[0]), np.cumsum([len(data.rows), len(claims)]))
        own = np.eye(len(task.labels), dtype=bool)[claimed]
        truth = np.vstack([data.truth, own, own])

        def learn(seen: Positions) -> _Signals:
            seen = np.r_[seen, claims_at]
            wanted = np.c_[truth[seen], truth[seen].any(axis=1)]
            likenesses = [part for at in (seen, claims_at, names_at) for part in self._typical(vectors[at], truth[at])]
            known = vectors[seen, self.bag_.size :].toarray().astype(np.float32), truth[seen]
            return _Signals(*fit_svms(vectors[seen], wanted, self.C, self.balance, self.seed), likenesses, known)

        folds = [] if validation else list(data.folds(self.seed))
        held_out, usable = np.full((len(USUAL), *data.truth.shape), np.nan), np.zeros(len(rows), bool)
        out_of_fold, as_new = held_out.copy(), self._as_new(vectors)
        for done, (seen, unseen) in enumerate(folds):
            progress("Training", done, len(folds) + 1)
            signals = learn(seen)
            held_out[:, unseen], out_of_fold[:, unseen] = signals.of(vectors[unseen]), signals.of(as_new[unseen])
            usable[unseen] = ~data.truth[unseen][:, ~self._taught(data.take(seen))].any(axis=1)
        signals = learn(rows)
        progress("Training", len(folds) + 1, len(folds) + 1)

        checked, right = held_out[:, usable], data.truth[usable]
        if validation:
            checked, right = signals.of(self._vectors(validation.rows)), validation.truth
        self.shares_, self.known_ = pool(checked, right, task.multi_label, USUAL), signals.known
        self.weights_, self.biases_ = signals.merged(self.shares_)
        self.out_of_fold_ = np.tensordot(self.shares_, out_of_fold, 1)
        return np.tensordot(self.shares_, checked, 1), right

    def _scores(self, rows: Sequence[Fields]) -> Floats:
        vectors = self._vectors(rows).astype(np.float32)
        return np.asarray(vectors @ self.weights_ + self.biases_ + self.shares_[-1] * _nearest(vectors, *self.known_))

    def _learn_vectors(self, rows: Sequence[Fields], progress: Progress) -> Matrix:
        self.bag_, words = Bag.learn(rows, KINDS)
        return _joined(words, _meanings(rows, progress))

    def _vectors(self, rows: Sequence[Fields]) -> Matrix:
        return _joined(self.bag_.vectors(rows), _meanings(rows, no_progress))

    def _as_new(self, vectors: Matrix) -> Matrix:
        return _joined(self.bag_.as_new(vectors[:, : self.bag_.size]), vectors[:, self.bag_.size :])

    def _typical(self, vectors: Matrix, truth: Truth) -> list[Matrix]:
        """Each label's mean vector at length 1: of its words alone, and of its meaning alone."""
        sums, words = sparse.csr_matrix(truth.T, dtype=float) @ vectors, np.arange(vectors.shape[1]) < self.bag_.size
        return [normalize(sums.multiply(part)).T.tocsr() for part in (words, ~words)]

    def _store(self, archive: Archive) -> None:
        super()._store(archive)
        self.bag_.store(archive)
        archive.values["embedder"] = embedding.REVISION
        archive.arrays |= {"shares": self.shares_, "known": self.known_[0], "known_labels": self.known_[1]}

    def _restore(self, archive: Archive) -> None:
        super()._restore(archive)
        check_embedder(archive)
        self.bag_, self.shares_ = Bag.restore(archive), archive.arrays["shares"]
        self.known_ = archive.arrays["known"], archive.arrays["known_labels"]


def _meanings(rows: Sequence[Fields], progress: Progress) -> Matrix:
    columns = (zip(*chunk, strict=True) for chunk in chunks(rows, "Embedding", progress))
    return normalize(np.vstack([with_contrasts(*map(embedding.embedder().embed, inputs)) for inputs in columns]))


def _joined(words: Matrix, meanings: Matrix) -> Matrix:
    return sparse.hstack([WORDS * normalize(words), sparse.csr_matrix(meanings)], format="csr")


def _nearest(vectors: Matrix, known: Matrix, truth: Truth) -> Floats:
    """The likeness to each label's closest row, less that to the closest row with no label."""
    kinds, parts = [known[has].T for has in (*truth.T, ~truth.any(axis=1))], []
    for start in range(0, vectors.shape[0], CHUNK):
        meanings = vectors[start : start + CHUNK, -known.shape[1] :].toarray().astype(np.float32)
        parts.append(np.column_stack([(meanings @ kind).max(axis=1, initial=0) for kind in kinds]))
    closest, unlabelled = np.hsplit(np.vstack(parts), [-1])
    return np.asarray(closest - unlabelled)
