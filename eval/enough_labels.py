"""`stack` on a few labelled rows, to show from how many it should answer in place of a prompt."""

import random

import numpy as np
from cascade import scored, shown
from intervals import with_interval
from legalbench import task_names

from promptclf.classifiers.supervised import baseline
from promptclf.evaluation.datasets import load_dataset
from promptclf.evaluation.datasets.legalbench import legalbench
from promptclf.evaluation.splits import training_sample
from promptclf.evaluation.systems.base import training_data

SIZES = {"unfair_tos": (100, 200, 400), "ledgar": (100, 400)}
YES_NO_ROWS = 100


def predicted(task, train, test) -> list[list[str]]:
    stack = baseline("stack", task=task).fit(*training_data(train))
    return [prediction.labels for prediction in stack.classify([row.fields for row in test])]


def main() -> None:
    for name, sizes in SIZES.items():
        dataset = load_dataset(name)
        for size in sizes:
            train = training_sample(dataset.split("train"), size, 0)
            scores = scored(dataset, predicted(dataset.task, train, dataset.split("test")))
            figures = shown({metric: each.estimate() for metric, each in scores.items()})
            print(f"{name}, {size} rows, {sum(bool(row.labels) for row in train)} with a label: {figures}")

    right, tasks = [], []
    for name in task_names(tuning=False):
        dataset = legalbench(name)
        tested = [row for row in random.Random(0).sample(dataset.rows, len(dataset.rows)) if row.split == "test"]
        test = [row for label in ("No", "Yes") for row in [row for row in tested if row.labels == (label,)][:10]]
        contracts = {row.contract for row in test} - {None}
        others = [row for row in dataset.rows if row not in test and row.contract not in contracts]
        if len(others) >= YES_NO_ROWS and len(dataset.task.inputs) == 1:
            found = predicted(dataset.task, random.Random(0).sample(others, YES_NO_ROWS), test)
            right += [labels == list(row.labels) for labels, row in zip(found, test, strict=True)]
            tasks += [name] * len(test)
            print(f"{name:<62} {np.mean(right[-len(test) :]):.2f}")
    print(f"{len(set(tasks))} yes/no tasks:", with_interval(lambda rows: np.array(right)[rows].mean(), tasks))


if __name__ == "__main__":
    main()
