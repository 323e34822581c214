"""Turns a file's content into its report's, with checks and models that are set up once."""

import os
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from promptclf.batch.cluster import GB
from promptclf.batch.listing import absolute
from promptclf.digests import digest, package_digest, path_digest
from promptclf.documents import Contract, parse_contract, read_contract
from promptclf.documents.contract import contract_from
from promptclf.documents.reading import extract
from promptclf.errors import DocumentError, PromptclfError, SettingError
from promptclf.files import printable
from promptclf.models import AnswerStore, CappedModel, Model, StoredModel, load_model
from promptclf.models.specs import LazyModel, is_hosted
from promptclf.models.store import Source
from promptclf.progress import Progress, no_progress
from promptclf.reports import report_files
from promptclf.reports.portfolio import Row
from promptclf.reports.wording import count
from promptclf.review import AmbiguityDetector, review_contract
from promptclf.review.ambiguity.scorer import Scorer
from promptclf.review.catalogue import CHECKS, GROUPS, Choice, choose_checks
from promptclf.review.obligations import find_party
from promptclf.task import Task

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Job:
    """All that is needed of a file, on a machine that may not have it."""

    path: Path
    real_path: str
    content: bytes


@dataclass(frozen=True)
class Report:
    files: dict[str, bytes]
    row: Row
    content: str
    model: str | None
    problem: str | None
    contract: Contract | None
    """Only if Word comments are wanted."""


@dataclass(frozen=True)
class Failure:
    """What stops one contract, and no other."""

    reason: str


class Reviewer:
    """Its arguments are checked at once, and nothing is downloaded until a contract needs it."""

    def __init__(
        self,
        checks: Choice | Sequence[Choice] = "default",
        *,
        attachments: Iterable[Contract | PathLike] = (),
        party: str | None = None,
        checklist: PathLike | Sequence[str] | None = None,
        docx: bool = False,
        model: PathLike | Model = "local",
        store: bool | PathLike = True,
        scorer: PathLike | None = None,
        max_cost: float | None = None,
        base_url: str | None = None,
        price: tuple[float, float] | None = None,
        concurrency: int | None = None,
        progress: Progress = no_progress,
        **options: Any,
    ) -> None:
        if isinstance(attachments, str | os.PathLike | Contract):
            raise SettingError("Give the attachments as a list.")
        self.attachments = [_attachment(document) for document in attachments]
        self.party, self.docx, self.options = party, docx, options
        self.model = _model(model, max_cost, base_url=base_url, price=price, concurrency=concurrency, progress=progress)
        if store is not False:
            self.model = StoredModel(self.model, AnswerStore(None if store is True else store))

        detector = AmbiguityDetector(self.model, store=False, **options)
        if scorer is not None:
            detector.scorer_ = Scorer.load(scorer)
        self.checks = choose_checks(checks, detector, checklist)
        context = detector.context(parse_contract("Agreement"), self.attachments)
        context.party = party
        for check in self.checks:
            check.verify(context)
        self.memory = GB * (1 if not context.has_model else 2 if is_hosted(self.model) else 4)
        """About the most that it takes, in bytes."""
        self._asks_first = context.has_model and detector in self.checks

        chosen = checks.split(",") if isinstance(checks, str) else checks
        attached = [(document.path and document.path.name, document.text) for document in self.attachments]
        settings = [package_digest(), _described(chosen), _described(checklist), _described(scorer), attached]
        self.settings = digest(ascii([*settings, party, docx, is_hosted(self.model), sorted(options.items())]).encode())
        """A digest of all that shapes a report, but for the contract and the model."""

    def __call__(self, job: Job | Failure, progress: Progress = no_progress) -> Report | Failure:
        """Raises only what would stop every contract, such as a model that cannot be reached."""
        if isinstance(job, Failure):
            return job
        try:
            return self._review(job, progress)
        except DocumentError as error:
            return Failure(str(error))
        except PromptclfError:
            raise
        except Exception as error:  # a file that meets a fault of ours, or of a library
            return Failure(f"{job.path} could not be reviewed ({type(error).__name__}: {error})")

    def _review(self, job: Job, progress: Progress) -> Report | Failure:
        contract = contract_from(extract(job.path, job.content), printable(job.path.stem), job.path)
        try:
            if self.party is not None:
                find_party(contract, self.party)
        except SettingError as error:
            return Failure(f"{job.path}: {error}")
        model = self.model
        if self._asks_first:
            _ = model.identity  # a mistake in its name should not wait behind the other checks' downloads
        if isinstance(model, StoredModel):
            model = model.also_from([replace(Source.of(contract.text, contract.name, None), path=job.real_path)])
        shared: dict[str, Any] = {"attachments": self.attachments, "party": self.party, "progress": progress}
        review = review_contract(contract, self.checks, model=model, store=False, **shared, **self.options)
        failed = review.failed
        problem = f"{count(len(failed), 'passage')} of {job.path} failed: {failed[0].error}" if failed else None
        parts = replace(contract) if self.docx else None  # without what the checks have cached on it
        return Report(report_files(review), Row.of(review), digest(job.content), review.model, problem, parts)


def _attachment(document: Contract | PathLike) -> Contract:
    contract = document if isinstance(document, Contract) else read_contract(document)
    return replace(contract, path=contract.path and absolute(contract.path))


def _model(model: PathLike | Model, max_cost: float | None, **options: Any) -> Model:
    """One for the whole run, so that its cap and its rate limit hold across contracts."""
    if not isinstance(model, Model):
        if not is_hosted(model):
            return LazyModel(partial(load_model, model, **options))
        model = load_model(model, **options)
    return model if max_cost is None else CappedModel(model, max_cost)


def _described(setting: object) -> object:
    """With the content of any file that it names. An object may have changed unseen, so it never matches."""
    if setting is None:
        return None
    if isinstance(setting, Task):
        return setting.model_dump_json()
    if isinstance(setting, str) and setting.strip().lower() in (*CHECKS, *GROUPS):
        return setting.strip().lower()
    if isinstance(setting, str | os.PathLike):
        name = os.fspath(setting).strip()
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (it takes any name)
        return (path.name, path_digest(path)) if name and os.path.exists(path) else name  # noqa: PTH110
    if isinstance(setting, Sequence):
        return [_described(part) for part in setting]
    return uuid.uuid4().hex
