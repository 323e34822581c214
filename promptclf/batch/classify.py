"""Classifies a table's rows, or a contract's clauses, a chunk at a time."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

from promptclf.batch.cluster import address_of
from promptclf.batch.shared_rows import predictions_on_ray
from promptclf.classifiers import Classifier
from promptclf.classifiers.labelled import Inputs
from promptclf.documents import read_contract
from promptclf.documents.tables import Row, Table, is_table, read_table, write_table
from promptclf.documents.tables.columns import TEXT_COLUMNS
from promptclf.errors import SettingError
from promptclf.models import Usage
from promptclf.models.store import Source
from promptclf.prediction import Prediction
from promptclf.progress import Progress, no_progress
from promptclf.task import Fields, Task, listed

CHUNK = 512  # rows in memory
FAILURES_KEPT = 5

# Each output column's type, and the field of a prediction that it holds.
_RESULTS: dict[str, tuple[type, str]] = {
    "status": (str, "status"),
    "predicted": (list, "labels"),
    "probabilities": (dict, "probabilities"),
    "raw_probabilities": (dict, "raw_probabilities"),
    "probability_source": (str, "source"),
    "reasoning": (str, "reasoning"),
    "stated_confidence": (float, "stated_confidence"),
    "note": (str, "note"),
    "error": (str, "error"),
    "asked_llm": (bool, "asked_llm"),
}
_CLAUSE_COLUMNS: dict[str, type | None] = {"section": str, "page": int, "start": int, "end": int, "text": str}


@dataclass(frozen=True)
class Work:
    """A file's rows, each with what the classifier is to read of it."""

    columns: Mapping[str, type | None]
    source: Source
    length: int
    rows: Callable[[], Iterable[tuple[Row, Fields]]]
    table: Table | None = None

    @property
    def results(self) -> dict[str, str]:
        """The name of each result's column. One that the file has already gets a number."""
        return {
            name: next(n for n in (f"{name}_{i}".removesuffix("_1") for i in count(1)) if n not in self.columns)
            for name in _RESULTS
        }


@dataclass
class Tally:
    rows: int = 0
    labels: Counter[str] = field(default_factory=Counter)
    unlabelled: int = 0
    asked: int = 0
    """Rows that a cascade sent to its language model."""
    abstained: int = 0
    failed: int = 0
    failures: list[tuple[int, Prediction]] = field(default_factory=list)
    """The first few, with their row numbers."""
    usage: Usage = field(default_factory=Usage)

    def add(self, number: int, prediction: Prediction) -> None:
        self.rows += 1
        self.usage += prediction.usage
        self.labels.update(prediction.labels or ())
        self.unlabelled += prediction.labels == []
        self.asked += bool(prediction.asked_llm)
        self.abstained += prediction.status == "abstained"
        if prediction.status not in ("ok", "abstained"):
            self.failed += 1
            self.failures = [*self.failures, (number, prediction)][:FAILURES_KEPT]


def read_work(
    path: Path, task: Task, columns: Sequence[str], constants: Mapping[str, str], sheet: str | None = None
) -> Work:
    """`columns` names the columns of the task's inputs, and `constants` gives an input one value for all rows."""
    if unknown := [name for name in constants if name not in task.inputs]:
        raise SettingError(f"The task {task.name} has no input {unknown[0]!r}. It takes {listed(task.inputs)}.")
    if is_table(path):
        table = read_table(path, expected=[*columns, *task.inputs, *TEXT_COLUMNS], sheet=sheet)
        inputs = Inputs.of(table, task.inputs, columns, constants)
        own = dict.fromkeys(table.columns)
        return Work(own, Source.table(path), len(table), lambda: ((row, inputs.read(row)) for row in table), table)

    if len(open_inputs := [name for name in task.inputs if name not in constants]) != 1:
        example = f"--set {(open_inputs or task.inputs)[-1]}=VALUE"
        raise SettingError(f"A contract fills one of the inputs {listed(task.inputs)}: give the others as {example}.")
    contract = read_contract(path)
    clauses = [clause for clause in contract.clauses if clause.kind == "sentence"]
    rows = [
        (
            Row(number, {column: getattr(clause, column) for column in _CLAUSE_COLUMNS}),
            tuple(constants.get(name, clause.standalone) for name in task.inputs),
        )
        for number, clause in enumerate(clauses, 1)
    ]
    return Work(_CLAUSE_COLUMNS, Source.of(contract.text, contract.name, path), len(rows), lambda: rows)


def classified(
    classifier: Classifier, work: Work, progress: Progress = no_progress, ray: bool | str | None = False
) -> Generator[tuple[Row, Prediction]]:
    if address := address_of(ray):
        inputs = (fields for _, fields in work.rows())
        with closing(predictions_on_ray(classifier, inputs, work.length, address, progress)) as shared:
            yield from zip((row for row, _ in work.rows()), shared, strict=True)
        return
    rows, start = iter(work.rows()), 0
    while chunk := list(islice(rows, CHUNK)):
        predictions = classifier.classify(
            [fields for _, fields in chunk], progress=_within(progress, start, work.length)
        )
        yield from zip((row for row, _ in chunk), predictions, strict=True)
        start += len(chunk)


def classify_file(
    classifier: Classifier, work: Work, output: Path, progress: Progress = no_progress, ray: bool | str | None = False
) -> Tally:
    """Write the file's own columns and then the results. The output appears only when every row is in it."""
    tally, names = Tally(), work.results
    columns = {**work.columns, **{names[name]: kind for name, (kind, _) in _RESULTS.items()}}
    with (
        write_table(output, columns, like=work.table) as write,
        closing(classified(classifier, work, progress, ray)) as rows,
    ):
        for row, prediction in rows:
            write([row.values | {names[name]: getattr(prediction, part) for name, (_, part) in _RESULTS.items()}])
            tally.add(row.number, prediction)
    return tally


def _within(progress: Progress, start: int, length: int) -> Progress:
    """Report a chunk's steps as a part of the whole file."""
    size = min(CHUNK, length - start)

    def report(step: str, done: int, total: int) -> None:
        if step == "Classifying":
            progress(step, start + done * size // max(total, 1), length)
        else:
            progress(step + f" (rows {start + 1}-{start + size} of {length})" * (length > CHUNK), done, total)

    return report
