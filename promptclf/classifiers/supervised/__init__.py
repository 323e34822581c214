"""Trained classifiers. Only fitting or loading a network imports torch."""

from promptclf.classifiers.supervised.archive import is_saved_model
from promptclf.classifiers.supervised.catalogue import BASELINES, baseline
from promptclf.classifiers.supervised.linear import EmbeddingClassifier, TfidfSVM
from promptclf.classifiers.supervised.neural import BiLSTM, BowMLP, TextCNN
from promptclf.classifiers.supervised.saving import load_classifier
from promptclf.classifiers.supervised.stack import Stack
from promptclf.classifiers.supervised.transformer import TransformerClassifier

__all__ = [
    "BASELINES",
    "BiLSTM",
    "BowMLP",
    "EmbeddingClassifier",
    "Stack",
    "TextCNN",
    "TfidfSVM",
    "TransformerClassifier",
    "baseline",
    "is_saved_model",
    "load_classifier",
]
