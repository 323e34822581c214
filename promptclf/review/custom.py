"""A check that is made of a user's own task, saved model or classifier."""

import difflib
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from promptclf.classifiers import Classifier, PromptClassifier
from promptclf.classifiers.supervised import is_saved_model, load_classifier
from promptclf.classifiers.supervised.window_labels import background
from promptclf.classifiers.targets import UNSTATED_QUESTION
from promptclf.classifiers.windows import Windowed
from promptclf.documents import Clause
from promptclf.errors import SettingError
from promptclf.prediction import Prediction
from promptclf.prompt_files import built_in
from promptclf.review.catalogue import CHECKS, GROUPS
from promptclf.review.check import Check, Outcome
from promptclf.review.context import ReviewContext
from promptclf.review.labelling import findings_at, likeliest_first
from promptclf.review.lead_ins import standalone
from promptclf.review.results import Finding, Stage
from promptclf.review.screening import screen
from promptclf.review.spans import span_at
from promptclf.task import Fields, Task, fold, listed


class CustomCheck(Check):
    """Each label that a sentence gets is a finding, but for the one that means "nothing here".

    `choice` is a task (a `Task`, a YAML file or a built-in task's name), which the review's language model is asked;
    a saved model's folder; or a classifier. A `Windowed` one labels the whole contract.
    """

    def __init__(self, choice: str | os.PathLike[str] | Task | Classifier) -> None:
        self.classifier, self.task, name = _resolve(choice)
        self.name = f"custom_{name}" if fold(name) in (*CHECKS, *GROUPS) else name
        words = self.name.replace("_", " ")
        self.title = words[0].upper() + words[1:]
        if len([name for name in self.task.inputs if fold(name) != "party"]) != 1:
            raise SettingError(
                f"{name} takes the inputs {listed(self.task.inputs)}, but a check gives it only the contract's text "
                "and a party. Put the other inputs in a table, and run `promptclf classify`."
            )
        self._needs_party = len(self.task.inputs) > 1
        nothing = _nothing(self.task)
        self._claims = {
            label: claim for label, claim in zip(self.task.labels, self.task.claims, strict=False) if label != nothing
        }
        self._is_search = nothing is not None  # or else it gives every sentence a label, and only describes

    def verify(self, context: ReviewContext) -> None:
        if self.classifier is None and not context.has_model:
            raise SettingError(f"The check {self.name} asks a language model, and --top 0 allows none: raise --top.")
        if self._needs_party and not context.party:
            raise SettingError(f"The check {self.name} is about a party: name yours with --party.")

    def run(self, context: ReviewContext) -> Outcome:
        self.verify(context)
        if not context.sentences:
            return Outcome([], "The contract has no sentence to classify.", {})
        if isinstance(self.classifier, Windowed):
            return self._whole(context, self.classifier)
        return self._sentences(context)

    def _sentences(self, context: ReviewContext) -> Outcome:
        classifier: Classifier
        if self.classifier is None:
            assert context.model
            classifier = PromptClassifier(self.task, model=context.model, store=False).fit()
        else:
            classifier = self.classifier._ready()
        stage, reader = _reader(classifier, context)

        def classify(sentences: list[Clause]) -> list[Prediction]:
            rows = [self._row(standalone(sentence), context) for sentence in sentences]
            return classifier.classify(rows, progress=context.progress)

        sentences, top, note = context.sentences, context.top, None
        if stage == "verdict" and self._is_search and top != "all" and 0 < top < len(sentences):
            predictions = screen(context, self._claims, top, classify)
            method = f"A search ranks the sentences by their likeness to each label. {reader} reads the likeliest."
            read: dict[Stage, int] = {"scorer": len(sentences), stage: len(predictions)}
            if len(predictions) < len(sentences):
                note = f"The model read {len(predictions)} of {len(sentences)} sentences. With --top all it reads each."
        else:
            predictions = dict(zip(sentences, classify(sentences), strict=True))
            method, read = f"{reader} reads every sentence.", {stage: len(sentences)}
        fields = self._fields(context, stage)
        findings = [f for s, said in predictions.items() for f in findings_at(s, said, self._reasons, **fields)]
        return Outcome(self._ordered(findings), method, read, note=note)

    def _whole(self, context: ReviewContext, windowed: Windowed) -> Outcome:
        contract, windowed = context.contract, windowed._ready()
        stage, reader = _reader(windowed.classifier_, context)
        prediction, strongest = windowed.locate(self._row(contract.text, context), context.progress)
        fields, findings = self._fields(context, stage), []
        shift = len(contract.text) - len(contract.text.lstrip())
        for label, (start, end) in strongest.items():
            if label in self._reasons:
                place = span_at(contract, start + shift, end + shift)
                findings += findings_at(place, prediction, {label: self._reasons[label]}, **fields)
        if prediction.status != "ok":
            findings = findings_at(context.sentences[0], prediction, {}, **fields)
        method = f"{reader} labels the whole contract. A finding shows the stretch that speaks most for its label."
        return Outcome(self._ordered(findings), method, {stage: len(windowed.split(contract.text))})

    @cached_property
    def _reasons(self) -> dict[str, str | None]:
        question = None if self.task.question == UNSTATED_QUESTION else self.task.question
        reasons = {label: self.task.descriptions.get(label, "").strip() or question for label in self._claims}
        return {label: reason and reason[0].upper() + reason[1:] for label, reason in reasons.items()}

    def _row(self, text: str, context: ReviewContext) -> Fields:
        return tuple(context.party or "" if fold(name) == "party" else text for name in self.task.inputs)

    def _fields(self, context: ReviewContext, stage: Stage) -> dict[str, Any]:
        party = context.party if self._needs_party else None
        return {"check": self.name, "stage": stage, "concern": self._is_search, "party": party}

    def _ordered(self, findings: list[Finding]) -> list[Finding]:
        return likeliest_first(findings) if self._is_search else findings


