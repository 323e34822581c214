"""promptclf classify"""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from promptclf.cli.cascade import Abstain, Budget, Cascade, Cheap, Precision, Recall, routes
from promptclf.cli.options import Ray, read_price
from promptclf.cli.terminal import complain, count, duration, interruptible, one_line, progress_display
from promptclf.errors import CostLimitError, SettingError, TableError

if TYPE_CHECKING:
    from promptclf.batch.classify import Tally, Work
    from promptclf.classifiers import CascadeClassifier, Classifier, PromptClassifier
    from promptclf.models import Usage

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
    constant: Annotated[
        list[str] | None, Option("--set", metavar="INPUT=VALUE", help="One value for all rows.")
    ] = None,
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
    store: Annotated[bool, Option(help="Keep the model's answers, so that a run resumes.")] = True,
    dry_run: Annotated[bool, Option("--dry-run", help="Count requests, tokens and price. Send nothing.")] = False,
    max_cost: Annotated[float | None, Option(help="Stop before spending more US dollars than this.")] = None,
    base_url: Annotated[str | None, Option(help="The server for openai:NAME.")] = None,
    price: Annotated[str | None, Option(metavar="IN,OUT", help="US dollars a million tokens.")] = None,
    decisions: Annotated[bool, Option("--decisions", help="Use the server's decisions endpoint.")] = False,
    concurrency: Annotated[int | None, Option(help="The most requests in flight.")] = None,
    reasoning_effort: Annotated[str | None, Option(help="For a hosted reasoning model.")] = None,
    ray: Ray = None,
) -> None:
    """Label a table's rows or a contract's clauses."""
    from promptclf import PromptClassifier, Task, load_model
    from promptclf.batch.classify import read_work
    from promptclf.batch.cluster import address_of
    from promptclf.classifiers.labelled import read_labelled_table
    from promptclf.classifiers.supervised import is_saved_model, load_classifier
    from promptclf.documents.tables import check_writable
    from promptclf.models import AnswerStore, CappedModel, StoredModel
    from promptclf.models.store import Source

    output, ray = output or _default_output(file), address_of(ray)
    if any(path and path.exists() and output.exists() and path.samefile(output) for path in (file, train)):
        raise SettingError(f"{output} is an input: name another file with -o.")
    check_writable(output)
    constants, columns = _constants(constant or []), column or []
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
    if max_cost is not None and not store:
        raise SettingError("A run that --max-cost stops keeps its work in the answer store: leave out --no-store.")
    chosen = Task.load(task) if task else Task(question=question)
    work = read_work(file, chosen, columns, constants, sheet)
    known = None
    if train:
        names: dict[str, Any] = {"columns": train_column or columns, "label_column": label_column, "sheet": train_sheet}
        try:
            known = read_labelled_table(train, chosen, constants=constants, **names)
        except TableError as error:
            raise TableError(re.sub(r"--(column|sheet)\b", r"--train-\1", str(error))) from None

    hosted: dict[str, Any] = {"decisions": decisions, "concurrency": concurrency, "reasoning_effort": reasoning_effort}
    settings: dict[str, Any] = dict(shots=shots, selection=selection, samples=samples, calibrate=calibrate, seed=seed)  # noqa: C408
    usual = (method, model, shots, selection, samples, calibrate) == ("auto", "local", None, "auto", None, True)
    cascading = cascading.settled(known, prompt_chosen=not usual or bool(base_url or price or any(hosted.values())))
    if known and cascading.budget == 0:  # so the language model is not even fetched
        _finish(cascading.fit(known, method, model, **settings), work, output, ray, dry_run, stored=False)
        return

    with progress_display() as progress:
        loaded = load_model(model, base_url=base_url, price=read_price(price), progress=progress, **hosted)
    asked = loaded if max_cost is None else CappedModel(loaded, max_cost)
    if store:
        asked = StoredModel(asked, AnswerStore(), work.source).also_from([Source.table(train)] if train else [])
    classifier: Asking
    if known and cascading:
        classifier = cascading.fit(known, method, asked, **settings)
    else:
        classifier = PromptClassifier(chosen, method, asked, store=False, **settings)
        classifier.fit(*((known.rows, known.labels, known.groups, known.reasoning) if known else ()))
    _finish(classifier, work, output, ray, dry_run, store, exact=getattr(loaded, "counts_exactly", True))


