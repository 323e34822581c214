"""One linear support vector machine a label, on TF-IDF vectors or on sentence embeddings."""

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from promptclf.classifiers.supervised.archive import Archive
from promptclf.classifiers.supervised.bag import Bag
from promptclf.classifiers.supervised.base import Supervised, chunks
from promptclf.classifiers.supervised.data import Data, Floats, TaskSpec, Truth, class_weights
from promptclf.classifiers.supervised.spans import word_spans
from promptclf.errors import ModelError
from promptclf.progress import Progress
from promptclf.retrieval import embedding
from promptclf.task import Fields

Matrix = Any  # dense or sparse
WINDOW, OVERLAP = 180, 30  # words: about what the embedding model was trained on


def fit_svms(vectors: Matrix, truth: Truth, C: float, balance: float, seed: int) -> tuple[Floats, Floats]:
    """A column of weights and a bias for each label. A label that no row has, or all have, gets a constant score."""
    counts = truth.sum(axis=0)
    weights, biases = np.zeros((vectors.shape[1], len(counts))), np.where(counts, 1.0, -1.0)
    for label, weight in enumerate(class_weights(counts, len(truth) - counts, balance)):
        if 0 < counts[label] < len(truth):
            svm = LinearSVC(C=C, class_weight={0: 1, 1: weight}, dual=True, tol=0.01, random_state=seed)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                svm.fit(vectors, truth[:, label].astype(int))
            weights[:, label], biases[label] = svm.coef_[0], svm.intercept_[0]
    return weights, biases


class Linear(Supervised):
    """Learns from every training row. Without validation rows, cross-validation gives the held-out scores."""

    C: float
    balance: float
    out_of_fold_: Floats
    """Each training row's scores as a new row, from the fold that held it out, or NaN. They are not saved."""

    @abstractmethod
    def _learn_vectors(self, rows: Sequence[Fields], progress: Progress) -> Matrix: ...

    @abstractmethod
    def _vectors(self, rows: Sequence[Fields]) -> Matrix: ...

    def _as_new(self, vectors: Matrix) -> Matrix:
        """What `_learn_vectors` gave, as `_vectors` would give it if each row had been left out."""
        return vectors

    def _train(self, data: Data, validation: Data | None, progress: Progress) -> tuple[Floats, Truth]:
        vectors, settings = self._learn_vectors(data.rows, progress), (self.C, self.balance, self.seed)
        folds = [] if validation else list(data.folds(self.seed))
        scores, usable = np.full(data.truth.shape, np.nan), np.zeros(len(data.rows), bool)
        self.out_of_fold_, as_new = scores.copy(), self._as_new(vectors)
        for done, (seen, unseen) in enumerate(folds):
            progress("Training", done, len(folds) + 1)
            weights, biases = fit_svms(vectors[seen], data.truth[seen], *settings)
            scores[unseen], self.out_of_fold_[unseen] = (each[unseen] @ weights + biases for each in (vectors, as_new))
            # A row whose label this fold never met says nothing of how the final model scores.
            usable[unseen] = ~data.truth[unseen][:, ~data.truth[seen].any(axis=0)].any(axis=1)
        weights, self.biases_ = fit_svms(vectors, data.truth, *settings)
        self.weights_ = weights.astype(np.float32)
        progress("Training", len(folds) + 1, len(folds) + 1)
        return (self._scores(validation.rows), validation.truth) if validation else (scores[usable], data.truth[usable])

    def _scores(self, rows: Sequence[Fields]) -> Floats:
        return np.asarray(self._vectors(rows).astype(np.float32) @ self.weights_ + self.biases_)

    def _store(self, archive: Archive) -> None:
        archive.arrays |= {"weights": self.weights_, "biases": self.biases_}

    def _restore(self, archive: Archive) -> None:
        self.weights_, self.biases_ = archive.arrays["weights"], archive.arrays["biases"]


class TfidfSVM(Linear):
    """On stemmed word 1-3-grams and character 3-5-grams. It reads a text of any length whole."""

    name = "tfidf_svm"

    def __init__(
        self, task: TaskSpec = None, *, C: float = 0.5, characters: bool = True, balance: float = 0.0, seed: int = 0
    ) -> None:
        self.task = task
        self.C = C
        self.characters = characters
        self.balance = balance
        self.seed = seed

    def _learn_vectors(self, rows: Sequence[Fields], progress: Progress) -> Matrix:
        self.bag_, vectors = Bag.learn(rows, ["phrases", "characters"] if self.characters else ["phrases"])
        return vectors

    def _vectors(self, rows: Sequence[Fields]) -> Matrix:
        return self.bag_.vectors(rows)

    def _as_new(self, vectors: Matrix) -> Matrix:
        return self.bag_.as_new(vectors)

    def _store(self, archive: Archive) -> None:
        super()._store(archive)
        self.bag_.store(archive)

    def _restore(self, archive: Archive) -> None:
        super()._restore(archive)
        self.bag_ = Bag.restore(archive)


class EmbeddingClassifier(Linear):
    """On frozen sentence embeddings. A long text takes each dimension's highest value over its windows."""

    name = "embedding"

    def __init__(self, task: TaskSpec = None, *, C: float = 1.0, balance: float = 0.0, seed: int = 0) -> None:
        self.task = task
        self.C = C
        self.balance = balance
        self.seed = seed

    def _learn_vectors(self, rows: Sequence[Fields], progress: Progress) -> Matrix:
        return np.concatenate([self._vectors(chunk) for chunk in chunks(rows, "Embedding", progress)])

    def _vectors(self, rows: Sequence[Fields]) -> Matrix:
        return with_contrasts(*(_embed(texts) for texts in zip(*rows, strict=True)))

    def _store(self, archive: Archive) -> None:
        super()._store(archive)
        archive.values["embedder"] = embedding.REVISION

    def _restore(self, archive: Archive) -> None:
        super()._restore(archive)
        check_embedder(archive)


def with_contrasts(first: Matrix, *others: Matrix) -> Matrix:
    """Each input's vectors, and how they compare, which a linear head cannot work out from them side by side."""
    contrasts = [part for other in others for part in (normalize(first * other), abs(first - other))]
    return np.hstack([first, *others, *contrasts])


def check_embedder(archive: Archive) -> None:
    if archive.values["embedder"] != embedding.REVISION:
        raise ModelError("This model was trained on another embedding model's vectors: train it again.")


def _embed(texts: Sequence[str]) -> Matrix:
    windows = {text: [text[start:end] for start, end in word_spans(text, WINDOW, OVERLAP)] for text in set(texts)}
    vectors = iter(embedding.embedder().embed([window for parts in windows.values() for window in parts]))
    pooled = {text: np.max(list(islice(vectors, len(parts))), axis=0) for text, parts in windows.items()}
    return normalize([pooled[text] for text in texts])
