"""Puts each statement to a language model with its nearest passages, and takes the model's word."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from pydantic import BaseModel

from promptclf.models import Generation, Model, Reply
from promptclf.prompting import render
from promptclf.review.checklist.search import search
from promptclf.review.checklist.verdict import NOT_MENTIONED, Evidence, Verdict
from promptclf.review.context import ReviewContext
from promptclf.review.passages import Passage
from promptclf.task import Task

PASSAGES = 12
MAX_TOKENS = 300


class Answer(BaseModel):
    reasoning: str
    passages: list[int]
    label: Literal["Entailment", "Contradiction", "Not mentioned"]


def ask(context: ReviewContext, model: Model, statements: Sequence[str]) -> list[Verdict]:
    task = Task.load("contract_nli")
    found = [[context.passages[p] for p in sorted(ranking[:PASSAGES])] for ranking in search(context, statements)]
    prompts = [
        render("checklist/verdict", task=task, parties=context.contract.parties, passages=passages, statement=statement)
        for statement, passages in zip(statements, found, strict=True)
    ]
    requests = [Generation(prompt, Answer, MAX_TOKENS) for prompt in prompts]
    replies = model.generate(requests, partial(context.progress, "Checking statements"))
    return list(map(_verdict, replies, found, strict=True))


def _verdict(reply: Reply, passages: Sequence[Passage]) -> Verdict:
    if reply.status != "ok":
        return Verdict("verdict", status=reply.status, error=reply.error)
    if reply.truncated:  # the label comes last, so it was not the model's choice
        return Verdict("verdict", status="too_long", error="The model ran out of tokens before it gave its answer.")
    answer = Answer.model_validate_json(reply.text)
    numbers = [] if answer.label == NOT_MENTIONED else list(dict.fromkeys(answer.passages))
    if answer.label != NOT_MENTIONED and not (numbers and all(1 <= n <= len(passages) for n in numbers)):
        return Verdict("verdict", status="invalid", error="The model cited no passage, or one that it was not shown.")
    cited = [passages[number - 1] for number in numbers]
    evidence = [Evidence(passage.start, passage.end, 1 / rank, True) for rank, passage in enumerate(cited, 1)]
    return Verdict("verdict", answer.label, evidence=evidence, reasoning=answer.reasoning)
