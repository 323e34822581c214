"""The conflicts check on whole contracts whose conflicts are marked."""

from collections.abc import Sequence
from functools import cached_property

from promptclf.documents import Clause, parse_contract
from promptclf.evaluation.datasets import Row, load_dataset
from promptclf.evaluation.marks import ScoredSpan, finds
from promptclf.evaluation.results import Answer
from promptclf.evaluation.systems.checks.base import Checking, Reading, span_of
from promptclf.progress import Progress
from promptclf.review.check import Check
from promptclf.review.conflicts import ConflictsCheck
from promptclf.review.conflicts.fitting import Example, fit_scorer
from promptclf.review.conflicts.scorer import Scorer
from promptclf.review.context import ReviewContext

OTHER_PAIRS = {"norm_conflicts": 3.0, "planted_conflicts": 1.0}
"""How many pairs besides the marked ones may be flagged in a contract, on average."""


class ConflictsChecking(Checking):
    check_class, datasets, source = ConflictsCheck, tuple(OTHER_PAIRS), "row"

    def saw(self, row: Row) -> bool:
        return row.split != "test"

    def fitted(self, train: Sequence[Row], validation: Sequence[Row], progress: Progress) -> tuple[Check, int]:
        """Like the shipped scorer, it also learns from the other data set's training rows."""
        rows = {
            name: [*train, *validation] if name == self.dataset.name else training_rows(name) for name in OTHER_PAIRS
        }
        return ConflictsCheck(fit_on(rows, self._examples)), sum(map(len, rows.values()))

    def answers(self, check: ConflictsCheck, reading: Reading) -> list[Answer]:
        kinds = self.dataset.task.labels
        pairs = [span_of(f, pair=True) for f in check.run(reading.context).findings if f.label in kinds]
        return [Answer(labels=sorted({pair.label for pair in pairs}), spans=pairs) for _ in reading.rows]

    @cached_property
    def _examples(self) -> dict[Row, Example]:
        return {}


def training_rows(name: str) -> list[Row]:
    return load_dataset(name, **{"level": "contract"} if name == "norm_conflicts" else {}).split("train")


def fit_on(rows: dict[str, list[Row]], known: dict[Row, Example]) -> Scorer:
    """The rows are by data set. `known` keeps each row's pairs for the next fold."""
    known.update((row, _example(row)) for found in rows.values() for row in found if row not in known)
    return fit_scorer([([known[row] for row in found], OTHER_PAIRS[name]) for name, found in rows.items()])


def _example(row: Row) -> Example:
    contract = parse_contract(row.fields[0], row.contract or "contract")
    reading = Reading(ReviewContext(contract), [row], row.fields[0], {})

    def conflict(first: Clause, second: Clause) -> bool:
        pair = reading.in_row(ScoredSpan(first.start, first.end, "", 1.0, second=(second.start, second.end)))
        return any(finds(pair, marked) for marked in row.conflicts)

    return Example.of(contract, conflict)
