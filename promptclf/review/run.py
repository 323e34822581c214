"""Runs the chosen checks on one contract."""

import os
import time
from collections.abc import Iterable, Sequence
from typing import Any

from promptclf.documents import Contract
from promptclf.review.ambiguity import AmbiguityDetector
from promptclf.review.catalogue import Choice, choose_checks
from promptclf.review.obligations import find_party
from promptclf.review.results import Attachment, CheckRun, Review


def review_contract(
    contract: Contract,
    checks: Choice | Sequence[Choice] = "default",
    *,
    attachments: Iterable[Contract] = (),
    party: str | None = None,
    checklist: str | os.PathLike[str] | Sequence[str] | None = None,
    **options: Any,
) -> Review:
    """Review a contract. See docs/review.md. The options are those of `AmbiguityDetector`, and serve every check."""
    detector = AmbiguityDetector(**options)
    context = detector.context(contract, attachments)
    context.party = None if party is None else find_party(contract, party)
    chosen, runs, findings = choose_checks(checks, detector, checklist), [], []
    for check in chosen:
        check.verify(context)
    if detector in chosen:
        _ = context.model  # a mistake in its name should not wait behind the other checks' downloads
    for check in chosen:
        started = time.perf_counter()
        outcome = vars(check.run(context)).copy()
        findings += outcome.pop("findings")
        runs.append(CheckRun(name=check.name, title=check.title, seconds=time.perf_counter() - started, **outcome))
    return Review(
        name=contract.name,
        model=context.model_used,
        sentences=len(context.sentences),
        party=context.party,
        checks=runs,
        seconds=sum(run.seconds for run in runs),
        findings=findings,
        text=contract.text,
        markdown=contract.markdown,
        attachments=[Attachment(name=n, text=d.text, markdown=d.markdown) for n, d in context.attachments.items()],
    )
