"""promptclf train"""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from promptclf.cli import asking
from promptclf.cli.distil import Teacher
from promptclf.cli.terminal import count, duration, one_line, running, say
from promptclf.errors import SettingError

if TYPE_CHECKING:
    from promptclf.classifiers.labelled import LabelledTable


def train(
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILE...",
            help="A labelled CSV, TSV, JSONL, Parquet or XLSX table. With --teacher, any tables, contracts or folders.",
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the model.")],
    baseline: Annotated[
        str | None,
        Option(
            help="tfidf_svm (the default), stack (the default with --teacher), bow_mlp, embedding, textcnn, "
            "bilstm or transformer."
        ),
    ] = None,
    task: Annotated[str | None, Option(help="A built-in task or a .yaml file. By default, the table's labels.")] = None,
    validation: Annotated[Path | None, Option(help="A labelled table that chooses the epoch and thresholds.")] = None,
    param: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="One of the baseline's parameters.")] = None,
    windows: Annotated[int | None, Option(metavar="WORDS", help="Learn from windows of long documents.")] = None,
    column: Annotated[list[str] | None, Option(help="The text's column. Repeat it for each further input.")] = None,
    label_column: Annotated[str | None, Option(help="The labels' column.")] = None,
    group_column: Annotated[str | None, Option(help="The column that names each row's contract.")] = None,
    sheet: Annotated[str | None, Option(help="The sheet of FILE, if it is a workbook with several.")] = None,
    seed: Annotated[int, Option(help="For the held-out rows, and for training.")] = 0,
    teacher: Annotated[
        str | None, Option(metavar="MODEL", help="A language model, such as local, to label the unlabelled rows.")
    ] = None,
    teacher_rows: Annotated[
        str | None,
        Option(metavar="N|all", help="The most unlabelled rows that the teacher reads: 300 by default."),
    ] = None,
    write: Annotated[int, Option(metavar="N", help="Have the teacher write examples, up to N rows a label.")] = 0,
    method: Annotated[str, Option(help="The teacher's method (see `promptclf methods`) or a .j2 file.")] = "auto",
    constant: asking.Constants = None,
    store: asking.Store = True,
    dry_run: asking.DryRun = False,
    max_cost: asking.MaxCost = None,
    base_url: asking.BaseUrl = None,
    price: asking.Price = None,
    decisions: asking.Decisions = False,
    concurrency: asking.Concurrency = None,
    reasoning_effort: asking.ReasoningEffort = None,
) -> None:
    """Fit a supervised model, which `classify --model DIR` runs.

    With --teacher and --task, it needs no labels: a language model gives them.
    """
    from promptclf import Task
    from promptclf.classifiers import supervised
    from promptclf.classifiers.labelled import read_labelled_table
    from promptclf.classifiers.supervised.archive import check_destination
    from promptclf.classifiers.windows import Windowed
    from promptclf.documents.tables import is_table

    baseline = baseline or ("tfidf_svm" if teacher is None else "stack")
    inner = supervised.baseline(baseline, **{"seed": seed} | _params(param or []))
    classifier = inner if windows is None else Windowed(inner, size=windows, overlap=windows // 4, seed=seed)
    check_destination(output)  # fail now, not after the training
    names: dict[str, Any] = {"columns": column or [], "label_column": label_column}
    names["constants"] = asking.read_constants(constant)
    access = asking.Access(store, max_cost, base_url, price, decisions, concurrency, reasoning_effort)
    teaching = Teacher(teacher, method, teacher_rows, write, dry_run, access)
    if teacher is not None:
        if not task or windows is not None:
            raise SettingError("--teacher needs --task, and labels clauses, so it takes no --windows.")
        chosen = Task.load(task)
        checks = read_labelled_table(validation, chosen, **names) if validation else None
        pair = checks and (checks.rows, checks.labels)
        teaching.teach(inner, chosen, files, output, pair, group_column=group_column, sheet=sheet, **names)
        return
    if teaching != Teacher():
        raise SettingError("The options for a teacher need one: add --teacher MODEL, such as --teacher local.")
    if len(files) > 1 or not is_table(files[0]):
        raise SettingError("Give one labelled table (.csv, .tsv, .jsonl, .parquet or .xlsx), or add --teacher MODEL.")

    table = read_labelled_table(
        files[0], Task.load(task) if task else None, group_column=group_column, sheet=sheet, **names
    )
    checks = read_labelled_table(validation, table.task, **names) if validation else None
    inner.set_params(task=table.task)

    started = time.perf_counter()
    with running() as progress:
        pair = checks and (checks.rows, checks.labels)
        classifier.fit(table.rows, table.labels, table.groups, pair, progress=progress).save(output)
    say(f"Trained {baseline} on {count(len(table.rows), 'row')} in {duration(time.perf_counter() - started)}")
    say(*_summary(table, classifier.held_out_), f"Model: {output}")


def _params(pairs: list[str]) -> dict[str, Any]:
    """A value is JSON, or else a string."""
    params = {}
    for name, _, text in (pair.partition("=") for pair in pairs):
        if not text.strip():
            raise SettingError("--param takes NAME=VALUE, such as epochs=5.")
        if name.strip() == "task":
            raise SettingError("Give the task with --task.")
        spelt = {"True": "true", "False": "false", "None": "null"}.get(text, text)
        try:
            params[name.strip()] = json.loads(spelt)
        except ValueError, RecursionError:
            params[name.strip()] = text
    return params


def _summary(table: LabelledTable, held_out: dict[str, float]) -> Iterator[str]:
    from promptclf.task import listed

    task, seen = table.task, {label for labels in table.labels for label in labels}
    yield f"{count(len(task.labels), 'label')}, {'any number' if task.multi_label else 'one'} a row"
    if unseen := [label for label in task.labels if label not in seen]:
        yield f"In no row: {one_line(listed(unseen))}"
    if held_out["rows"]:
        yield (
            f"Macro-F1 on {count(int(held_out['rows']), 'held-out row')}: {held_out['macro_f1']:.2f} "
            f"(a constant answer: {held_out['trivial_macro_f1']:.2f}). They also tuned it: expect less on new rows."
        )
