"""Classifies rows on Ray workers, and gives their predictions back in order."""

import math
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from itertools import islice

from promptclf.batch import cluster
from promptclf.classifiers import CascadeClassifier, Classifier, PromptClassifier
from promptclf.models import Reply
from promptclf.models.specs import is_hosted
from promptclf.prediction import Prediction
from promptclf.progress import Progress
from promptclf.prompting.asking import Asker
from promptclf.task import Fields

FIRST_ROWS = 4
PROMPTED_SHARE, TRAINED_SHARE = 64, 2048  # the most rows that a worker takes at a time
SHARES_EACH = 8  # at least, so that the workers finish together

Done = tuple[list[Prediction], dict[tuple[str, ...], Reply]]
"""With the worked examples that were written for them, which count in the run's cost."""


def predictions_on_ray(
    classifier: Classifier, rows: Iterable[Fields], length: int, address: str, progress: Progress
) -> Generator[Prediction]:
    """What the classifier measures on first use is measured here, once, so that all workers have the same."""
    classifier, rows = classifier._ready(), iter(rows)
    asker, done = _asker(classifier), 0
    if isinstance(classifier, CascadeClassifier) and asker:
        classifier.trust(progress)
    elif asker:
        first = classifier.classify(list(islice(rows, FIRST_ROWS)), progress=progress)
        yield from first
        done = len(first)
    if done == length:
        return
    with cluster.connect(address, cluster.GB * (3 if asker and not is_hosted(asker.model) else 1)) as workers:
        size = math.ceil((length - done) / (workers.count * SHARES_EACH))
        size = min(max(size, FIRST_ROWS), PROMPTED_SHARE if asker else TRAINED_SHARE)
        shares = iter(lambda: list(islice(rows, size)), [])
        results = workers.map(partial(_classify, classifier), shares, math.ceil((length - done) / size), _crashed)
        early, due = dict[int, list[Prediction]](), 0
        progress("Classifying", done, length)
        with closing(results):
            for position, (predictions, workings) in results:
                early[position], done = predictions, done + len(predictions)
                if asker:
                    asker.workings.update(workings)
                progress("Classifying", done, length)
                while due in early:
                    yield from early.pop(due)
                    due += 1


def _asker(classifier: Classifier) -> Asker | None:
    if isinstance(classifier, CascadeClassifier):
        return classifier.second_look_.asker if classifier.second_look_ else None
    return classifier.prompter_.asker if isinstance(classifier, PromptClassifier) else None


def _classify(classifier: Classifier, rows: list[Fields]) -> Done:
    workings = asker.workings if (asker := _asker(classifier)) else {}
    known = len(workings)
    return classifier.classify(rows), dict(islice(workings.items(), known, None))


def _crashed(rows: list[Fields]) -> Done:
    error = f"{cluster.TRIES} workers in a row died on this row or on one near it. Is memory short?"
    return [Prediction("error", error=error)] * len(rows), {}
