"""Answers test rows a contract at a time, and shares out what each contract cost."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing

from promptclf.evaluation.datasets import Row
from promptclf.evaluation.results import Answer
from promptclf.models import AnswerStore, Model, Request, StoredModel, Usage
from promptclf.models.base import Answers
from promptclf.progress import Progress


class Meter(Model):
    """Adds up what replies first cost, less the time that they took now, which the caller's clock has counted."""

    def __init__(self, model: Model, store: bool | str) -> None:
        self.model = StoredModel(model, AnswerStore(None if store is True else store)) if store else model
        self.identity, self.usage = model.identity, Usage()

    def fits(self, request: Request) -> bool:
        return self.model.fits(request)

    def answer(self, requests: Sequence[Request]) -> Answers:
        started = time.perf_counter()
        try:
            with closing(self.model.answer(requests)) as answers:
                for position, reply in answers:
                    self.usage += reply.usage
                    yield position, reply
        finally:
            self.usage += Usage(seconds=started - time.perf_counter())

    def take(self) -> Usage:
        usage, self.usage = self.usage, Usage()
        return usage


def by_contract(
    test: Sequence[Row],
    contracts: Sequence[str],
    answer: Callable[[list[Row]], Sequence[Answer]],
    meter: Meter | None,
    progress: Progress,
) -> list[Answer]:
    """`answer` is given the rows of each contract in turn."""
    siblings, answers = defaultdict(list), dict[int, Answer]()
    for position, name in enumerate(contracts):
        siblings[name].append(position)
    for positions in siblings.values():
        progress("Reviewing", len(answers), len(test))
        started, given = time.perf_counter(), answer([test[position] for position in positions])
        usage = Usage(seconds=time.perf_counter() - started) + (meter.take() if meter else Usage())
        share = {"usage": _share(usage, len(positions))}
        answers |= zip(positions, (each.model_copy(update=share) for each in given), strict=True)
    progress("Reviewing", len(test), len(test))
    return [answers[position] for position in range(len(test))]


def _share(usage: Usage, rows: int) -> Usage:
    return Usage(
        prompt_tokens=round(usage.prompt_tokens / rows),
        output_tokens=round(usage.output_tokens / rows),
        seconds=usage.seconds / rows,
        price=usage.price and usage.price / rows,
    )
