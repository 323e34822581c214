"""A CNN-BiLSTM on BM25-weighted words, after Onyemelukwe and Okeke 2024. Its methods import torch, not this module."""

import os
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from scipy.special import expit

from promptclf.classifiers.parameters import check_parameters
from promptclf.classifiers.rerankers.pairs import FLAGS, Pairs
from promptclf.classifiers.supervised.archive import Archive, damage_named
from promptclf.classifiers.supervised.neural import need_torch
from promptclf.errors import ModelError, SettingError
from promptclf.progress import Progress, no_progress

if TYPE_CHECKING:
    from promptclf.classifiers.supervised.networks import Network

EPOCHS, MOST_GRADES = 8, 11
_KIND, _BATCH, _RATE, _PATIENCE, _HELD_OUT = "cnn_bilstm", 32, 3e-3, 2, 0.2


class Judgement(NamedTuple):
    query: str
    passage: str
    grade: float
    """Higher is more relevant."""


@dataclass
class TrainedReranker:
    pairs: Pairs
    network: Network
    history: list[dict[str, float]]

    @classmethod
    def train(
        cls, judgements: Sequence[Judgement], epochs: int = EPOCHS, seed: int = 0, progress: Progress = no_progress
    ) -> Self:
        """A fifth of the queries are held out, and choose the epoch that is kept."""
        queries, passages = [row[0] for row in judgements], [row[1] for row in judgements]
        grades = np.array([row[2] for row in judgements], float)
        levels, names = np.unique(grades), sorted(set(queries))
        if len(names) < 2 or not 2 <= len(levels) <= MOST_GRADES or epochs < 1:
            raise SettingError(f"A reranker needs an epoch, two or more queries, and from 2 to {MOST_GRADES} grades.")
        check_parameters({"seed": seed})
        need_torch("The trained reranker", to_train=True)
        from promptclf.classifiers.rerankers.network import cnn_bilstm
        from promptclf.classifiers.supervised.training import Schedule, seeded, train_classifier

        held = set(random.Random(seed).sample(names, max(round(_HELD_OUT * len(names)), 1)))
        pairs = Pairs.learn(passages)
        rows, truth = pairs.read(queries, passages), grades[:, None] >= levels[1:]
        sides = ([i for i, query in enumerate(queries) if (query in held) == side] for side in (False, True))
        training, validation = (([rows[i] for i in side], truth[side]) for side in sides)
        schedule = Schedule(epochs, _BATCH, _RATE, seed, progress)
        with seeded(seed):
            network = cnn_bilstm(len(pairs.words) + 1, FLAGS, len(levels) - 1)
            history, _ = train_classifier(
                network, training, validation, schedule, multi_label=True, balance=0, patience=_PATIENCE
            )
        return cls(pairs, network, history)

    def __call__(self, query: str, passages: Sequence[str]) -> list[float]:
        """How many grades above the lowest each passage is expected to be."""
        rows = self.pairs.read([query] * len(passages), passages)
        return list(expit(self.network.scores(rows)).sum(axis=1).tolist()) if rows else []

    def save(self, folder: str | os.PathLike[str]) -> None:
        weights = {name: value.cpu().numpy() for name, value in self.network.state_dict().items()}
        values = {"reranker": _KIND, "grades": self.network.head[-1].out_features, "history": self.history}
        Archive(values | {"pairs": asdict(self.pairs)}, weights).write(folder)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        need_torch("The trained reranker")
        import torch

        from promptclf.classifiers.rerankers.network import cnn_bilstm

        with damage_named(folder):
            archive = Archive.read(folder)
            if archive.values.get("reranker") != _KIND:
                raise ModelError(f"{folder} holds a classifier. `promptclf train-reranker` writes a reranker.")
            pairs, grades = Pairs(**archive.values["pairs"]), min(archive.values["grades"], MOST_GRADES)
            with torch.random.fork_rng(devices=[]):
                network = cnn_bilstm(len(pairs.words) + 1, FLAGS, grades)
            network.load_state_dict({name: torch.tensor(array) for name, array in archive.arrays.items()})
            return cls(pairs, network, archive.values["history"])
