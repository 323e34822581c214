"""The review as comments in a Word file."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from textwrap import shorten

from promptclf.documents import Contract
from promptclf.errors import DocumentError, SettingError
from promptclf.files import COMMENTS, write_private
from promptclf.reports.places import is_within, place
from promptclf.reports.unmarked import Unmarked
from promptclf.reports.wording import count, deadline_name, headline, plain_label
from promptclf.review import Finding, Review, Span
from promptclf.task import listed

QUOTED = 300  # characters of another passage
UNEXAMINED = 10  # sentences at most, when other checks share the margin

Remark = tuple[Finding | Span, list[str]]
"""Paragraphs, with the words that they are about."""


def write_docx(review: Review, contract: Contract, folder: str | os.PathLike[str]) -> Path:
    """Write review.docx in `folder`, and return its path: a copy of the contract's DOCX, or else a new document.

    Raises DocumentError if that DOCX has changed since it was read, or would itself be replaced.
    """
    if review.text != contract.text:
        raise SettingError(f"The review of {review.name} is of another text than the contract {contract.name}.")
    target = Path(folder, COMMENTS)
    if contract.path:
        keep_original(contract.path, target)
    write_private(target, commented(review, contract))
    return target


def commented(review: Review, contract: Contract) -> bytes:
    from promptclf.documents.word.comments import Comment
    from promptclf.documents.word.writing import with_comments

    paragraphs: dict[tuple[int, int], list[str]] = defaultdict(list)
    if (overall := list(_overall(review))) and contract.clauses:
        paragraphs[contract.clauses[0].start, contract.clauses[0].end] += overall
    left_out, unmarked = set(map(id, _crowding(review))), Unmarked(review)
    sentences = {finding.start: finding for finding in review.of("ambiguity")}
    for finding in (finding for finding in review.findings if id(finding) not in left_out):
        is_sentence = finding.check == "ambiguity"
        for about, remark in _ambiguity(finding, sentences, unmarked) if is_sentence else _concern(finding, unmarked):
            if about.start is not None and about.end is not None:
                paragraphs[about.start, about.end] += remark
    return with_comments(contract, [Comment(*span, texts) for span, texts in paragraphs.items()])


def keep_original(original: Path, report: Path) -> None:
    if original.exists() and report.exists() and original.samefile(report):
        raise DocumentError(f"{original} would be replaced by a report: choose another output folder.")


def _crowding(review: Review) -> list[Finding]:
    """The unexamined sentences that get no comment, since so many would fill the margin."""
    most = UNEXAMINED if len(review.checks) > 1 else math.inf
    return [finding for rank, finding in enumerate(review.unexamined) if rank >= most or finding.tier == "low"]


def _overall(review: Review) -> Iterator[str]:
    """What has no words to sit on, and failures, of which there may be hundreds."""
    for run in review.checks:
        findings = review.of(run.name) if run.name != "ambiguity" else []
        if run.missing:
            yield f"Expected, but not found: {'; '.join(plain_label(run.name, label) for label in run.missing)}."
        for finding in findings:
            if finding.concern and finding.start is None:
                yield f"{headline(finding)}: {finding.statement or finding.reason or finding.text}"
        if failed := [finding for finding in findings if finding.status != "ok"]:
            places = listed(dict.fromkeys(filter(None, (finding.statement or place(finding) for finding in failed))))
            where = f" ({places})" if places else ""
            yield f"Not reviewed for {run.title}: {count(len(failed), 'passage')}{where}. {failed[0].error or ''}"
    if len(review.checks) > 1 and (others := _crowding(review)):
        yield f"Possibly ambiguous, and listed only in review.html: {count(len(others), 'sentence')}."


def _concern(finding: Finding, unmarked: Unmarked) -> Iterator[Remark]:
    """Findings that only describe the contract get no comment."""
    if not finding.concern:
        return
    remark = [" ".join(filter(None, [f"{headline(finding)}:", finding.statement, finding.reason])).removesuffix(":")]
    if finding.deadline:
        remark.append(f"{deadline_name(finding)}: “{unmarked.span(finding.deadline).text}”")
    for span in finding.related:
        words = shorten(unmarked.span(span).text, QUOTED, placeholder=" …")
        remark.append(f"See {place(span) or 'also'}: “{words}”")
        if finding.check == "conflicts" and not span.document:
            yield span, [f"{headline(finding)}: see the comment at {place(finding) or 'the other passage'}."]
    yield finding, remark


def _ambiguity(finding: Finding, sentences: Mapping[int | None, Finding], unmarked: Unmarked) -> Iterator[Remark]:
    if finding.status != "ok":
        yield finding, [f"Not reviewed ({finding.status}): {finding.error}"]
    for question in finding.open_questions:
        yield question.phrase or finding, [question.text, question.reason]
    for holder in filter(None, map(sentences.get, finding.merged_into)):
        for question in holder.questions:
            if any(span.start == finding.start for span in question.also_raised_by):
                yield finding, [question.text, f"The same question is raised at {place(holder) or 'another sentence'}."]
    for question in finding.questions:
        if question.answered:
            answers = [_answer(span, finding, unmarked) for span in question.evidence]
            yield question.phrase or finding, [f"Answered: {question.text}", *answers]
    if finding.ambiguous and not (finding.questions or finding.merged_into):
        why = "Only the fast scorer read it." if finding.stage == "scorer" else finding.reasoning or ""
        yield finding, [f"This may be ambiguous{f' ({finding.tier} tier)' if finding.tier else ''}. {why}"]


def _answer(evidence: Span, finding: Finding, unmarked: Unmarked) -> str:
    if is_within(evidence, finding):
        return "See the sentence itself."
    return f"See {place(evidence) or 'this contract'}: “{unmarked.span(evidence).text}”"
