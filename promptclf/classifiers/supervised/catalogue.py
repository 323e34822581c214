"""The baselines by name."""

from typing import Any

from promptclf.classifiers.supervised.base import Supervised
from promptclf.classifiers.supervised.linear import EmbeddingClassifier, TfidfSVM
from promptclf.classifiers.supervised.neural import BiLSTM, BowMLP, TextCNN
from promptclf.classifiers.supervised.stack import Stack
from promptclf.classifiers.supervised.transformer import TransformerClassifier
from promptclf.errors import SettingError
from promptclf.task import listed

KINDS: dict[str, type[Supervised]] = {
    kind.name: kind for kind in (TfidfSVM, BowMLP, EmbeddingClassifier, TextCNN, BiLSTM, TransformerClassifier, Stack)
}
BASELINES = tuple(KINDS)


def baseline(name: str, /, **params: Any) -> Supervised:
    """An unfitted classifier. See docs/train.md for the parameters."""
    if name not in KINDS:
        raise SettingError(f"There is no baseline {name!r}. The baselines are {listed(BASELINES)}.")
    known = KINDS[name]().get_params()
    if unknown := [param for param in params if param not in known]:
        raise SettingError(f"{name} has no parameter {unknown[0]!r}. It has {listed(known, len(known))}.")
    return KINDS[name](**params)
