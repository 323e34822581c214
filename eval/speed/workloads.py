"""The local classification workloads: a task, a method, and seeded test rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from random import Random

from promptclf import Task
from promptclf.evaluation.datasets import Row, load_dataset

LARGER = 10
QUESTIONS = 10  # on one clause


@dataclass(frozen=True)
class Workload:
    task: Task
    small: list[Row]
    large: list[Row]
    settings: dict[str, object] = field(default_factory=dict)
    """For PromptClassifier."""
    train: list[Row] = field(default_factory=list)
    slots: int = 10
    """Of the peers' server. Each request in flight has one."""


def sized(rows: list[Row], count: int) -> tuple[list[Row], list[Row]]:
    return rows[:count], rows[count : count * (LARGER + 1)]


def balanced(rows: list[Row], random: Random) -> list[Row]:
    """Rows with and without a label, in turn."""
    rows = random.sample(rows, len(rows))
    halves = ([row for row in rows if (row.labels in ((), ("No",))) == empty] for empty in (False, True))
    return list(chain.from_iterable(zip(*halves, strict=False)))


def yes_no(count: int, random: Random) -> Workload:
    data = load_dataset("legalbench", task="cuad_anti-assignment")
    return Workload(data.task, *sized(balanced(data.split("test"), random), count))


def multi_label(count: int, random: Random) -> Workload:
    data = load_dataset("unfair_tos")
    return Workload(data.task, *sized(balanced(data.split("test"), random), 2 * count))


def hundred_labels(count: int, random: Random) -> Workload:
    data = load_dataset("ledgar")
    return Workload(data.task, *sized(random.sample(data.split("test"), count * (LARGER + 1)), count))


def many_questions(count: int, random: Random) -> Workload:
    """The clauses take turns, so that each can keep a slot of the server, and its cache."""
    data = load_dataset("ledgar")
    clauses = random.sample(data.split("test"), 1 + 2 * count + QUESTIONS)
    topics = list(dict.fromkeys(row.labels[0] for row in clauses))[:QUESTIONS]

    def asked(rows: list[Row], labels: list[str]) -> list[Row]:
        return [
            Row((*row.fields, f"Is the clause about {label.lower()}?"), ("Yes" if label in row.labels else "No",))
            for label in labels
            for row in rows
        ]

    task = Task(name="questions", question="What is the answer?", labels=["No", "Yes"], inputs=["text", "question"])
    small, large = asked(clauses[:1], topics[: 2 * count]), asked(clauses[1 : 1 + 2 * count], topics)
    return Workload(task, small, large, slots=2 * count)


def liability(count: int, random: Random, **settings: object) -> Workload:
    """Bias is not corrected, as no peer corrects it: here it would cost more than the rows."""
    data, label = load_dataset("unfair_tos"), "Limitation of liability"
    task = Task(name="liability", question="Does the clause limit the provider's liability?")
    train, test = (
        balanced([Row(row.fields, ("Yes" if label in row.labels else "No",)) for row in data.split(split)], random)
        for split in ("train", "test")
    )
    return Workload(task, *sized(test, count), settings | {"calibrate": False}, train[: 100 * ("shots" in settings)])


WORKLOADS: dict[str, Callable[[int, Random], Workload]] = {
    "yes_no": yes_no,
    "multi_label": multi_label,
    "hundred_labels": hundred_labels,
    "many_questions": many_questions,
    "few_shot": partial(liability, method="few_shot", selection="nearest", shots=2),
    "cot": partial(liability, method="cot"),
    "self_consistency": partial(liability, method="self_consistency", samples=3),
}
