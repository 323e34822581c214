"""Each test contract with the marked passages beside those that a system flagged."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

from promptclf.evaluation import Comparison, Results
from promptclf.evaluation.marks import Place, ScoredSpan, finds, meet
from promptclf.evaluation.results import Answer, GoldRow, Run

MOST_CHARACTERS = 8_000_000  # of contracts in one page


class Item(NamedTuple):
    state: Literal["hit", "miss", "alarm"]
    topic: str
    """A label, or the hypothesis that the row is about."""
    marked: list[Place]
    flagged: list[Place]
    score: float | None = None
    note: str = ""


@dataclass(frozen=True)
class View:
    """What one system did in one contract."""

    items: list[Item] = field(default_factory=list)
    remarks: list[tuple[str, str]] = field(default_factory=list)
    """Each with its topic, or "" if it is about the whole contract."""


@dataclass(frozen=True)
class Document:
    name: str
    text: str
    rows: dict[int, Place]
    """Where each row stands in the text, by its position in the results."""


class Explorer:
    """For whole contracts with marks; or for rows that name their contracts, which are then joined."""

    def __init__(self, comparison: Comparison) -> None:
        self.results = results = comparison.results
        self.whole = any(row.marks or row.conflicts for row in results.rows)
        runs = [comparison.runs(standing.system)[0] for standing in comparison.standings]
        self.runs = sorted(filter(self._shown, runs), key=lambda run: run.kind == "trivial")
        answered = {position for run in self.runs for position in run.answers}
        documents = [d for d in (_whole if self.whole else _joined)(results) if answered & d.rows.keys()]
        sizes = accumulate(len(document.text) for document in documents)
        self.documents = [d for d, size in zip(documents, sizes, strict=True) if size <= MOST_CHARACTERS]
        self.left_out = len(documents) - len(self.documents)

    def index(self) -> dict[str, object]:
        """For the page's script, without the texts. A view is null where the system saw none of the contract."""
        views = [[self.view(document, run) for document in self.documents] for run in self.runs]
        return {
            "names": [document.name for document in self.documents],
            "views": [[view and vars(view) for view in each] for each in views],
        }

    def view(self, document: Document, run: Run) -> View | None:
        view, seen = View(), [position for position in document.rows if position in run.answers]
        for position in seen:
            row, answer = self.results.rows[position], run.answers[position]
            topic = " / ".join(row.fields[1:]) if self.whole else ""
            if answer.status != "ok":
                view.remarks.append((topic, f"A row failed ({answer.status}): {answer.error or ''}"))
            elif topic:
                view.remarks.append(
                    (topic, f"Gold: {', '.join(row.labels)}. Answer: {', '.join(answer.labels or ())}.")
                )
            flags = [span for span in row.beside(answer).spans or () if span.flagged]
            if not self.whole:
                view.items.extend(_labels(self.results, row, answer, document.rows[position]))
            else:
                view.items.extend(_pairs(row, flags) if row.conflicts else _spans(row, flags, topic))
        if len(seen) < len(document.rows):
            view.remarks.append(("", f"It was tested on {len(seen):,} of this contract's {len(document.rows):,} rows."))
        view.items.sort(key=lambda item: min(item.marked + item.flagged, default=(0, 0)))
        return view if seen else None

    def _shown(self, run: Run) -> bool:
        if self.whole:
            return any(a.spans or (a.spans is not None and run.kind != "trivial") for a in run.answers.values())
        return run.kind != "trivial"


def _whole(results: Results) -> Iterator[Document]:
    """Versions of one contract share a name, and are numbered."""
    rows, versions = defaultdict[tuple[str, str], dict[int, Place]](dict), Counter[str]()
    for position, row in enumerate(results.rows):
        rows[row.contract, row.fields[0]][position] = (0, len(row.fields[0]))
    for (name, text), places in rows.items():
        versions[name] += 1
        yield Document(name + f" ({versions[name]})" * (versions[name] > 1), text, places)


def _joined(results: Results) -> Iterator[Document]:
    """A row that stands alone is no contract."""
    contracts = defaultdict[str, dict[int, str]](dict)
    for position, row in enumerate(results.rows):
        contracts[row.contract][position] = row.fields[0]
    for name, rows in contracts.items():
        texts = list(dict.fromkeys(rows.values()))
        starts = dict(zip(texts, accumulate((len(text) + 2 for text in texts), initial=0), strict=False))
        if len(texts) > 1:
            yield Document(name, "\n\n".join(texts), {p: (starts[t], starts[t] + len(t)) for p, t in rows.items()})


def _spans(row: GoldRow, flags: list[ScoredSpan], topic: str) -> Iterator[Item]:
    """Evidence for a hypothesis is a hit whatever verdict it is given for."""
    used = set[ScoredSpan]()
    for mark in row.marks:
        found = [span for span in flags if (topic or span.label == mark.label) and meet(span[:2], mark[:2])]
        used.update(found)
        score = max((span.score for span in found), default=None)
        yield Item("hit" if found else "miss", topic or mark.label, [mark[:2]], [span[:2] for span in found], score)
    yield from (Item("alarm", topic or s.label, [], [s[:2]], s.score) for s in flags if s not in used)


def _pairs(row: GoldRow, flags: list[ScoredSpan]) -> Iterator[Item]:
    for conflict in row.conflicts:
        marked = [*conflict.first, *conflict.second]
        if span := next((span for span in flags if finds(span, conflict)), None):
            note = f"flagged as {span.label}" * (span.label != conflict.label)
            yield Item("hit", conflict.label, marked, _sides(span), span.score, note)
        else:
            yield Item("miss", conflict.label, marked, [])
    others = [span for span in flags if not any(finds(span, conflict) for conflict in row.conflicts)]
    yield from (Item("alarm", span.label, [], _sides(span), span.score) for span in others)


def _sides(span: ScoredSpan) -> list[Place]:
    return [span[:2], *filter(None, [span.second])]


def _labels(results: Results, row: GoldRow, answer: Answer, place: Place) -> Iterator[Item]:
    """Only the positive label counts, where there is one."""
    scores = dict(zip(results.task.labels, answer.probabilities or (), strict=False))
    for label in dict.fromkeys([*row.labels, *(answer.labels or ())]):
        gold, given = label in row.labels, label in (answer.labels or ())
        if results.protocol.positive in (None, label):
            state: Literal["hit", "miss", "alarm"] = "hit" if gold and given else "miss" if gold else "alarm"
            score = round(scores[label], 2) if scores else None
            yield Item(state, label, [place] * gold, [place] * given, score, " / ".join(row.fields[1:])[:200])
