"""promptclf classify"""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from promptclf.cli import asking
from promptclf.cli.cascade import Abstain, Budget, Cascade, Cheap, Precision, Recall, routes
from promptclf.cli.options import Ray
from promptclf.cli.terminal import STORED, complain, count, duration, one_line, running, say
from promptclf.errors import SettingError, TableError

if TYPE_CHECKING:
    from promptclf.batch.classify import Tally, Work
    from promptclf.classifiers import CascadeClassifier, Classifier, PromptClassifier

    Asking = PromptClassifier | CascadeClassifier

LABELS_SHOWN = 12


def classify(
    file: Annotated[Path, Argument(help="A CSV, TSV, JSONL, Parquet or XLSX table, or a contract.")],
    task: Annotated[str | None, Option(help="A built-in task (see `promptclf tasks`) or a .yaml file.")] = None,
    question: Annotated[str | None, Option(help="A yes/no question, in place of a task.")] = None,
    method: Annotated[str, Option(help="A built-in method (see `promptclf methods`) or a .j2 file.")] = "auto",
    model: Annotated[
        str, Option(help="local, PATH.gguf, hf:..., transformers:..., openai:NAME or a folder.")
    ] = "local",
    train: Annotated[Path | None, Option(help="A labelled table to learn from.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="By default, NAME.classified.EXT.")] = None,
    column: Annotated[list[str] | None, Option(help="The text's column. Repeat it for each further input.")] = None,
    constant: asking.Constants = None,
    label_column: Annotated[str | None, Option(help="The labels' column in --train.")] = None,
    train_column: Annotated[list[str] | None, Option(help="As --column, if --train has other names.")] = None,
    train_sheet: Annotated[str | None, Option(help="The sheet of --train.")] = None,
    sheet: Annotated[str | None, Option(help="The sheet of FILE, if it is a workbook with several.")] = None,
    cascade: Cheap = None,
    budget: Budget = None,
    precision: Precision = None,
    recall: Recall = None,
    abstain: Abstain = False,
    shots: Annotated[int | None, Option(help="Examples in a prompt. With a reasoning method they are worked.")] = None,
    selection: Annotated[str, Option(help="How examples are chosen: auto, fixed or nearest.")] = "auto",
    samples: Annotated[int | None, Option(help="Reasoning paths, for self_consistency.")] = None,
    seed: Annotated[int, Option(help="For the choice of examples, and for sampling.")] = 0,
    calibrate: Annotated[bool, Option(help="Correct the model's bias for some labels.")] = True,
    store: asking.Store = True,
    dry_run: asking.DryRun = False,
    max_cost: asking.MaxCost = None,
    base_url: asking.BaseUrl = None,
    price: asking.Price = None,
    decisions: asking.Decisions = False,
    concurrency: asking.Concurrency = None,
    reasoning_effort: asking.ReasoningEffort = None,
    ray: Ray = None,
) -> None:
    """Label a table's rows or a contract's clauses."""
    from promptclf import PromptClassifier, Task
    from promptclf.batch.classify import read_work
    from promptclf.batch.cluster import address_of
    from promptclf.classifiers.labelled import read_labelled_table
    from promptclf.classifiers.supervised import is_saved_model, load_classifier
    from promptclf.documents.tables import check_writable
    from promptclf.models.store import Source

    output, ray = output or _default_output(file), address_of(ray)
    if any(path and path.exists() and output.exists() and path.samefile(output) for path in (file, train)):
        raise SettingError(f"{output} is an input: name another file with -o.")
    check_writable(output)
    constants, columns = asking.read_constants(constant), column or []
    access = asking.Access(store, max_cost, base_url, price, decisions, concurrency, reasoning_effort)
    cascading = Cascade(cascade, budget, precision, recall, abstain)
    if is_saved_model(model):
        if cascading:
            raise SettingError(f"In a cascade --model is the language model: give the saved one as --cascade {model}.")
        trained = load_classifier(model)
        if (
            question
            or train
            or dry_run
            or method != "auto"
            or (task and Task.load(task).labels != trained.task_.labels)
        ):
            raise SettingError(f"{model} has its own task, and takes no --question, --method, --train or --dry-run.")
        _run(trained, read_work(file, trained.task_, columns, constants, sheet), output, ray, stored=False)
        return

    if bool(task) == bool(question):
        raise SettingError("Give either --task or --question. `promptclf tasks` lists the built-in tasks.")
    chosen = Task.load(task) if task else Task(question=question)
    work = read_work(file, chosen, columns, constants, sheet)
    known = None
    if train:
        names: dict[str, Any] = {"columns": train_column or columns, "label_column": label_column, "sheet": train_sheet}
        try:
            known = read_labelled_table(train, chosen, constants=constants, **names)
        except TableError as error:
            raise TableError(re.sub(r"--(column|sheet)\b", r"--train-\1", str(error))) from None

    settings: dict[str, Any] = dict(shots=shots, selection=selection, samples=samples, calibrate=calibrate, seed=seed)  # noqa: C408
    usual = (method, model, shots, selection, samples, calibrate) == ("auto", "local", None, "auto", None, True)
    cascading = cascading.settled(known, prompt_chosen=access.hosted or not usual)
    if known and cascading.budget == 0:  # so the language model is not even fetched
        _finish(cascading.fit(known, method, model, **settings), work, output, ray, dry_run, stored=False)
        return

    asked, exact = access.load(model, [work.source, Source.table(train)] if train else [work.source])
    classifier: Asking
    if known and cascading:
        classifier = cascading.fit(known, method, asked, **settings)
    else:
        classifier = PromptClassifier(chosen, method, asked, store=False, **settings)
        classifier.fit(*((known.rows, known.labels, known.groups, known.reasoning) if known else ()))
    _finish(classifier, work, output, ray, dry_run, store, exact)


def _finish(
    classifier: Asking, work: Work, output: Path, ray: str | None, dry_run: bool, stored: bool, exact: bool = True
) -> None:
    if dry_run:
        say(*_plan(classifier, work, exact))
    else:
        _run(classifier, work, output, ray, stored)


def _run(classifier: Classifier, work: Work, output: Path, ray: str | None, stored: bool) -> None:
    from promptclf.batch.classify import classify_file
    from promptclf.classifiers import CascadeClassifier, PromptClassifier
    from promptclf.models import AnswerStore

    started = time.perf_counter()
    with running(STORED * stored) as progress:
        tally = classify_file(classifier, work, output, progress, ray)
    if stored:
        AnswerStore().forget_failures(work.source)
    say(*_summary(tally, work, time.perf_counter() - started))
    if isinstance(classifier, CascadeClassifier):
        say(*routes(classifier, tally))
    if isinstance(classifier, PromptClassifier | CascadeClassifier):
        say(asking.cost_line(tally.usage + classifier.calibration_usage()))
    elif taught := getattr(classifier, "model_labelled_", None):
        say(f"This model learnt from model-labelled rows. Its teacher was {one_line(taught['teacher'])}.")
    say(f"Results: {output}")
    for number, prediction in tally.failures:
        complain(f"Row {number} is {prediction.status}: {prediction.error}")
    if tally.failed:
        raise typer.Exit(1)


def _default_output(file: Path) -> Path:
    from promptclf.documents.tables import is_table

    suffix = file.suffix.lower().replace(".xlsm", ".xlsx") if is_table(file) else ".csv"
    return Path(f"{file.stem}.classified{suffix}")


def _plan(classifier: Asking, work: Work, exact: bool) -> Iterator[str]:
    from promptclf.batch.classify import Tally, classified
    from promptclf.classifiers import CascadeClassifier

    rehearsal, planner = classifier.rehearsal()
    tally = Tally()
    for row, prediction in classified(rehearsal, work):
        tally.add(row.number, prediction)
    yield f"{count(work.length, 'row')}" + f", of which {tally.failed} are empty or too long" * bool(tally.failed)
    if planner:
        yield from asking.plan_lines(planner.plan, exact)
    if isinstance(classifier, CascadeClassifier):
        yield from routes(classifier, tally, planned=True)
    elif classifier.task_.multi_label:
        yield "A row that gets a label may take one more request for each label."
    yield "Nothing was sent."


def _summary(tally: Tally, work: Work, seconds: float) -> Iterator[str]:
    failed = f", of which {tally.failed} failed" * bool(tally.failed)
    yield f"{count(tally.rows, 'row')} in {duration(seconds)}{failed}"
    for label, rows in tally.labels.most_common(LABELS_SHOWN):
        yield f"{rows:>8}  {one_line(label)}"
    if len(tally.labels) > LABELS_SHOWN:
        yield f"{'':>8}  and {count(len(tally.labels) - LABELS_SHOWN, 'rarer label')}"
    if tally.unlabelled:
        yield f"{tally.unlabelled:>8}  no label"
    for name, column in work.results.items():
        if name != column:
            yield f"The file has its own column {name}, so the result is in {column}."
