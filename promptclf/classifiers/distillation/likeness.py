"""The rows to be labelled, as vectors: how like they are to the labels' descriptions, and to each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from promptclf.classifiers.supervised.bag import Bag
from promptclf.classifiers.supervised.data import Floats, Positions
from promptclf.classifiers.supervised.linear import Matrix
from promptclf.progress import Progress, no_progress
from promptclf.prompting.examples import Pool
from promptclf.prompting.similarity import Similarity, Texts
from promptclf.task import Fields, Task

# These were chosen on the tuning tasks of docs/distil.md.
WORDS_WEIGHT = 2.0  # of words shared with a description, by their rarity in these rows
MEANING_WEIGHT = 0.15  # of the embeddings' cosine, against the words'
FEW_WORDS = 15  # a row with fewer is often a heading, which names a subject and says nothing of it
RIDGE = 1.0
_FLOOR = 1e-3


@dataclass(frozen=True)
class Likeness:
    words: sparse.csr_matrix
    meaning: Floats
    described: Floats
    """Each row's likeness to each label's description, less the label's mean."""
    substance: Floats
    """Near 1, but for a very short row."""

    @classmethod
    def of(cls, rows: Sequence[Fields], task: Task, progress: Progress = no_progress) -> Self:
        texts, claims = Texts([" ".join(row) for row in rows], progress=progress), task.claims[: len(task.labels)]
        # A clause's opening names its subject, but what is searched for may stand anywhere in it.
        bag, words = Bag.learn(rows, ["words"] if task.fallback else ["words", "opening"])
        words = normalize(words).astype(np.float32)
        described = np.zeros((len(rows), len(claims)))
        if len(task.inputs) == 1:  # likeness cannot tell how two inputs bear on each other
            described = Similarity(task, Pool([])).described(texts)
            described += WORDS_WEIGHT * (words @ normalize(bag.vectors([(claim,) for claim in claims])).T).toarray()
        lengths = np.array([[len(text.split())] for text in texts.texts])
        meaning = normalize(texts.meaning - texts.meaning.mean(axis=0))
        return cls(words, meaning, described - described.mean(axis=0), 1 - np.exp(-lengths / FEW_WORDS))

    def to_members(self, members: Floats) -> Floats:
        """Each row's likeness to the other rows that have a label, less its mean. `members` holds their weights."""
        members = members.astype(np.float32)
        scores = _to_centres(self.words, members) + MEANING_WEIGHT * _to_centres(self.meaning, members)
        return np.asarray(scores - scores.mean(axis=0))

    def learned(self, known: Positions, targets: Floats, weights: Floats) -> Floats:
        """Ridge regression on the known rows. Each of those gets the score that it would have if it were left out."""
        if len(known) < 2:
            return np.zeros(self.described.shape)
        words, meaning = self.words[known], self.meaning[known]
        targets = targets - np.average(targets, axis=0, weights=weights)
        kernel = (words @ words.T).toarray() + MEANING_WEIGHT * meaning @ meaning.T
        inverse = np.linalg.inv(kernel + np.diag(RIDGE / weights))
        shares = inverse @ targets
        scores = self.words @ (words.T @ shares) + MEANING_WEIGHT * self.meaning @ (meaning.T @ shares)
        scores[known] = targets - shares / inverse.diagonal()[:, None]
        return np.asarray(scores)


def _to_centres(vectors: Matrix, members: Matrix) -> Floats:
    """The cosine of each unit vector with each label's centre, worked out without that vector."""
    centres = vectors.T @ members
    products = vectors @ centres
    lengths = np.square(centres).sum(axis=0) - 2 * members * products + members**2
    return np.asarray((products - members) / np.sqrt(np.maximum(lengths, 0) + _FLOOR))
