"""Arranges the findings: a part for each check, and in it groups of numbered cards."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, groupby
from typing import NamedTuple

from promptclf.reports.obligations import by_party
from promptclf.reports.unmarked import Unmarked
from promptclf.review import CheckRun, Finding, Review

FEW = 20  # a longer group starts folded, unless it needs attention


@dataclass(frozen=True)
class Card:
    finding: Finding  # without markup
    number: int
    key: str  # what its decision is stored under: the same in a later review that has this finding again
    quiet: bool  # it is marked in the contract only when asked for


@dataclass(frozen=True)
class Group:
    title: str
    about: str
    folded: bool
    cards: list[Card]


@dataclass(frozen=True)
class Part:
    run: CheckRun
    groups: list[Group]

    @property
    def cards(self) -> list[Card]:
        return [card for group in self.groups for card in group.cards]


class _Draft(NamedTuple):
    title: str
    findings: list[Finding]
    about: str = ""
    folded: bool = False


def outline(review: Review, unmarked: Unmarked) -> list[Part]:
    runs = {run.name: run for run in review.checks}
    for name in (finding.check for finding in review.findings if finding.check not in runs):
        runs[name] = CheckRun(name=name, title=name, method="", read={}, seconds=0)
    numbers, seen = count(1), Counter[str]()

    def card(finding: Finding, folded: bool) -> Card:
        others = [(span.document, span.start, span.end) for span in finding.related]
        what = repr(
            (finding.check, finding.start, finding.end, finding.label, finding.party, finding.statement, others)
        )
        seen[what] += 1
        quiet = finding.status == "ok" and (not finding.concern or (folded and len(runs) > 1))
        return Card(unmarked.finding(finding), next(numbers), digest(f"{what} {seen[what]}")[:12], quiet)

    return [
        Part(
            run,
            [
                Group(title, about, folded, [card(finding, folded) for finding in findings])
                for title, findings, about, folded in _drafts(review, name)
                if findings
            ],
        )
        for name, run in runs.items()
    ]


def contents(cards: Iterable[Card]) -> list[Card]:
    """The topics in the contract's order. Neighbours with one topic and heading share the first one's line."""
    topics = (card for card in cards if card.finding.check == "topics" and card.finding.label)
    ordered = sorted(topics, key=lambda card: card.finding.start or 0)
    return [next(run) for _, run in groupby(ordered, lambda card: (card.finding.label, card.finding.reason))]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def grouped[Item](items: Iterable[Item], key: Callable[[Item], str]) -> dict[str, list[Item]]:
    """In the order in which each key first occurs."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _drafts(review: Review, check: str) -> Iterator[_Draft]:
    findings = [finding for finding in review.of(check) if finding.status == "ok"]
    failed = [finding for finding in review.of(check) if finding.status != "ok"]
    about = "The check failed on these. Run the review again to retry them."
    yield _Draft("Not reviewed", failed, about, folded=len(failed) > FEW)
    if check == "ambiguity":
        yield from _ambiguity(review)
    elif check == "obligations":
        for party, own in by_party(findings, review.party).items():
            title = f"{party} (your side)" if party and party == review.party else party or "No party named"
            yield _Draft(title, own, folded=len(findings) > FEW)
    elif check == "topics":
        yield _Draft("Each provision's topic", findings, "These make the table of contents.", folded=True)
    else:
        findings.sort(key=lambda finding: finding.start is None)  # what the contract says outweighs its silence
        alike = [finding for same in grouped(findings, lambda f: f.label or "").values() for finding in same]
        others = [finding for finding in alike if not finding.concern]
        yield _Draft("Needs attention", [finding for finding in alike if finding.concern])
        yield _Draft("For information", others, folded=len(others) > (FEW if check == "checklist" else 3))


def _ambiguity(review: Review) -> Iterator[_Draft]:
    examined, unexamined = review.examined, review.unexamined
    yield _Draft(
        "Questions for the other side",
        [finding for finding in examined if finding.tier != "low"],
        "The most ambiguous sentences come first.",
    )
    yield _Draft(
        "Less certain",
        [finding for finding in examined if finding.tier == "low"],
        "These only just passed the scorer's threshold: nearly half of such sentences are clear.",
    )
    yield _Draft(
        f"Answered by the contract{' or an attachment' * bool(review.attachments)}",
        review.answered,
        "Each question that these sentences raised has an answer in the text.",
        folded=len(review.answered) > FEW,
    )
    about = "Only the fast scorer read these. Run with --top all to get their questions."
    likeliest = [finding for finding in unexamined if finding.tier == "high"]
    yield _Draft("Flagged but not examined", likeliest, about, folded=bool(examined))
    others = [finding for finding in unexamined if finding.tier != "high"]
    yield _Draft("Flagged with a lower score, and not examined", others, about, folded=True)
