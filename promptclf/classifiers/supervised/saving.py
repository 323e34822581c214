"""Opens a saved model. Nothing in it is run as code."""

import os

from promptclf.classifiers.base import Classifier
from promptclf.classifiers.supervised.archive import Archive, damage_named
from promptclf.classifiers.supervised.catalogue import baseline


def load_classifier(folder: str | os.PathLike[str]) -> Classifier:
    """The fitted classifier that `save` wrote to this folder."""
    from promptclf.classifiers.windows import Windowed  # it imports this package

    with damage_named(folder):
        archive = Archive.read(folder)
        archive.values["params"].pop("allow_pickle", None)  # its maker's consent is not this user's
        fitted = baseline(archive.values["baseline"], **archive.values["params"]).restore(archive)
        return Windowed.restore(fitted, archive) if "windows" in archive.values else fitted
