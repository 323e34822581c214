"""A review's check as a system: `{check: NAME, model: null, refit: false, SETTING: VALUE}`.

`model` is a spec, or null for no language model. Other keys go to the check's constructor. The test rows are grouped
by contract, and each contract gets one `ReviewContext`, whose time and tokens are shared out among its rows.

An adapter is a module beside this one with the check's name, holding a subclass named like `RisksChecking`:

    class RisksChecking(Checking):
        check_class, datasets, source = RisksCheck, ("cuad",), "row"

        def saw(self, row: Row) -> bool:
            return row.split != "test"

        def answers(self, check: RisksCheck, reading: Reading) -> list[Answer]:
            findings = check.run(reading.context).findings
            kept = [finding for finding in findings if finding.label in self.dataset.task.labels]
            answer = Answer(labels=sorted({f.label for f in kept}), spans=[span_of(f) for f in kept])
            return [failure(findings) or answer for _ in reading.rows]

An `Answer` has `labels` of `self.dataset.task`, and may have `probabilities` (`rounded`, in the task's order) with
their `source`, `reasoning`, and `spans`. Spans need `source = "row"`. Give them with the contract's offsets, which
are mapped to the row's. Add runners-up with `flagged=False`, since a ranking's metrics reward them: the best
`RUNNERS_UP` of each label are kept.

- `cuad` with `level: contract`: a span's label is the clause type and its score a probability (`span_aupr`,
  `span_precision_at_80`).
- `contract_nli`: `row.fields[1]` is the hypothesis. Give each row its own ranked spans under any one label, even if
  the answer is Not mentioned (`evidence_map`).
- `norm_conflicts` with `level: contract`: a span with `second` is a pair, and its label the kind (`pairs_found`,
  `other_pairs`).
"""

import inspect
import time
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, Literal

from promptclf.documents import parse_contract
from promptclf.documents.reading import from_text
from promptclf.errors import SettingError
from promptclf.evaluation.config import System
from promptclf.evaluation.datasets import Dataset, Row
from promptclf.evaluation.marks import Place, ScoredSpan
from promptclf.evaluation.results import Answer, Fit
from promptclf.evaluation.splits import contracts_of
from promptclf.evaluation.systems.base import MODEL_OPTIONS, Contender, ModelChoice, check_names, refuse, rounded
from promptclf.evaluation.systems.checks.reading import Reading
from promptclf.evaluation.systems.metering import Meter, by_contract
from promptclf.models import Usage
from promptclf.progress import Progress
from promptclf.prompt_files import PROMPTS
from promptclf.review.check import Check
from promptclf.review.context import ReviewContext
from promptclf.review.results import Finding

__all__ = ["Checking", "Reading", "failure", "rounded", "span_of"]

RUNNERS_UP = 20  # as many as CUAD's own systems give for a clause type