def _finish(
    classifier: Asking, work: Work, output: Path, ray: str | None, dry_run: bool, stored: bool, exact: bool = True
) -> None:
    if dry_run:
        print(*_plan(classifier, work, exact), sep="\n")
    else:
        _run(classifier, work, output, ray, stored)


def _run(classifier: Classifier, work: Work, output: Path, ray: str | None, stored: bool) -> None:
    from promptclf.batch.classify import classify_file
    from promptclf.classifiers import CascadeClassifier, PromptClassifier

    started = time.perf_counter()
    try:
        with interruptible(stored), progress_display() as progress:
            tally = classify_file(classifier, work, output, progress, ray)
    except CostLimitError as error:
        raise CostLimitError(f"{error} The answers so far are stored: run again to go on.") from None
    print(*_summary(tally, work, time.perf_counter() - started), sep="\n")
    if isinstance(classifier, CascadeClassifier):
        print(*routes(classifier, tally), sep="\n")
    if isinstance(classifier, PromptClassifier | CascadeClassifier):
        print(_cost(tally.usage + classifier.calibration_usage()))
    print(f"Results: {output}")
    for number, prediction in tally.failures:
        complain(f"Row {number} is {prediction.status}: {prediction.error}")
    if tally.failed:
        raise typer.Exit(1)


def _default_output(file: Path) -> Path:
    from promptclf.documents.tables import is_table

    suffix = file.suffix.lower().replace(".xlsm", ".xlsx") if is_table(file) else ".csv"
    return Path(f"{file.stem}.classified{suffix}")


def _constants(pairs: list[str]) -> dict[str, str]:
    constants = {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in pairs)}
    if not all(constants.values()):
        raise SettingError("--set takes INPUT=VALUE, such as party=Tenant.")
    return constants


def _plan(classifier: Asking, work: Work, exact: bool) -> Iterator[str]:
    from promptclf.batch.classify import Tally, classified
    from promptclf.classifiers import CascadeClassifier

    rehearsal, planner = classifier.rehearsal()
    tally = Tally()
    for row, prediction in classified(rehearsal, work):
        tally.add(row.number, prediction)
    yield f"{count(work.length, 'row')}" + f", of which {tally.failed} are empty or too long" * bool(tally.failed)
    if planner:
        plan, about = planner.plan, "about " * (not exact)
        yield f"{count(plan.requests, 'request')} to send; {plan.stored} answered from the store"
        yield f"Tokens: {about}{plan.prompt_tokens:,} in, up to {plan.output_tokens:,} out"
        yield "Price: not known (give --price IN,OUT)" if plan.price is None else f"Price: {about}${plan.price:,.4f}"
    if isinstance(classifier, CascadeClassifier):
        yield from routes(classifier, tally, planned=True)
    elif classifier.task_.multi_label:
        yield "A row that gets a label may take one more request for each label."
    yield "Nothing was sent."


def _summary(tally: Tally, work: Work, seconds: float) -> Iterator[str]:
    yield f"{count(tally.rows, 'row')} in {duration(seconds)}" + f", of which {tally.failed} failed" * bool(
        tally.failed
    )
    for label, rows in tally.labels.most_common(LABELS_SHOWN):
        yield f"{rows:>8}  {one_line(label)}"
    if len(tally.labels) > LABELS_SHOWN:
        yield f"{'':>8}  and {count(len(tally.labels) - LABELS_SHOWN, 'rarer label')}"
    if tally.unlabelled:
        yield f"{tally.unlabelled:>8}  no label"
    for name, column in work.results.items():
        if name != column:
            yield f"The file has its own column {name}, so the result is in {column}."


def _cost(usage: Usage) -> str:
    price = "price not known" if usage.price is None else f"${usage.price:,.4f}"
    return f"Cost, stored answers included: {usage.prompt_tokens:,} tokens in, {usage.output_tokens:,} out, {price}"
