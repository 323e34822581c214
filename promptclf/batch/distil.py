"""The files of a distillation: tables and contracts in, and tables of model-labelled rows out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from promptclf.batch.classify import read_work
from promptclf.classifiers.distillation import Lesson, Taught
from promptclf.classifiers.distillation.distiller import check_size
from promptclf.classifiers.distillation.lesson import GIVEN
from promptclf.classifiers.labelled import INPUT_SUFFIX, LabelCells, find_group_column
from promptclf.classifiers.rows import as_text
from promptclf.classifiers.targets import Labels
from promptclf.documents.folders import find_documents
from promptclf.documents.tables import check_writable, write_table
from promptclf.errors import DocumentError, SettingError, TableError
from promptclf.files import printable
from promptclf.models.store import Source
from promptclf.task import NONE, Fields, Task


@dataclass
class Gathered:
    """The rows of all the files, in order."""

    rows: list[Fields] = field(default_factory=list)
    labels: list[Labels | None] = field(default_factory=list)
    groups: list[str | None] = field(default_factory=list)
    places: list[tuple[Path, int]] = field(default_factory=list)
    """Each row's file, and its number there."""
    sources: list[Source] = field(default_factory=list)
    skipped: list[DocumentError] = field(default_factory=list)
    """For the contracts in a folder that could not be read."""


def gather(
    paths: Sequence[Path],
    task: Task,
    *,
    columns: Sequence[str] = (),
    constants: Mapping[str, str] | None = None,
    label_column: str | None = None,
    group_column: str | None = None,
    sheet: str | None = None,
) -> Gathered:
    """A contract's rows are its sentences. A folder stands for the contracts in it, and not for its tables."""
    found = Gathered()
    for path in find_documents(paths, found.skipped.append):
        try:
            work = read_work(path, task, columns, constants or {}, sheet)
        except DocumentError as error:
            if path in paths:
                raise
            found.skipped.append(error)
            continue
        check_size(len(found.rows) + work.length)
        table, cells, group = work.table, None, None
        if table is not None:
            cells = LabelCells.of(table, task, label_column, optional=True)
            group = find_group_column(table, group_column)
        for row, fields in work.rows():
            try:
                found.labels.append(cells.read(row, task) if cells and not cells.blank(row) else None)
            except SettingError as error:
                raise TableError(f"{path}, row {row.number}: {error}") from None
            found.rows.append(fields)
            found.groups.append(printable(path) if table is None else as_text(group and row.values[group]) or None)
            found.places.append((path, row.number))
        found.sources.append(work.source)
    if not found.rows:
        cause = f" {found.skipped[0]}" if found.skipped else " A folder is searched for contracts: name a table itself."
        raise SettingError(f"There are no rows in {paths[0]}.{cause * paths[0].is_dir()}")
    return found


@dataclass(frozen=True)
class Tables:
    """They stand beside the model's folder, which can then be shared without them."""

    labelled: Path
    written: Path

    @classmethod
    def beside(cls, folder: Path, paths: Sequence[Path], found: Gathered, task: Task) -> Tables:
        """Checks that writing them would lose nothing."""
        folder = folder.resolve() if folder.name in ("", "..") else folder
        tables = cls(*(folder.with_name(f"{folder.name}.model-{kind}.csv") for kind in ("labelled", "written")))
        given = set(zip(found.rows, found.labels, strict=True))
        for table in (tables.labelled, tables.written):
            check_writable(table)
            if not table.exists():
                continue
            if any(table.samefile(path) for path in paths if path.exists()):
                raise SettingError(f"{table} is an input, and would be written over: name another folder with -o.")
            if not given.issuperset(_own_labels(table, task)):
                raise SettingError(f"{table} has labels that the inputs lack: move it, or name another folder with -o.")
        return tables

    def write(self, lesson: Lesson, found: Gathered) -> None:
        """A user's labels and a model's have a column each, so that no later run takes the one for the other."""
        task = lesson.student.task_
        inputs = [name if name == "text" else name + INPUT_SUFFIX for name in task.inputs]
        columns: dict[str, type | None] = dict.fromkeys([*inputs, "label", "model_label", "labelled_by"], str)
        with write_table(self.labelled, columns | _DETAILS) as write:
            for row, (path, number) in zip(lesson.rows, found.places, strict=True):
                write([_cells(row, inputs) | {"file": printable(path), "row": number}])
        self.written.unlink(missing_ok=True)
        if lesson.written:
            with write_table(self.written, columns) as write:
                write(_cells(row, inputs) for row in lesson.written)


_DETAILS: dict[str, type] = {
    "probability": float,
    "status": str,
    "error": str,
    "contract": str,
    "file": str,
    "row": int,
}


def _own_labels(table: Path, task: Task) -> list[tuple[Fields, Labels]]:
    """Those that a user gave, or has typed in since."""
    try:
        found = gather([table], task, label_column="label")
    except (SettingError, TableError) as error:
        raise SettingError(f"{table} is in the way: move it, or name another folder with -o. {error}") from None
    return [(row, labels) for row, labels in zip(found.rows, found.labels, strict=True) if labels is not None]


def _cells(row: Taught, inputs: Sequence[str]) -> dict[str, object]:
    labels = None if row.labels is None else "; ".join(row.labels) or NONE
    return dict(zip(inputs, row.fields, strict=True)) | {
        "label" if row.origin == GIVEN else "model_label": labels,
        "labelled_by": row.origin,
        "probability": row.probability and round(row.probability, 3),
        "status": row.status,
        "error": row.error,
        "contract": row.group,
    }
