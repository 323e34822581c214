"""Gives each provision one of LEDGAR's 100 topics (Tuggener et al. 2020), by its headings and a shipped scorer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from promptclf.classifiers.supervised.compact import CompactSVM
from promptclf.progress import Progress, no_progress
from promptclf.review.check import Check, Outcome
from promptclf.review.context import ReviewContext
from promptclf.review.results import Finding, Stage
from promptclf.review.spans import span_at
from promptclf.review.topics.headings import GENERAL, hinted, named
from promptclf.review.topics.provisions import Provision, provisions

PACKAGE = Path(__file__).parent
METHOD = (
    "A provision whose heading names one of 100 common topics takes that topic. A trained scorer reads the others, "
    f"with their headings. One that fits none of the topics is listed as {GENERAL}."
)
HINT = 100.0  # multiplies a topic's odds if its words are in a heading


@dataclass(frozen=True)
class Entry:
    """A line of the table of contents."""

    provision: Provision
    topic: str
    score: float
    stage: Stage


class TopicsCheck(Check):
    """Its findings are in the contract's order, and do not overlap."""

    name, title = "topics", "Topics"

    def run(self, context: ReviewContext) -> Outcome:
        judged = judge(provisions(context.contract), context.progress)
        findings = [
            Finding.at(
                span_at(context.contract, entry.provision.start, entry.provision.end),
                check=self.name,
                label=entry.topic,
                reason=entry.provision.caption,
                score=entry.score,
                score_source="verdict" if entry.stage == "rules" else "trained model",
                stage=entry.stage,
            )
            for entry in _joined(judged)
        ]
        scored = sum(entry.stage == "scorer" for entry in judged)
        return Outcome(findings, METHOD, {"rules": len(judged), "scorer": scored})


def judge(parts: Sequence[Provision], progress: Progress = no_progress) -> list[Entry]:
    topics = ["Definitions" if part.defines else named(part.heading or "") for part in parts]
    unnamed = [part for part, topic in zip(parts, topics, strict=True) if not topic]
    predictions = iter(scorer().classify([" ".join([*p.headings[:1], p.plain]) for p in unnamed], progress=progress))
    return [
        Entry(part, topic, 1.0, "rules") if topic else _weigh(part, next(predictions).probabilities or {GENERAL: 1.0})
        for part, topic in zip(parts, topics, strict=True)
    ]


def _weigh(part: Provision, probabilities: dict[str, float]) -> Entry:
    """Only the nearest heading that hints at a topic counts."""
    hints = next(filter(None, map(hinted, part.headings)), [])
    odds = {topic: probability * (HINT if topic in hints else 1) for topic, probability in probabilities.items()}
    best = max(odds, key=odds.__getitem__)
    return Entry(part, best, odds[best] / sum(odds.values()), "scorer")


def _joined(entries: Sequence[Entry]) -> list[Entry]:
    """Neighbours on one topic make one entry if they are paragraphs of one section, or definitions."""
    runs: list[list[Entry]] = []
    for entry in entries:
        if not (runs and runs[-1][0].topic == entry.topic and _belong_together(runs[-1][0].provision, entry)):
            runs.append([])
        runs[-1].append(entry)
    return [run[0] if len(run) == 1 else _whole(run) for run in runs]


def _whole(run: Sequence[Entry]) -> Entry:
    """It is as sure as its weakest part."""
    first, sentences = run[0].provision, [sentence for entry in run for sentence in entry.provision.sentences]
    whole = replace(first, sentences=sentences, heading=None if first.defines else first.heading)
    return replace(min(run, key=lambda entry: entry.score), provision=whole)


def _belong_together(before: Provision, entry: Entry) -> bool:
    section = entry.provision.section
    if entry.topic == "Definitions":
        return before.above[:1] == entry.provision.above[:1]
    return section is not None and section is before.section


@cache
def scorer() -> CompactSVM:
    return CompactSVM.load(PACKAGE)
