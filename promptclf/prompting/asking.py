"""Puts rows to a model by a method, and gathers what it says."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from promptclf.models import Brief, Decision, Generation, Message, Model, Reply, Request, Status, Usage
from promptclf.progress import Progress, no_progress
from promptclf.prompting.method import Case, Method
from promptclf.prompting.templates import Conversation, render
from promptclf.task import NONE, Example, Task

CROWDING = 0.9  # a label this probable leaves the scores of a multi-label row's other labels meaningless
ROWS_AT_ONCE = 8  # more would not fit a local model's memory. The paths of one row share its text
_CONFIDENCE = re.compile(r"confiden(?:ce|t)[^\d\n]{0,30}(\d{1,3}(?:\.\d+)?) ?%|(\d{1,3}) ?% confiden", re.IGNORECASE)


@dataclass
class Path:
    """One way to an answer: the reasoning, if any, and what the model made of the options."""

    reasoning: str | None = None
    chosen: list[str] = field(default_factory=list)
    scores: dict[str, float] | None = field(default_factory=dict)
    """For each option on offer. None if the model gives no scores."""

    @property
    def stated_confidence(self) -> float | None:
        stated = [float(a or b) / 100 for a, b in _CONFIDENCE.findall(self.reasoning or "")]
        return stated[-1] if stated and stated[-1] <= 1 else None


@dataclass(eq=False)
class Opinion:
    """All that the model said of one row."""

    case: Case
    paths: list[Path] = field(default_factory=list)
    status: Status = "ok"
    error: str | None = None
    dropped: int = 0  # examples
    truncated: bool = False
    usage: Usage = field(default_factory=Usage)

    def take(self, reply: Reply) -> bool:
        """Charge a reply to this row, which fails if the reply did."""
        self.usage += reply.usage
        self.truncated |= reply.truncated
        if reply.status != "ok" and self.status == "ok":
            self.status, self.error = reply.status, reply.error
        return reply.status == "ok"

    def keep_examples(self, examples: Sequence[Example]) -> None:
        self.dropped += len(self.case.examples) - len(examples)
        self.case = replace(self.case, examples=examples)


@dataclass(frozen=True)
class Asker:
    task: Task
    method: Method
    model: Model
    samples: int = 1
    seed: int = 0
    exhaustive: bool = False
    """Ask a multi-label row for another label after every one that it gets, not just after one that crowds."""
    progress: Progress = no_progress
    workings: dict[tuple[str, ...], Reply] = field(default_factory=dict)
    """What the model has written for examples that came with no reasoning."""

    def ask(self, cases: Sequence[Case], step: str = "Classifying") -> list[Opinion]:
        opinions = self._worked(cases)
        continued = (self.exhaustive and self.task.multi_label) or self._reasons(cases)
        if not (continued and self.model.remembers):
            self._finish(opinions, step)
            return opinions
        # A few rows at a time, so that each request finds the one before it still in the model's memory.
        size = min(max(self.model.remembers // self.samples, 1), ROWS_AT_ONCE)
        quiet = replace(self, progress=no_progress)
        for first in range(0, len(opinions), size):
            self.progress(step, first, len(opinions))
            quiet._finish(opinions[first : first + size], step)
        self.progress(step, len(opinions), len(opinions))
        return opinions

    def _reasons(self, cases: Sequence[Case]) -> bool:
        return bool(cases) and self.method.converse(self.task, cases[0]).pause is not None

    def _finish(self, pending: Sequence[Opinion], step: str) -> None:
        while pending:
            self._decide(self._reason(pending), step)
            pending = [opinion for opinion in pending if opinion.status == "too_long" and opinion.case.examples]
            for opinion in pending:
                if not self._fit(opinion):  # a server gave no limit beforehand
                    opinion.keep_examples(opinion.case.examples[: len(opinion.case.examples) // 2])
                opinion.status, opinion.error, opinion.truncated = "ok", None, False

    def first_request(self, case: Case) -> Request:
        [opinion] = self._worked([case])
        self._fit(opinion)
        return self._opening(opinion.case)

    def _worked(self, cases: Sequence[Case]) -> list[Opinion]:
        """A reasoning method needs worked examples. Where one has only its label, the model writes the working."""
        opinions = [Opinion(case) for case in cases]
        if not self._reasons([case for case in cases if case.examples]):
            return opinions
        bare = {_key(example): example for case in cases for example in case.examples if not example.reasoning}
        missing = {key: example for key, example in bare.items() if key not in self.workings}
        requests = []
        for example in missing.values():
            case = Case(tuple(example.inputs.values()), self.task.labels)
            requests.append(replace(self._generation(self.method.converse(self.task, case, example.labels)), seed=0))
        replies = self.model.generate(requests, partial(self.progress, "Working examples"))
        self.workings.update(zip(missing, replies, strict=True))
        for opinion in opinions:
            worked = [
                example.model_copy(update={"reasoning": example.reasoning or self.workings[_key(example)].text.strip()})
                for example in opinion.case.examples
            ]
            opinion.keep_examples([example for example in worked if example.reasoning])
        return opinions

    def _fit(self, opinion: Opinion) -> bool:
        """Drop examples until the model takes the prompt. Says whether any went."""
        before = opinion.dropped
        while opinion.case.examples and not self.model.fits(self._opening(opinion.case)):
            opinion.keep_examples(opinion.case.examples[:-1])
        return opinion.dropped > before

    def _opening(self, case: Case) -> Request:
        conversation = self.method.converse(self.task, case)
        return self._generation(conversation) if conversation.pause else self._decision(conversation, case, Path())

    def _generation(self, conversation: Conversation, sample: int = 0) -> Generation:
        settings = self.method.settings
        return Generation(
            conversation.messages[: conversation.pause],
            max_tokens=settings.reasoning_tokens,
            temperature=settings.temperature,
            seed=self.seed * 100 + sample if settings.temperature else 0,
        )

    def _decision(self, conversation: Conversation, case: Case, path: Path) -> Decision:
        messages = list(conversation.messages)
        options = [label for label in case.labels if label not in path.chosen] + [NONE] * self.task.multi_label
        if conversation.pause:
            messages.insert(conversation.pause, Message("assistant", path.reasoning or ""))
        if path.chosen:
            messages += render("methods/_another", chosen=path.chosen)
        plain = not (case.examples or conversation.pause)
        return Decision(
            messages, options, Brief(case.fields, [self._claims[option] for option in options]) if plain else None
        )

    @cached_property
    def _claims(self) -> dict[str, str]:
        return dict(zip(self.task.options, self.task.claims, strict=True))

    def _reason(self, opinions: Sequence[Opinion]) -> list[tuple[Opinion, Conversation, Path]]:
        """Give each row its paths, with their reasoning."""
        paths, reasoned, requests = [], [], []
        for opinion in opinions:
            conversation = self.method.converse(self.task, opinion.case)
            opinion.paths = [Path() for _ in range(self.samples if conversation.pause else 1)]
            for sample, path in enumerate(opinion.paths):
                paths.append((opinion, conversation, path))
                if conversation.pause:
                    reasoned.append((opinion, path))
                    requests.append(self._generation(conversation, sample))
        replies = self.model.generate(requests, partial(self.progress, "Reasoning"))
        for (opinion, path), reply in zip(reasoned, replies, strict=True):
            if opinion.take(reply):
                path.reasoning = reply.text.strip()
        return paths

    def _decide(self, paths: Iterable[tuple[Opinion, Conversation, Path]], step: str) -> None:
        """A multi-label row is asked for one label or none, and then again without it."""
        while paths := [item for item in paths if item[0].status == "ok"]:
            requests = [self._decision(conversation, opinion.case, path) for opinion, conversation, path in paths]
            replies = self.model.decide(requests, partial(self.progress, step))
            paths = [item for item, reply in zip(paths, replies, strict=True) if self._note(item[0], item[2], reply)]
            step = "Asking for further labels"

    def _note(self, opinion: Opinion, path: Path, reply: Reply) -> bool:
        """Record a decision. Says whether to ask for a further label."""
        if not opinion.take(reply):
            return False
        if reply.probabilities is None or path.scores is None:
            path.scores = None
        else:
            for option, score in reply.probabilities.items():
                if not (path.chosen and option == NONE):
                    path.scores[option] = max(score, path.scores.get(option, 0.0))
        if self.task.multi_label and reply.text == NONE:
            return False
        path.chosen.append(reply.text)
        crowds = self.exhaustive or not reply.probabilities or reply.probabilities[reply.text] > CROWDING
        return self.task.multi_label and crowds and len(path.chosen) < len(opinion.case.labels)


def _key(example: Example) -> tuple[str, ...]:
    return (*example.inputs.values(), *example.labels)
