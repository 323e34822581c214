"""Makes labelled windows of labelled documents."""

from collections.abc import Iterator, Mapping, Sequence
from operator import index
from typing import Any

import numpy as np

from promptclf.classifiers.supervised.data import Data, Truth
from promptclf.classifiers.supervised.spans import Span, longest
from promptclf.classifiers.supervised.witnesses import find_witnesses
from promptclf.errors import SettingError
from promptclf.task import Fields, Task, fold

Mark = tuple[int, int, str]
"""A passage that shows a label: its start, its end and the label."""


def background(task: Task) -> int | None:
    """The position of a single-label task's label for a window that shows nothing, if it has one."""
    if task.multi_label:
        return None
    if task.fallback:
        return task.labels.index(task.fallback)
    names = list(map(fold, task.labels))
    return names.index(min(names)) if sorted(names) in (["0", "1"], ["false", "true"]) else None


def split_rows(rows: Sequence[Fields], places: Sequence[Sequence[Span]]) -> list[Fields]:
    """A row for each window of each row's longest input."""
    windows = []
    for row, spans in zip(rows, places, strict=True):
        long = longest(row)
        windows += [(*row[:long], row[long][start:end], *row[long + 1 :]) for start, end in spans]
    return windows


def read_marks(spans: Sequence[Sequence[Mark]], X: Any, data: Data, task: Task) -> list[list[Mark]]:
    """Checked, and moved by the whitespace that was stripped from the start of each text."""
    if isinstance(X, Mapping | Iterator) or hasattr(X, "columns") or len(spans) != len(data.rows):
        raise SettingError("With spans, give X as a list, and a list of spans for each of its rows.")
    marks: list[list[Mark]] = []
    for position, (given, passages, has) in enumerate(zip(X, spans, data.truth, strict=True)):
        fields = [given] if isinstance(given, str) else given.values() if isinstance(given, Mapping) else given
        text = max(map(str, fields), key=lambda field: len(field.strip()))
        shift = len(text) - len(text.lstrip())
        marks.append([])
        for passage in passages:
            try:
                start, end, label = index(passage[0]), index(passage[1]), str(passage[2])
            except TypeError, LookupError:
                start, end, label = 0, 0, ""
            if not 0 <= start < end <= len(text):
                raise SettingError(f"Row {position}: {passage!r} is not a (start, end, label) inside its text.")
            label = task.label(label)
            if not has[task.labels.index(label)]:
                raise SettingError(f"Row {position} has a span for {label!r}, which is not among its labels.")
            marks[-1].append((start - shift, end - shift, label))
    return marks


def label_windows(
    data: Data,
    places: Sequence[Sequence[Span]],
    marks: Sequence[Sequence[Mark]] | None,
    task: Task,
    negatives: float | None,
    seed: int,
) -> Data:
    """The windows that show a label, and at most `negatives` times as many that show none."""
    rows, usual = split_rows(data.rows, places), background(task)
    owners = np.repeat(np.arange(len(places)), [len(spans) for spans in places])
    shown = data.truth & (np.arange(len(task.labels)) != usual)
    exhaustive = not task.multi_label and usual is None  # no label means "nothing here"
    if marks is not None:
        found = np.concatenate([_marked(*document, task) for document in zip(places, marks, strict=True)])
    elif exhaustive:
        found = shown[owners]
    else:
        texts = [
            row[longest(row)][start:end] for row, spans in zip(data.rows, places, strict=True) for start, end in spans
        ]
        found = find_witnesses(texts, owners, shown, seed)
    found &= shown[owners]

    labelled, blank = np.flatnonzero(found.any(axis=1)), np.flatnonzero(~found.any(axis=1))
    if not len(labelled):
        raise SettingError("No window has a label: there is nothing to learn from.")
    if usual is not None:
        found[blank, usual] = True
    wanted = 0 if exhaustive else len(blank) if negatives is None else round(negatives * len(labelled))
    kept = np.sort(np.r_[labelled, np.random.default_rng(seed).permutation(blank)[:wanted]])
    return Data(rows, found, data.groups[owners]).take(kept)


def _marked(spans: Sequence[Span], marks: Sequence[Mark], task: Task) -> Truth:
    """A window shows a passage if they share half of the shorter one. The window that shares most always does."""
    starts, ends = np.array(spans).T
    found = np.zeros((len(spans), len(task.labels)), bool)
    for start, end, label in marks:
        shared = np.minimum(ends, end) - np.maximum(starts, start)
        half = np.minimum(ends - starts, end - start) / 2
        found[:, task.labels.index(label)] |= shared >= np.minimum(half, shared.max())
    return found