class Checking(Contender):
    kind = "check"

    check_class: ClassVar[type[Check]]
    datasets: ClassVar[tuple[str, ...]]
    """The names of those that it can be scored on."""
    source: ClassVar[Literal["row", "contract_text", "siblings"]]
    """The contract is a row's first input; or the data set's `contract_text`; or all its rows, a paragraph each."""
    prompts: ClassVar[tuple[str, ...]] = ()
    """What it uses in prompts/ outside the folder of its name, such as "tasks/cuad.yaml"."""
    refit: bool = False
    """The default of the key `refit`. If true, `fitted` makes the check in each fold."""

    @abstractmethod
    def answers(self, check: Any, reading: Reading) -> list[Answer]:
        """Run the check on `reading.context`, and answer each of `reading.rows`."""

    @abstractmethod
    def saw(self, row: Row) -> bool:
        """Whether the shipped weights were fitted or tuned on this row. If so, only a refit is scored on it."""

    def fitted(self, train: Sequence[Row], validation: Sequence[Row], progress: Progress) -> tuple[Check, int]:
        """A check with `self.options` that is fitted on no other rows than these, and how many it took."""
        raise NotImplementedError

    def check_data(self) -> None:
        """Raise SettingError if `self.dataset` does not suit. Extend it to ask for more than a name."""
        if self.dataset.name not in self.datasets:
            raise SettingError(f"The {self.name} check is scored on {' or '.join(self.datasets)}.")
        if self.source == "row" and not any(row.marks or row.conflicts for row in self.dataset.rows):
            raise SettingError(f"The {self.name} check reads whole contracts: give the data `level: contract`.")

    def __init__(self, system: System, dataset: Dataset, tested: Sequence[Row], seed: int) -> None:
        self.name, self.dataset, self.seed, self.options = system.check or "", dataset, seed, system.parameters
        refuse(system, "raw", "order", "context")
        can_refit = type(self).fitted is not Checking.fitted
        own = ["model", "store", "max_cost", *MODEL_OPTIONS, *["refit"] * can_refit]
        check_names(self.options, [*own, *inspect.signature(self.check_class).parameters])
        self.refit, self.store = self.options.pop("refit", self.refit), self.options.pop("store", True)
        if not isinstance(self.refit, bool):
            raise SettingError(f"refit must be true or false, not {self.refit!r}.")
        if not self.refit:
            refuse(system, "curve", "train_limit")
        self.choice = ModelChoice(self.options) if self.options.get("model", "local") is not None else None
        self.options = {key: value for key, value in self.options.items() if key not in own}
        self.check_data()
        self.shipped = self.check_class(**self.options)
        if not self.refit and (seen := sum(map(self.saw, tested))):
            remedy = "give `refit: true`" if can_refit else "keep to the official test split"
            raise SettingError(f"The {self.name} check was fitted on {seen:,} of the test rows: {remedy}.")

    def settings(self) -> dict[str, Any]:
        model = self.choice.settings() if self.choice else {"model": None}
        return self.options | model | {"check": self.name, "refit": self.refit, "files": self._files()}

    def run(
        self, train: Sequence[Row], validation: Sequence[Row], test: Sequence[Row], progress: Progress
    ) -> tuple[Fit, list[Answer]]:
        check, fit, started = self.shipped, Fit(labels=0), time.perf_counter()
        if self.refit:
            check, labels = self.fitted(train, validation, progress)
            fit = Fit(labels=labels, usage=Usage(seconds=time.perf_counter() - started))
        meter = Meter(self.choice.load(progress), self.store) if self.choice else None
        self.model = meter.identity if meter else None
        # Versions of one contract share a name, but each is read by itself.
        names = [row.fields[0] for row in test] if self.source == "row" else contracts_of(test)
        return fit, by_contract(test, names, partial(self._review, check, meter), meter, progress)

    def _review(self, check: Check, meter: Meter | None, rows: Sequence[Row]) -> list[Answer]:
        text, places = self._text(rows[0])
        context = ReviewContext(parse_contract(text, rows[0].contract or "contract"), model=meter, store=False)
        reading = Reading(context, rows, text, places)
        return [
            answer.model_copy(update={"spans": answer.spans and list(map(reading.in_row, _best(answer.spans)))})
            for answer in self.answers(check, reading)
        ]

    def _text(self, row: Row) -> tuple[str, dict[str, Place]]:
        if self.source == "contract_text" and self.dataset.contract_text:
            return self.dataset.contract_text(row.contract or ""), {}
        texts = self._siblings[row.contract] if self.source == "siblings" and row.contract else [row.fields[0]]
        places, start = dict[str, Place](), 0
        for text in texts:
            end = start + len(from_text(text, markdown=False).text)
            places.setdefault(text, (start, end))
            start = end + 2
        return "\n\n".join(texts), places

    @cached_property
    def _siblings(self) -> dict[str | None, list[str]]:
        """From the whole data set, so that a row's answer does not depend on the sample that it is in."""
        texts = defaultdict(list)
        for contract, text in dict.fromkeys((row.contract, row.fields[0]) for row in self.dataset.rows):
            texts[contract].append(text)
        return texts

    def _files(self) -> list[Path]:
        """The check's code, weights and prompts, and its adapter."""
        review = Path(inspect.getfile(Check)).parent
        roots = [*review.glob(f"{self.name}*"), PROMPTS / self.name, *(PROMPTS / name for name in self.prompts)]
        files = [file for root in roots for file in (root, *root.rglob("*")) if file.is_file()]
        return [Path(inspect.getfile(type(self))), *sorted(file for file in files if file.suffix != ".pyc")]


def failure(findings: Iterable[Finding]) -> Answer | None:
    """The answer of a row that rests on these findings, if any of them failed."""
    return next((Answer(status=f.status, error=f.error) for f in findings if f.status != "ok"), None)


def span_of(finding: Finding, flagged: bool = True, pair: bool = False) -> ScoredSpan:
    """With `pair`, its first related span is the other side."""
    assert finding.start is not None and finding.end is not None
    second = (finding.related[0].start, finding.related[0].end) if pair else None
    score = 1.0 if finding.score is None else finding.score
    return ScoredSpan(finding.start, finding.end, finding.label or "", score, flagged, second)


def _best(spans: Iterable[ScoredSpan]) -> list[ScoredSpan]:
    """Every flag and each label's best runners-up, with scores that are short to save."""
    kept, taken = [], Counter[str]()
    for start, end, label, score, flagged, second in sorted(spans, key=lambda span: -span.score):
        taken[label] += not flagged
        if flagged or taken[label] <= RUNNERS_UP:
            kept.append(ScoredSpan(int(start), int(end), label, float(f"{score:.6g}"), bool(flagged), second))
    return kept
