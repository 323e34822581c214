"""Puts a doubtful row to the language model, with a shortlist of labels and the nearest examples of them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np
from scipy import sparse

from promptclf.classifiers.prompt import PromptClassifier
from promptclf.classifiers.supervised.bag import Bag
from promptclf.classifiers.supervised.data import Floats, Truth
from promptclf.classifiers.targets import indicators
from promptclf.errors import SettingError
from promptclf.models import Usage
from promptclf.progress import Progress
from promptclf.prompting.asking import Asker, Opinion, Path
from promptclf.prompting.examples import Pool
from promptclf.prompting.method import Case
from promptclf.task import Example, Fields, Task

NO, YES = "No", "Yes"


@dataclass
class Look:
    """What the model said of one row."""

    opinions: list[Opinion] = field(default_factory=list)
    probabilities: dict[str, float] = field(default_factory=dict)
    """For the labels that it was asked about: from token scores or, without those, the share of its paths."""

    @property
    def failure(self) -> Opinion | None:
        return next((opinion for opinion in self.opinions if opinion.status != "ok"), None)

    @property
    def usage(self) -> Usage:
        return sum((opinion.usage for opinion in self.opinions), Usage())

    @property
    def note(self) -> str | None:
        if any(opinion.dropped or opinion.truncated for opinion in self.opinions):
            return "An example did not fit, or the reasoning reached its limit."
        return None

    @property
    def paths(self) -> list[Path]:
        return [path for opinion in self.opinions for path in opinion.paths]


@dataclass
class SecondLook:
    """A row that takes one label is a choice among its shortlist. Otherwise each label is a yes/no question."""

    asker: Asker
    pool: Pool
    shots: int | None
    """None gives an example of each option."""

    @classmethod
    def like(cls, prompted: PromptClassifier) -> SecondLook:
        """With a fitted classifier's method, model and labelled rows."""
        asker, shots = prompted.prompter_.asker, prompted.shots
        if asker.method.settings.similarity:
            raise SettingError(
                f"In a cascade the cheap model does the work of {asker.method.name}: name another method."
            )
        return cls(asker, prompted.prompter_.chooser.pool, shots if asker.method.shows_examples(asker.task) else 0)

    def ask(
        self, rows: Sequence[Fields], shortlists: Truth, groups: Sequence[Hashable], progress: Progress, step: str
    ) -> list[Look]:
        task, looks = self.asker.task, [Look() for _ in rows]
        nearest = [self._nearest(row, group) for row, group in zip(rows, groups, strict=True)]
        if not task.multi_label:
            cases = [
                self._case(row, near, {task.labels[i]: self._truth[:, i] for i in np.flatnonzero(shortlist)})
                for row, near, shortlist in zip(rows, nearest, shortlists, strict=True)
            ]
            for look, opinion in zip(looks, replace(self.asker, progress=progress).ask(cases, step), strict=True):
                look.opinions, look.probabilities = [opinion], _probabilities(opinion)
            return looks
        for column in np.flatnonzero(shortlists.any(axis=0)).tolist():
            label, has, asked = (
                task.labels[column],
                self._truth[:, column],
                np.flatnonzero(shortlists[:, column]).tolist(),
            )
            asker = replace(self.asker, task=_about(task, column), progress=progress, workings={})
            opinions = asker.ask(
                [self._case(rows[i], nearest[i], {NO: ~has, YES: has}) for i in asked], f"{step}: {label}"
            )
            self.asker.workings.update({(label, *key): reply for key, reply in asker.workings.items()})
            for position, opinion in zip(asked, opinions, strict=True):
                looks[position].opinions.append(opinion)
                looks[position].probabilities[label] = _probabilities(opinion).get(YES, np.nan)
        return looks

    def _case(self, row: Fields, nearest: list[int], options: dict[str, Truth]) -> Case:
        """The options take turns to give their nearest row. Their order does not betray the cheap model's."""
        shots = len(options) if self.shots is None else self.shots
        queues = [[(i, option) for i in nearest if has[i]][:shots] for option, has in options.items()]
        examples = []
        for position, option in list(filter(None, chain.from_iterable(zip_longest(*queues))))[:shots]:
            known, task = self.pool.rows[position], self.asker.task
            inputs = dict(zip(task.inputs, known.fields, strict=True))
            examples.append(
                Example(inputs=inputs, labels=[option], reasoning=None if task.multi_label else known.reasoning)
            )
        return Case(row, list(options), examples)

    def _nearest(self, row: Fields, group: Hashable) -> list[int]:
        """The labelled rows that may inform this one, those with the most like words first."""
        if self.shots == 0:
            return []
        (bag, vectors), barred = self._index, self.pool.barred(row, group)
        likeness = (vectors @ bag.vectors([row]).T).toarray().ravel()
        return [position for position in np.argsort(-likeness, kind="stable").tolist() if position not in barred]

    @cached_property
    def _index(self) -> tuple[Bag, sparse.csr_matrix]:
        return Bag.learn([row.fields for row in self.pool.rows], ["words"])

    @cached_property
    def _truth(self) -> Truth:
        return indicators([row.labels for row in self.pool.rows], self.asker.task.labels)


def _about(task: Task, column: int) -> Task:
    """One label of a multi-label task, as a task of its own."""
    labels = {NO: "", YES: f"The label is a right answer to this. {task.question}"}
    return Task(question=f"Does this label fit the clause? {task.claims[column]}", labels=labels, inputs=task.inputs)


def _probabilities(opinion: Opinion) -> dict[str, float]:
    if opinion.status != "ok":
        return {}
    scores: Floats = np.array(
        [
            [(path.scores or dict.fromkeys(path.chosen, 1)).get(o, 0) for o in opinion.case.labels]
            for path in opinion.paths
        ]
    )
    return dict(zip(opinion.case.labels, scores.mean(axis=0).tolist(), strict=True))
