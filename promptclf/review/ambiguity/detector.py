"""Runs the stages of the ambiguity check in order."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, Self

from promptclf.documents import Contract
from promptclf.errors import SettingError
from promptclf.models import Model
from promptclf.progress import Progress, no_progress
from promptclf.retrieval import embedder, reader
from promptclf.review.ambiguity.answers import check_answers, check_answers_as_published
from promptclf.review.ambiguity.fitting import adapt, starting_scorer
from promptclf.review.ambiguity.labels import read_decisions, truths
from promptclf.review.ambiguity.merging import merge_across
from promptclf.review.ambiguity.questions import write_questions
from promptclf.review.ambiguity.scorer import Scorer, shipped_scorer
from promptclf.review.ambiguity.sentences import Sentence, is_scrap, reviewable
from promptclf.review.ambiguity.verdicts import give_verdicts
from promptclf.review.check import Check, Outcome
from promptclf.review.context import ReviewContext
from promptclf.review.results import Finding, Tier

METHODS = {
    "staged": "A trained scorer reads every sentence. Drafting rules or the language model write questions about the "
    "likeliest, and those that the contract answers are set aside.",
    "conrap": "The language model writes questions about every sentence, and puts each to the contract (ConRAP).",
    "attribute": "The language model writes questions about every sentence.",
    "direct": "The language model gives a verdict on every sentence.",
    "cot": "The language model reasons about every sentence, and gives a verdict.",
    "modified_cot": "The language model reasons about every sentence from a definition, and gives a verdict.",
}
TIERS: dict[Tier, float] = {"high": 0.8, "medium": 0.65, "low": 0.0}  # the least score of each, if it is flagged


class AmbiguityDetector(Check):
    """Finds a contract's ambiguous sentences, and the questions that they raise.

    Args:
        model: A model spec such as "local", or a loaded `Model`.
        method: One of `METHODS`. Only "staged" has a fast scorer; the others give every sentence to the model.
        top: How many flagged sentences `detect` examines, or "all". With 0, only the fast scorer runs.
        recall: The share of ambiguous sentences that the fast scorer should flag. By default it flags scores from 0.5.
        base_url: The server for an "openai:NAME" model.
        store: True for the default answer store, a path for another, False to keep nothing.
        scorer: A file from `save_scorer`, to use in place of the shipped weights, and for `fit` to start from.
        progress: Called with a step's description, the units done and the units in all.
    """

    name, title = "ambiguity", "Ambiguity"
    scorer_: Scorer

    def __init__(
        self,
        model: str | os.PathLike[str] | Model = "local",
        *,
        method: str = "staged",
        top: int | Literal["all"] = 25,
        recall: float | None = None,
        base_url: str | None = None,
        store: bool | str | os.PathLike[str] = True,
        scorer: str | os.PathLike[str] | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.model = model
        self.method = method
        self.top = top
        self.recall = recall
        self.base_url = base_url
        self.store = store
        self.scorer = scorer
        self.progress = progress

    def fit(
        self,
        sentences: Iterable[str] | os.PathLike[str],
        labels: Iterable[object] | None = None,
        groups: Iterable[Hashable] | None = None,
    ) -> Self:
        """Adapt the fast scorer. Labels are booleans, 1 and 0, or "ambiguous" and "not ambiguous" in any case.

        `groups` names each sentence's contract, so that the fit is checked on contracts that were held out.
        In place of all three, give the path of a labelled table, such as a report's decisions.
        """
        if isinstance(sentences, str | os.PathLike) and labels is None:
            return self.fit(*read_decisions([sentences]))
        if isinstance(sentences, os.PathLike) or labels is None:
            raise SettingError("Give sentences and their labels, or the path of a labelled table alone.")
        texts, truth = _strings(sentences), truths(labels)
        contracts = None if groups is None else list(groups)
        if len(truth) != len(texts) or (contracts is not None and len(contracts) != len(texts)):
            raise SettingError("There must be one label, and one group if any, for each sentence.")
        start = Scorer.load(self.scorer) if self.scorer else starting_scorer(texts)
        self.scorer_ = adapt(start, texts, truth, contracts)
        return self

    def save_scorer(self, path: str | os.PathLike[str]) -> None:
        self._scorer().save(path)

    def detect(self, contract: Contract, attachments: Iterable[Contract] = ()) -> list[Finding]:
        """The ambiguous sentences, the most ambiguous first; then those that failed, and those fully answered.

        `attachments` are other documents of the deal, whose text may answer questions. They get no findings.
        """
        return self.run(self.context(contract, attachments)).findings

    def run(self, context: ReviewContext) -> Outcome:
        sentences = [s for s in reviewable(context.contract) if self.method != "staged" or not is_scrap(s)]
        findings = self._run(context, sentences, self.top)
        read = Counter(finding.stage for finding in findings)
        read["attributes"] += read["retrieval"]
        read["scorer"] = len(findings) if self.method == "staged" else 0

        order: dict[str | None, int] = {"ambiguous": 0, None: 1, "answered": 2}
        kept = [finding for finding in findings if finding.label != "clear"]
        kept.sort(key=lambda finding: (order[finding.label], -(finding.score or 0), -len(finding.open_questions)))
        merge_across(kept)
        return Outcome(kept, METHODS[self.method], +read)

    def assess(
        self, contract: Contract, sentences: Iterable[str], attachments: Iterable[Contract] = ()
    ) -> list[Finding]:
        """One finding for each string, in order. Every flagged one is examined, unless `top` is 0."""
        context = self.context(contract, attachments)
        given = [Sentence.given(contract, text) for text in _strings(sentences)]
        return self._run(context, given, "all" if self.top else 0)

    def context(self, contract: Contract, attachments: Iterable[Contract] = ()) -> ReviewContext:
        """Checks the settings first, so that a mistake costs no download."""
        if self.method not in METHODS:
            raise SettingError(f"Unknown method {self.method!r}. Choose from {', '.join(METHODS)}.")
        if self.top != "all" and not (isinstance(self.top, int) and self.top >= 0):
            raise SettingError(f"top must be a number of sentences or 'all', not {self.top!r}.")
        if self.recall is not None:
            if self.method != "staged":
                raise SettingError(f"recall sets the fast scorer's threshold, and {self.method} has no fast scorer.")
            self._scorer().threshold(self.recall)
        model = None if self.method == "staged" and self.top == 0 else self.model
        shared: dict[str, Any] = {"base_url": self.base_url, "store": self.store, "progress": self.progress}
        return ReviewContext(contract, attachments, model=model, top=self.top, **shared)

    def _run(self, context: ReviewContext, sentences: list[Sentence], top: int | Literal["all"]) -> list[Finding]:
        chosen = self._flag(sentences)[: None if top == "all" else top] if self.method == "staged" else sentences
        if context.model:
            self._examine(context, chosen, context.model)
        findings = [sentence.finding for sentence in sentences]
        for finding in findings:
            if finding.score is None and finding.ambiguous is not None:
                finding.score, finding.score_source = float(finding.ambiguous), "verdict"
        return findings

    def _flag(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Score every sentence, and return the flagged ones, best first."""
        scorer = self._scorer()
        threshold = scorer.threshold(self.recall)
        for sentence, score in zip(sentences, scorer.score([s.plain for s in sentences]), strict=True):
            finding = sentence.finding
            finding.score, finding.score_source = float(score), "trained model"
            if score >= threshold:
                finding.tier = next(tier for tier, least in TIERS.items() if score >= least)
            finding.settle("ambiguous" if finding.tier else "clear")
        return sorted((s for s in sentences if s.finding.ambiguous), key=lambda s: -(s.finding.score or 0))

    def _examine(self, context: ReviewContext, sentences: Sequence[Sentence], model: Model) -> None:
        if self.method in ("direct", "cot", "modified_cot"):
            give_verdicts(sentences, self.method, model, context.progress)
            return
        if self.method == "staged":  # a refused download should not come after minutes of the model's work
            embedder(), reader()
        write_questions(context.contract, sentences, model, self.method == "staged", context.progress)
        asking = [sentence for sentence in sentences if sentence.finding.questions]
        if self.method == "attribute" or not asking:
            return
        check = check_answers if self.method == "staged" else check_answers_as_published
        check(context, asking)
        for finding in (sentence.finding for sentence in asking):
            finding.stage = "retrieval"
            if finding.status == "ok" and not finding.open_questions:
                finding.settle("answered")

    def _scorer(self) -> Scorer:
        if hasattr(self, "scorer_"):
            return self.scorer_
        return Scorer.load(self.scorer) if self.scorer else shipped_scorer()


def _strings(sentences: Iterable[str]) -> list[str]:
    if isinstance(sentences, str):
        raise SettingError("Give a list of sentences, not one string.")
    texts = list(sentences)
    for row, text in enumerate(texts):
        if not isinstance(text, str) or not text.strip():
            raise SettingError(f"Sentence {row} is {text!r}, not text.")
    return texts
