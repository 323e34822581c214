"""Classifiers, all with one interface."""

from promptclf.classifiers.base import Classifier
from promptclf.classifiers.cascade import CascadeClassifier
from promptclf.classifiers.prompt import PromptClassifier

__all__ = ["CascadeClassifier", "Classifier", "PromptClassifier"]
