"""Chooses the rows that are worth the teacher's time."""

from itertools import chain

import numpy as np

from promptclf.classifiers.supervised.data import Floats, Positions
from promptclf.task import Task

FOCUS = 3  # on the most doubtful rows. At 0 they are drawn at random


def worth_asking(task: Task, beliefs: Floats, unread: Positions, count: int, random: np.random.Generator) -> Positions:
    """The labels take turns to draw a row, with the odds on those rows that are in most doubt for that label."""
    sought = random.permutation([i for i, label in enumerate(task.labels) if label != task.fallback])
    chances = beliefs[unread][:, sought]
    keys = np.log(chances * (1 - chances) + 1e-9) * FOCUS + random.gumbel(size=chances.shape)
    turns = chain.from_iterable(np.argsort(-keys, axis=0)[:count].tolist())
    return unread[list(dict.fromkeys(turns))[:count]]
