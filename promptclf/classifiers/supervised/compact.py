"""The linear scorer whose weights ship with a check: small on disk, and blind to case and punctuation."""

import json
import re
import shutil
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from promptclf.classifiers.supervised.archive import FILE, Archive
from promptclf.classifiers.supervised.bag import Bag
from promptclf.classifiers.supervised.data import Data, Floats, TaskSpec, Truth
from promptclf.classifiers.supervised.linear import Linear, Matrix
from promptclf.progress import Progress
from promptclf.task import Fields

STEP = np.float32(1 / 256)  # weights are multiples of it, so that most are 0 and compress well
USUAL_WORDS, MOST_WORDS = 28, 100  # a vector is as long as the bag makes it at the first, and grows up to the second

_CONTRACTIONS = {r"\bcannot\b|\bca ?n['’]t\b": "can not", r"\bwo ?n['’]t\b": "will not", r"n['’]t\b": " not"}


class CompactSVM(Linear):
    """One SVM a label, on the given kinds of `Bag` term.

    A vector's length grows as the count of words to the power `growth`. At 0 a long text dilutes its telling words.
    """

    name = "compact_svm"

    def __init__(
        self,
        task: TaskSpec = None,
        *,
        kinds: Sequence[str],
        growth: float = 0.0,
        C: float = 0.35,
        balance: float = 0.0,
        seed: int = 0,
    ) -> None:
        self.task = task
        self.kinds = kinds
        self.growth = growth
        self.C = C
        self.balance = balance
        self.seed = seed

    def ship(self, package: Path) -> Path:
        """Write its one file beside a package's modules."""
        with tempfile.TemporaryDirectory() as folder:
            self.save(folder)
            return Path(shutil.copyfile(Path(folder, FILE), package / FILE))

    @classmethod
    def load(cls, folder: Path) -> Self:
        archive = Archive.read(folder)
        return cls(**archive.values["params"]).restore(archive)

    def _train(self, data: Data, validation: Data | None, progress: Progress) -> tuple[Floats, Truth]:
        held_out = super()._train(data, validation, progress)
        self.weights_ = np.round(self.weights_ / STEP) * STEP
        return held_out

    def _learn_vectors(self, rows: Sequence[Fields], progress: Progress) -> Matrix:
        self.bag_, vectors = Bag.learn([tuple(map(bare, row)) for row in rows], self.kinds)
        return self._lengths(rows) @ vectors

    def _vectors(self, rows: Sequence[Fields]) -> Matrix:
        return self._lengths(rows) @ self.bag_.vectors([tuple(map(bare, row)) for row in rows])

    def _lengths(self, rows: Sequence[Fields]) -> Matrix:
        words = np.clip([len(bare(" ".join(row)).split()) for row in rows], 1, MOST_WORDS)
        return sparse.diags((words / USUAL_WORDS) ** self.growth)

    def _store(self, archive: Archive) -> None:
        bag = Archive()
        self.bag_.store(bag)
        archive.arrays |= {name: idf.astype(np.float16) for name, idf in bag.arrays.items()}
        archive.arrays["terms"] = _packed(json.dumps(bag.values, default=list).encode())
        archive.arrays["weights"] = _packed((self.weights_.T / STEP).astype("<i2").tobytes())
        archive.arrays["biases"] = self.biases_

    def _restore(self, archive: Archive) -> None:
        terms, weights = (zlib.decompress(archive.arrays[name].tobytes()) for name in ("terms", "weights"))
        idfs = {name: idf.astype(float) for name, idf in archive.arrays.items() if name.startswith("idf.")}
        self.bag_, self.biases_ = Bag.restore(Archive(json.loads(terms), idfs)), archive.arrays["biases"]
        self.weights_ = np.ascontiguousarray(np.frombuffer(weights, "<i2").reshape(len(self.biases_), -1).T) * STEP


def bare(text: str) -> str:
    """Its words in lower case, the same whether or not it was tokenised ("we ca n't , but")."""
    text = text.lower()
    for contraction, words in _CONTRACTIONS.items():
        text = re.sub(contraction, words, text)
    return " ".join(re.findall(r"[^\W\d_]+", text))


def _packed(content: bytes) -> NDArray[Any]:
    return np.frombuffer(zlib.compress(content), np.uint8)
