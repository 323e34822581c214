"""A cheap model answers what it is sure of, and a prompted model takes a second look at the rest."""

from promptclf.classifiers.cascade.classifier import CascadeClassifier

__all__ = ["CascadeClassifier"]
