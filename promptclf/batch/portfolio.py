"""Reviews files and folders of contracts, and writes each report as it is finished."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from promptclf.batch import cluster
from promptclf.batch.ledger import Entry, open_ledger
from promptclf.batch.listing import Listed, list_contracts
from promptclf.batch.output import Output
from promptclf.batch.placing import NOT_YET, Placer
from promptclf.batch.reviewer import Failure, Job, PathLike, Report, Reviewer
from promptclf.documents.reading import read_bytes
from promptclf.errors import DocumentError, SettingError
from promptclf.files import COMMENTS, DATA, PAGE, PORTFOLIO_PAGE, PORTFOLIO_WORKBOOK, printable
from promptclf.progress import Progress, no_progress
from promptclf.reports import REPORT_FILES
from promptclf.reports.portfolio import Line
from promptclf.review import Review
from promptclf.review.catalogue import Choice


@dataclass(frozen=True)
class Result:
    """What became of one contract."""

    path: Path
    named: bool
    """The file itself was named, and not a folder that holds it."""
    report: Path | None = None
    """Its page. None if it was not reviewed."""
    error: str | None = None
    """Why not, or what the report lacks."""
    comments: Path | None = None
    """Its Word file, if one was written."""

    def review(self) -> Review:
        if self.report is None:
            raise DocumentError(self.error)
        return Review.model_validate_json(self.report.with_name(DATA).read_bytes())


@dataclass
class Portfolio:
    """What a run did."""

    reviewed: int = 0
    unchanged: int = 0
    failures: list[Result] = field(default_factory=list)
    """The contracts that were not reviewed, or only in part."""
    page: Path | None = None
    """None, as is `workbook`, if one file was named and the output folder has no portfolio yet."""
    workbook: Path | None = None


def review_portfolio(
    paths: PathLike | Iterable[PathLike],
    output: PathLike = "reviews",
    checks: Choice | Sequence[Choice] = "default",
    *,
    ray: bool | str | None = False,
    on_result: Callable[[Result], object] = lambda result: None,
    progress: Progress = no_progress,
    **options: Any,
) -> Portfolio:
    """Review files and folders. See docs/portfolio.md. One contract's failure stops no other, and raises nothing."""
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    address, folder = cluster.address_of(ray), Path(output)
    reviewer = Reviewer(checks, progress=progress, **options)
    unlisted: list[DocumentError] = []
    contracts = list_contracts(given, folder, unlisted.append)
    if not contracts:
        where = " or ".join(map(str, given)) or "an empty list"
        raise next(iter(unlisted), SettingError(f"There is no PDF, Word, HTML, Markdown or text file in {where}."))

    with open_ledger(folder) as ledger:
        attached = [document.path for document in reviewer.attachments if document.path]
        run = _Run(Output(folder, ledger, [*(each.path for each in contracts), *attached]), reviewer, on_result)
        for error in unlisted:
            run.tell(Result(Path(), False, error=str(error)), "A folder")
        waiting = run.plan(contracts, progress)
        try:
            with closing(run.reports(waiting, address, progress)) as reports:
                for position, report in reports:
                    run.keep(waiting[position], report)
        finally:
            if len(contracts) > 1 or not contracts[0].named or ledger.portfolio_files():
                run.output.write_portfolio(run.unplaced)
                run.portfolio.page, run.portfolio.workbook = folder / PORTFOLIO_PAGE, folder / PORTFOLIO_WORKBOOK
    return run.portfolio


class _Run:
    def __init__(self, output: Output, reviewer: Reviewer, on_result: Callable[[Result], object]) -> None:
        self.output, self.reviewer, self.on_result = output, reviewer, on_result
        self.portfolio = Portfolio()
        self.unplaced: list[Line] = []
        self._refused: dict[str, Failure] = {}

    def plan(self, contracts: Sequence[Listed], progress: Progress) -> list[Listed]:
        """Those that are still to be reviewed. A named file always is."""
        output, ledger = self.output, self.output.ledger
        Placer(ledger, output.folder, output.is_original).place_all(contracts)
        unchanged, found = set(), [contract for contract in contracts if not contract.named]
        for done, contract in enumerate(found, 1):
            if (entry := ledger.of(contract.source)) and output.is_done(entry, self.reviewer):
                unchanged.add(contract.source)
            progress("Looking for changes", done, len(found))
        self.portfolio.unchanged = len(unchanged)
        names = [*REPORT_FILES, *[COMMENTS] * self.reviewer.docx]
        with ledger.transaction():
            for entry in filter(None, (ledger.of(contract.source) for contract in contracts)):
                self._note(entry, None if entry.source in unchanged else NOT_YET)
                try:
                    output.refuse_originals(output.folder / entry.folder, names)
                except DocumentError as error:
                    self._refused[entry.source] = Failure(str(error))
        return [contract for contract in contracts if contract.source not in unchanged]

    def reports(
        self, waiting: Sequence[Listed], address: str | None, progress: Progress
    ) -> Generator[tuple[int, Report | Failure]]:
        """Each with its contract's position, as it is finished."""
        if not waiting:
            return
        in_detail = address is None and all(contract.named for contract in waiting)
        overall, steps = (no_progress, progress) if in_detail else (progress, no_progress)
        jobs = map(self._job, waiting)
        with ExitStack() as stack:
            reports: Iterator[tuple[int, Report | Failure]] = enumerate(self.reviewer(job, steps) for job in jobs)
            if address is not None:
                workers = stack.enter_context(cluster.connect(address, self.reviewer.memory))
                reports = stack.enter_context(closing(workers.map(self.reviewer, jobs, len(waiting), _crashed)))
            overall("Reviewing", 0, len(waiting))
            for done, report in enumerate(reports, 1):
                yield report
                overall("Reviewing", done, len(waiting))

    def keep(self, contract: Listed, report: Report | Failure) -> None:
        path, entry = Path(contract.path), self.output.ledger.of(contract.source)
        error = report.reason if isinstance(report, Failure) else f"{path} was not there when the run began."
        page = comments = None
        if entry and isinstance(report, Report):
            try:
                written = self.output.add(entry, report, self.reviewer.settings)
                page, comments = written[PAGE], written.get(COMMENTS)
            except OSError as cause:
                error = f"The report of {path} cannot be written: {cause}"
        if entry and page:
            self.portfolio.reviewed += 1
            self.tell(Result(path, contract.named, page, entry.problem, comments))
            return
        if entry:
            self._note(entry, printable(error))
        self.tell(Result(path, contract.named, error=error), None if entry else contract.path)

    def tell(self, result: Result, unplaced_as: str | None = None) -> None:
        if result.error:
            self.portfolio.failures.append(result)
            if unplaced_as:
                self.unplaced.append(Line(printable(unplaced_as), error=printable(result.error)))
        self.on_result(result)

    def _note(self, entry: Entry, error: str | None) -> None:
        if entry.error != error:
            entry.error = error
            self.output.ledger.put(entry)

    def _job(self, contract: Listed) -> Job | Failure:
        path = Path(contract.path)
        try:
            return self._refused.get(contract.source) or Job(path, printable(os.path.realpath(path)), read_bytes(path))
        except DocumentError as error:
            return Failure(str(error))


def _crashed(job: Job | Failure) -> Failure:
    if isinstance(job, Failure):
        return job
    return Failure(f"{job.path} could not be reviewed: {cluster.TRIES} workers in a row died on it. Is memory short?")
