"""ConRAP's baselines: the model gives a verdict, at once or after reasoning."""

from collections.abc import Sequence
from functools import partial

from promptclf.models import Decision, Generation, Model
from promptclf.progress import Progress
from promptclf.prompting import render
from promptclf.review.ambiguity.sentences import Sentence

REASONING_TOKENS = 256


def give_verdicts(sentences: Sequence[Sentence], method: str, model: Model, progress: Progress) -> None:
    prompt = partial(render, f"ambiguity/{method}")
    for sentence in sentences:
        sentence.finding.stage = "verdict"
    if method != "direct":
        thoughts = [
            Generation(prompt(sentence=s.plain, lead_in=s.lead_in, reasoning=None), max_tokens=REASONING_TOKENS)
            for s in sentences
        ]
        for sentence, reply in zip(sentences, model.generate(thoughts, partial(progress, "Reasoning")), strict=True):
            if reply.status == "ok":
                sentence.finding.reasoning, sentence.finding.truncated = reply.text, reply.truncated
            else:
                sentence.finding.fail(reply.status, reply.error)

    ready = [sentence for sentence in sentences if sentence.finding.status == "ok"]
    decisions = [
        Decision(prompt(sentence=s.plain, lead_in=s.lead_in, reasoning=s.finding.reasoning), ["Yes", "No"])
        for s in ready
    ]
    for sentence, reply in zip(ready, model.decide(decisions, partial(progress, "Deciding")), strict=True):
        finding = sentence.finding
        if reply.status != "ok":
            finding.fail(reply.status, reply.error)
            continue
        finding.settle("ambiguous" if reply.text == "Yes" else "clear")
        if reply.probabilities:
            finding.score, finding.score_source = reply.probabilities["Yes"], "token scores"