def _resolve(choice: str | os.PathLike[str] | Task | Classifier) -> tuple[Classifier | None, Task, str]:
    """The classifier unless the choice is only a task, its task, and its name."""
    if isinstance(choice, Classifier):
        task = _task_of(choice)
        return choice, task, task.name
    if isinstance(choice, str | os.PathLike):
        path = Path(choice).expanduser()
        is_built_in = os.fspath(choice).lower().replace("-", "_") in built_in("task")
        if is_saved_model(path) or (path.is_dir() and not is_built_in):
            classifier = load_classifier(path)
            return classifier, classifier.task_, path.resolve().name
        if not (is_built_in or path.is_file()):
            raise _unknown(os.fspath(choice))
    elif not isinstance(choice, Task):
        raise SettingError(f"A check is a name, a path, a Task or a promptclf classifier, not {choice!r}.")
    task = Task.load(choice)
    return None, task, task.name


def _task_of(classifier: Classifier) -> Task:
    """Without loading a language model."""
    if isinstance(classifier, Windowed) and not hasattr(classifier, "classifier_"):
        return _task_of(classifier.classifier)
    if isinstance(classifier, PromptClassifier):
        return Task.load(classifier.task)
    if not hasattr(classifier, "task_"):
        raise SettingError(f"Fit the {type(classifier).__name__} before you use it as a check.")
    return classifier.task_


def _unknown(name: str) -> SettingError:
    checks, tasks = [*CHECKS, *GROUPS], [task for task in built_in("task") if task not in CHECKS]
    hint = "".join(f" Did you mean {close!r}?" for close in difflib.get_close_matches(name.lower(), checks + tasks, 1))
    return SettingError(
        f"There is no check {name!r}.{hint} Choose from {', '.join(checks)}, "
        "or name a task (see `promptclf tasks`), a .yaml file or a saved model's folder."
    )


def _nothing(task: Task) -> str | None:
    """The option for a sentence that is of no interest: the task's own, or "Not risky" beside "Risky"."""
    if (position := background(task)) is not None:
        return task.labels[position]
    denials = {prefix + fold(label) for label in task.labels for prefix in ("no", "not", "not_", "non", "non-")}
    return task.fallback or next((label for label in task.labels if fold(label) in denials), None)


def _reader(classifier: Classifier, context: ReviewContext) -> tuple[Stage, str]:
    """The stage that a ready classifier counts as, and what a report calls it."""
    if not isinstance(classifier, PromptClassifier):
        return "scorer", "Your own classifier"
    context.model_used = context.model_used or classifier.prompter_.asker.model.identity
    return "verdict", "The language model"
