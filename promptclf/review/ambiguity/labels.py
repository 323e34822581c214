"""A team's own labels: given in Python, or in tables such as a report's decisions."""

import os
from collections.abc import Iterable

from promptclf.classifiers.labelled import read_labelled_table
from promptclf.errors import SettingError
from promptclf.task import Task

_WORDS = dict.fromkeys(["ambiguous", "yes", "true", "1"], True)
_WORDS |= dict.fromkeys(["not ambiguous", "clear", "no", "false", "0"], False)
_LABELS = dict[object, bool]([(True, True), (False, False), *_WORDS.items()])


def truths(labels: Iterable[object]) -> list[bool]:
    found = []
    for row, label in enumerate(labels):
        truth = _LABELS.get(" ".join(label.lower().split()) if isinstance(label, str) else label)
        if truth is None:
            raise SettingError(f"Label {row} is {label!r}. Use True and False, or 'ambiguous' and 'not ambiguous'.")
        found.append(truth)
    return found


def read_decisions(
    paths: Iterable[str | os.PathLike[str]], column: str | None = None, label_column: str | None = None
) -> tuple[list[str], list[bool], list[str]]:
    """Sentences, labels and contracts. Of two decisions on one sentence of a contract, the later counts."""
    decided: dict[tuple[str, str], bool] = {}
    columns = [column] if column else []
    task = Task(name="ambiguity", question="Is the sentence ambiguous?", labels=list(_WORDS))
    for path in paths:
        table = read_labelled_table(path, task, columns=columns, label_column=label_column)
        places = zip((text for (text,) in table.rows), table.groups or [""] * len(table.rows), strict=True)
        decided |= zip(places, truths(label for (label,) in table.labels), strict=True)
    return [text for text, _ in decided], list(decided.values()), [contract for _, contract in decided]
