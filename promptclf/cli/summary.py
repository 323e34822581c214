"""A review in a few lines of the terminal."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator

from promptclf.batch.portfolio import Portfolio
from promptclf.cli.terminal import count, duration, one_line
from promptclf.reports.places import place
from promptclf.reports.wording import plain_label
from promptclf.review import CheckRun, Review
from promptclf.task import listed

SHOWN = 3  # ambiguous sentences
LISTED = 6  # labels or parties of a check


def summary(review: Review) -> Iterator[str]:
    width = max(min(shutil.get_terminal_size().columns, 110), 40)
    yield f"{one_line(review.name)}: {count(review.sentences, 'sentence')} read in {duration(review.seconds)}"
    for check in review.checks:
        line = _ambiguity(review) if check.name == "ambiguity" else _found(review, check)
        yield textwrap.fill(one_line(f"{check.title}: {line}"), width, initial_indent="  ", subsequent_indent="    ")
    for number, finding in enumerate((review.examined + review.unexamined)[:SHOWN], 1):
        text = textwrap.shorten(one_line(finding.text), 3 * width - 40, placeholder=" ...")
        where = f"[{one_line(place(finding))}] " if place(finding) else ""
        yield "\n" + textwrap.fill(f"{number}. {where}{text}", width, subsequent_indent="   ")
        for question in finding.open_questions:
            yield textwrap.fill(one_line(question.text), width, initial_indent="   ? ", subsequent_indent="     ")
    yield ""


def portfolio_summary(portfolio: Portfolio) -> Iterator[str]:
    unread = sum(result.report is None for result in portfolio.failures)
    others = {"done already": portfolio.unchanged, "not reviewed": unread}
    counts = [f"{number} {what}" for what, number in others.items() if number]
    in_part = len(portfolio.failures) - unread
    yield ", ".join(
        [f"{count(portfolio.reviewed, 'contract')} reviewed" + f" ({in_part} in part)" * bool(in_part), *counts]
    )
    yield f"Portfolio: {portfolio.page}"
    yield f"Spreadsheet: {portfolio.workbook}"


def _ambiguity(review: Review) -> str:
    questions = [question for finding in review.findings for question in finding.questions]
    answered = sum(question.answered for question in questions)
    return (
        f"{len(review.examined)} ambiguous, with {count(len(questions) - answered, 'open question')}; "
        f"{answered} answered by the contract{' or an attachment' * bool(review.attachments)}; "
        f"{len(review.unexamined)} flagged but not examined"
    )


def _found(review: Review, check: CheckRun) -> str:
    """What needs attention or, if nothing does, all that was found."""
    findings = [finding for finding in review.of(check.name) if finding.label]
    shown = [finding for finding in findings if finding.concern] or findings
    names = (finding.party or plain_label(check.name, finding.label or "") for finding in shown)
    missing = listed((plain_label(check.name, label) for label in check.missing), LISTED)
    line = (_tally(names) or "nothing found") + f"; expected but absent: {missing}" * bool(missing)
    return f"{line}. {check.note}" if check.note else line


def _tally(names: Iterable[str]) -> str:
    return listed([name if n == 1 else f"{name} ({n})" for name, n in Counter(names).items()], LISTED)
