"""Opens a saved model. Nothing in it is run as code."""

import os

from promptclf.classifiers.base import Classifier
from promptclf.classifiers.supervised.archive import Archive, is_saved_model
from promptclf.classifiers.supervised.catalogue import baseline
from promptclf.errors import ModelError

__all__ = ["is_saved_model", "load_classifier"]


def load_classifier(folder: str | os.PathLike[str]) -> Classifier:
    """The fitted classifier that `save` wrote to this folder."""
    from promptclf.classifiers.windows import Windowed  # it imports this package

    try:
        archive = Archive.read(folder)
        fitted = baseline(archive.values["baseline"], **archive.values["params"]).restore(archive)
        return Windowed.restore(fitted, archive) if "windows" in archive.values else fitted
    except ModelError, OSError:
        raise
    except Exception as error:  # a damaged file raises whatever its parser does
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0].rstrip(".")
        raise ModelError(f"The model in {folder} is damaged ({reason}): copy it again, or train it again.") from error
