"""Chooses the examples, and with many labels the shortlist, for each row."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from promptclf.prompting.method import Case
from promptclf.retrieval import PassageIndex, Vectors, embedder, fuse
from promptclf.task import Example, Fields, Task, fold

NEIGHBOURS = 30  # that vote for the shortlist

Likeness = Callable[[Sequence[Fields], Sequence[Hashable] | None], NDArray[np.float64]]
"""From rows and their groups to a score for each row and label."""


@dataclass(frozen=True)
class Labelled:
    """A row that `fit` was given."""

    fields: Fields
    labels: tuple[str, ...]
    reasoning: str | None = None
    group: Hashable = None


class Pool:
    """The labelled rows. None is an example for its own text, nor, while fitting, for a row of its own group."""

    def __init__(self, rows: Sequence[Labelled]) -> None:
        self.rows = rows
        self._by_text: dict[str, set[int]] = defaultdict(set)
        self._by_group: dict[Hashable, set[int]] = defaultdict(set)
        for position, row in enumerate(rows):
            for key in _keys(row.fields):
                self._by_text[key].add(position)
            if row.group is not None:
                self._by_group[row.group].add(position)

    def barred(self, fields: Fields, group: Hashable = None) -> set[int]:
        """The positions that may not inform this row."""
        return self._by_group.get(group, set()).union(*(self._by_text.get(key, ()) for key in _keys(fields)))

    def in_turns(self, seed: int) -> list[int]:
        """Every position, with the labels taking turns in a seeded order. Worked examples come first in each."""
        order = random.Random(seed).sample(range(len(self.rows)), len(self.rows))
        queues: dict[str | None, list[int]] = defaultdict(list)
        for position in sorted(order, key=lambda position: not self.rows[position].reasoning):
            for label in self.rows[position].labels or [None]:
                queues[label].append(position)
        turns = chain.from_iterable(zip_longest(*queues.values()))
        return list(dict.fromkeys(position for position in turns if position is not None))


def _keys(fields: Fields) -> tuple[str, str]:
    """Two rows count as one if their texts are the same, or if one is the other's pair the other way round."""
    return fold(fields[0]), " ".join(sorted(map(fold, fields)))


class Chooser:
    def __init__(
        self,
        task: Task,
        pool: Pool,
        shots: int,
        nearest: bool,
        shortlist: int | None,
        seed: int,
        order: int,
        likeness: Likeness | None = None,
    ) -> None:
        """A shortlist comes from the nearest examples or, with no examples, from `likeness`."""
        self.task, self.pool, self.shots, self.order = task, pool, shots, order
        self.nearest = nearest and shots > 0
        ranked = self.nearest or (likeness and not shots)
        self.shortlist = shortlist if ranked and shortlist and shortlist < len(task.labels) else None
        self._likeness = likeness
        self._fixed = pool.in_turns(seed)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_index"}

    def cases(self, rows: Sequence[Fields], groups: Sequence[Hashable] | None = None) -> list[Case]:
        if rows and self.shortlist and self._likeness and not self.shots:
            rankings = np.argsort(-self._likeness(rows, groups), axis=1)[:, : self.shortlist]
            return [
                Case(row, self._offer(self.task.labels[i] for i in top))
                for row, top in zip(rows, rankings, strict=True)
            ]
        barred = [self.pool.barred(row, group) for row, group in zip_longest(rows, groups or ())]
        vectors = embedder().embed([" ".join(row) for row in rows]) if self.nearest else None
        wanted = max(self.shots, NEIGHBOURS) if self.shortlist else self.shots
        cases = []
        for number, (row, unusable) in enumerate(zip(rows, barred, strict=True)):
            vector = None if vectors is None else vectors[number]
            ranking = self._fixed if vector is None else self._index.nearest(vector[None], wanted + len(unusable))[0]
            usable = (self.pool.rows[position] for position in ranking if position not in unusable)
            found = list(islice(usable, wanted))
            labels = self._shortlist(vector, found) if vector is not None and self.shortlist else self.task.labels
            examples = [self._example(row) for row in found[: self.shots]]
            if self.order:
                random.Random(self.order).shuffle(examples)
            cases.append(Case(row, labels, examples))
        return cases

    @cached_property
    def _index(self) -> PassageIndex:
        return PassageIndex([" ".join(row.fields) for row in self.pool.rows])

    @cached_property
    def _claims(self) -> Vectors:
        return embedder().embed(self.task.claims[: len(self.task.labels)])

    def _shortlist(self, vector: Vectors, neighbours: Sequence[Labelled]) -> list[str]:
        """The examples' labels, then those that the neighbours favour or whose description is close.

        The descriptions give a label with no example its chance.
        """
        labels = self.task.labels
        votes: dict[int, float] = defaultdict(float)
        for rank, neighbour in enumerate(neighbours, 1):
            for label in neighbour.labels:
                votes[labels.index(label)] += 1 / rank
        described = (-self._claims @ vector).argsort().tolist()
        shown = [label for neighbour in neighbours[: self.shots] for label in neighbour.labels]
        ranked = [labels[position] for position in fuse([sorted(votes, key=lambda label: -votes[label]), described])]
        return self._offer([*shown, *list(dict.fromkeys(shown + ranked))[: self.shortlist]])

    def _offer(self, labels: Iterable[str]) -> list[str]:
        chosen = {*labels, self.task.fallback}
        return [label for label in self.task.labels if label in chosen]

    def _example(self, row: Labelled) -> Example:
        inputs = dict(zip(self.task.inputs, row.fields, strict=True))
        return Example(inputs=inputs, labels=list(row.labels), reasoning=row.reasoning)
