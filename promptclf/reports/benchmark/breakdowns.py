"""What lies behind the scores: the labels' balance, which get confused, and the rows that went wrong."""

from collections import Counter
from dataclasses import dataclass
from itertools import product

from promptclf.evaluation import Results
from promptclf.evaluation.results import Answer, GoldRow, Run
from promptclf.task import NONE

MOST_LABELS = 12  # in a matrix
MOST_ERRORS = 200  # listed for a system
FAILED = "(failed)"


@dataclass(frozen=True)
class Matrix:
    rows: list[str]
    columns: list[str]
    counts: Counter[tuple[str, str]]

    def share(self, row: str, column: str) -> float:
        """Of the row's largest count."""
        return self.counts[row, column] / max(1, *(self.counts[row, other] for other in self.columns))


@dataclass(frozen=True)
class Error:
    row: GoldRow
    answer: Answer
    confidence: float | None
    """In the most confident of its mistakes."""


def balance(results: Results) -> list[tuple[str, int, int]]:
    """Each label with its training and test rows, the commonest first."""
    tested = Counter(label for row in results.rows for label in row.labels or [NONE])
    counts = [(label, results.training_labels.get(label, 0), tested[label]) for label in results.task.options]
    return sorted(counts, key=lambda count: -count[1] - count[2])


def together(results: Results) -> Matrix | None:
    """How often two labels stand on one test row. None if that cannot happen."""
    counts = Counter(pair for row in results.rows for pair in product(row.labels, row.labels))
    labels = sorted(results.task.labels, key=lambda label: -counts[label, label])[:MOST_LABELS]
    return Matrix(labels, labels, counts) if results.task.multi_label and len(labels) > 1 else None


def confusions(results: Results, run: Run) -> Matrix:
    """Gold labels against answers. With several labels a row, each missed one is paired with each wrongly given."""
    counts = Counter[tuple[str, str]]()
    for position, answer in run.answers.items():
        gold, given = set(results.rows[position].labels), set([FAILED] if answer.labels is None else answer.labels)
        counts.update((label, label) for label in gold & given)
        if gold != given or not gold:
            counts.update(product(sorted(gold - given) or [NONE], sorted(given - gold) or [NONE]))
    options = results.task.options
    return Matrix(options, options + [FAILED] * any(given == FAILED for _, given in counts), counts)


def errors(results: Results, run: Run) -> list[Error]:
    """Failed rows first, then the most confident mistakes."""
    found = []
    for position, answer in run.answers.items():
        row = results.rows[position]
        if answer.labels is None or set(answer.labels) != set(row.labels):
            found.append(Error(row, answer, _confidence(results, row, answer)))
    return sorted(found, key=lambda error: (error.answer.status == "ok", -(error.confidence or 0)))


def _confidence(results: Results, row: GoldRow, answer: Answer) -> float | None:
    if answer.labels is None or not answer.probabilities:
        return None
    scores = dict(zip(results.task.labels, answer.probabilities, strict=True))
    missed = [1 - scores[label] for label in row.labels if label not in answer.labels and results.task.multi_label]
    return max([scores[label] for label in answer.labels if label not in row.labels] + missed, default=None)
