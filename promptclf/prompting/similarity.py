"""How like each label's description, and its labelled rows, a text is. No language model is asked."""

from collections.abc import Hashable, Sequence
from functools import cache, cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from promptclf.progress import Progress, no_progress
from promptclf.prompting.examples import Pool
from promptclf.prompting.mentioning import mentions
from promptclf.prompting.references import REFERENCES, stock_clauses
from promptclf.retrieval import embedder
from promptclf.task import Fields, Task

# These were chosen on the tuning tasks of docs/results.md.
SPELLING_WEIGHT = 2.0  # of shared letter sequences, against the embeddings' cosine
NAME_WEIGHT = 0.3  # of a label's name standing in the text
EXAMPLE_WEIGHT = 2.0  # of a label's rows, against its description
RIVAL_WEIGHT = 0.5  # of the rows without the label, against those with it
CLOSEST = 3  # rows that count, on each side
TOPIC_RANK, TOPIC_SLACK = 4, 0.1  # of the stock clauses, the closest few may truly have a label
CEILING = 1.5  # so that a near copy of a labelled row cannot overrule a model that is sure
CHUNK = 256  # texts between reports of progress
_EMPTY_CLAIM = "Does the clause say something about a party to the contract?"

_letters = HashingVectorizer(analyzer="char_wb", ngram_range=(4, 5), binary=True, norm=None, alternate_sign=False)


@cache
def _background() -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    """What all clauses share, which says nothing of a label: their mean vector, and each letter sequence's rarity."""
    clauses = stock_clauses()[REFERENCES:]  # the references must be as new to it as any row is
    uses = np.asarray(_letters.transform(clauses).sum(axis=0))[0]
    return embedder().embed(clauses).mean(axis=0), np.log((len(clauses) + 1) / (uses + 1))


class Texts:
    def __init__(self, texts: Sequence[str], claims: bool = False, progress: Progress = no_progress) -> None:
        centre, rarity = _background()
        if claims:
            centre = (centre + embedder().embed([_EMPTY_CLAIM])[0]) / 2
        self.texts = texts
        vectors = []
        for start in range(0, len(texts), CHUNK):
            progress("Embedding", start, len(texts))
            vectors.append(embedder().embed(texts[start : start + CHUNK]))
        self.meaning = normalize(np.concatenate(vectors) - centre)
        spelling = _letters.transform(texts)
        spelling.data *= rarity[spelling.indices]
        self._spelling = normalize(spelling)

    def likeness(self, others: Texts) -> NDArray[np.float64]:
        spelling = (others._spelling @ self._spelling.T).T.toarray()
        return np.asarray(self.meaning @ others.meaning.T + SPELLING_WEIGHT * spelling)


@cache
def _stock() -> Texts:
    return Texts(stock_clauses())


class Similarity:
    def __init__(self, task: Task, pool: Pool) -> None:
        self.task, self.pool = task, pool
        self._has = np.array([[label in row.labels for row in pool.rows] for label in task.labels], bool)
        self._choice = not (task.multi_label or task.yes_no)

    def __reduce__(self) -> tuple[Any, ...]:
        return Similarity, (self.task, self.pool)

    def scores(self, rows: Sequence[Fields], groups: Sequence[Hashable] | None = None) -> NDArray[np.float64]:
        """A column for each label. A row is compared with no labelled row that is barred for it."""
        barred = [self.pool.barred(row, group) for row, group in zip_longest(rows, groups or ())]
        return self._scores(Texts([" ".join(row) for row in rows]), barred)

    def topic_levels(self) -> NDArray[np.float64]:
        """For each label, the score of a clause that is on its subject and lacks it.

        Every clause of an NDA is like any question about one, so a typical reference would set the level too low.
        """
        return np.asarray(np.sort(self._scores(_stock(), []), axis=0)[-TOPIC_RANK] - TOPIC_SLACK)

    def described(self, texts: Texts) -> NDArray[np.float64]:
        """The part of the scores that comes from the labels' own words."""
        scores = texts.likeness(self._claims)
        if self._choice:
            scores += NAME_WEIGHT * mentions(texts.texts, self.task.labels)
        return scores

    def _scores(self, texts: Texts, barred: Sequence[set[int]]) -> NDArray[np.float64]:
        scores = self.described(texts)
        if self.pool.rows:
            likeness = texts.likeness(self._examples)
            for position, unusable in enumerate(barred):
                likeness[position, list(unusable)] = -np.inf
            for column, has in enumerate(self._has):
                own = _closest(likeness[:, has])
                if self._choice:  # the description stands in, or a label with no row would lose to any that has one
                    own = np.maximum(own, scores[:, column])
                scores[:, column] += EXAMPLE_WEIGHT * (own - RIVAL_WEIGHT * _closest(likeness[:, ~has]))
        return np.asarray(CEILING * np.tanh(scores / CEILING))

    @cached_property
    def _claims(self) -> Texts:
        return Texts(self.task.claims[: len(self.task.labels)], claims=True)

    @cached_property
    def _examples(self) -> Texts:
        return Texts([" ".join(row.fields) for row in self.pool.rows])


def _closest(likeness: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean of each row's highest few values, or 0 where it has none."""
    top = np.sort(likeness, axis=1)[:, -CLOSEST:]
    return np.asarray(np.ma.masked_invalid(top).mean(axis=1).filled(0.0)) if top.size else np.zeros(len(likeness))
