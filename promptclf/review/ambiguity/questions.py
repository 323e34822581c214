"""Stage 1 of ConRAP: lists what is unclear in a sentence, with a question for each point."""

import re
from collections.abc import Sequence
from functools import partial

from promptclf.documents import Contract
from promptclf.models import Generation, Model
from promptclf.models.specs import DEFAULT_REPO
from promptclf.progress import Progress
from promptclf.prompting import render
from promptclf.review.ambiguity.asking import ask_by_rule, sets_task
from promptclf.review.ambiguity.attributes import Attributes, Missing, Point, Vague, at_most
from promptclf.review.ambiguity.cues import cue_phrases, cue_reason
from promptclf.review.ambiguity.merging import distinct
from promptclf.review.ambiguity.sentences import Sentence
from promptclf.review.results import Question, Span
from promptclf.review.spans import locate

MOST_POINTS = 4
TOKENS_A_POINT = 45


def is_default(model: Model) -> bool:
    """Whether this is the small default model, which rules and the reader outdo."""
    return model.identity.startswith(DEFAULT_REPO.partition("/")[2])


def write_questions(
    contract: Contract, sentences: Sequence[Sentence], model: Model, guided: bool, progress: Progress
) -> None:
    """`guided` adds worked examples and cues to the published zero-shot prompt, and drops unsound points.

    The rules ask better questions than the default model, so it is only asked what a task leaves out.
    """
    rules_first = guided and is_default(model)
    for sentence in sentences:
        sentence.finding.stage = "attributes"
        sentence.finding.questions = _by_rule(contract, sentence) if rules_first else []
    asked = [s for s in sentences if not rules_first or (not s.finding.questions and sets_task(s.plain))]
    requests = [_request(s, {} if rules_first else cue_phrases(s.plain), guided) for s in asked]
    terms = {definition.term.lower() for definition in contract.definitions}
    known = set(re.findall(r"\w+", contract.text.lower()))
    for sentence, reply in zip(asked, model.generate(requests, partial(progress, "Writing questions")), strict=True):
        finding = sentence.finding
        if reply.status != "ok":
            finding.fail(reply.status, reply.error)
            continue
        points = Attributes.model_validate_json(reply.text).points
        finding.truncated = reply.truncated
        whole = points[:-1] if reply.truncated else points
        sound = [point for point in whole if not (guided and _is_unsound(point, known, terms, sentence))]
        finding.questions = distinct([_question(contract, sentence, point) for point in sound])
        if points and not sound:  # the model did not clear the sentence, so it stays flagged
            finding.questions = _by_rule(contract, sentence)
        finding.settle("ambiguous" if points else "clear")


def _request(sentence: Sentence, cues: dict[str, str], guided: bool) -> Generation:
    room = min(max(len(cues), 2 if cues else 1), MOST_POINTS) if guided else MOST_POINTS
    template = "ambiguity/guided" if guided else "ambiguity/attribute"
    messages = render(template, sentence=sentence.plain, lead_in=sentence.lead_in, cues=cues)
    return Generation(messages, at_most(room), max_tokens=(room + 1) * TOKENS_A_POINT, quotes_from=sentence.plain)


def _is_unsound(point: Point, known: set[str], terms: set[str], sentence: Sentence) -> bool:
    """Small models call figures and defined terms vague, and borrow parties from the prompt's examples."""
    if isinstance(point, Vague) and not cue_reason(point.vague):
        words = point.vague.lower().removeprefix("the ").removeprefix("this ")
        if words in terms or re.search(r"\b\d", words):
            return True
    names = {name.lower() for name in re.findall(r"(?<=[a-z] )[A-Z][a-z]+\b", point.question)}
    return any(name.removesuffix("s") not in sentence.plain.lower() for name in names - known)


def _by_rule(contract: Contract, sentence: Sentence) -> list[Question]:
    questions = ask_by_rule(sentence.plain, sentence.lead_in)
    sentence.by_rule.update((asked.question, asked.verb) for asked in questions)
    return [
        Question(
            text=asked.question,
            kind=asked.rule.kind,
            reason=f"“{asked.phrase}” {asked.rule.why}.",
            phrase=_place(contract, sentence, asked.phrase, sentence.plain[: asked.start].count(asked.phrase)),
        )
        for asked in questions
    ]


def _place(contract: Contract, sentence: Sentence, words: str, earlier: int = 0) -> Span | None:
    """Where the sentence has these words, after so many earlier uses of them."""
    start, span = sentence.finding.start, None
    for _ in range(earlier + 1):
        if start is not None and (found := locate(contract, words, start, sentence.finding.end)):
            start, span = found.end, found
    return span


def _question(contract: Contract, sentence: Sentence, point: Point) -> Question:
    if isinstance(point, Missing):
        return Question(text=point.question, kind="missing", reason=f"Not stated: {point.missing.strip(' .')}.")
    words = (point.vague if isinstance(point, Vague) else point.reference).strip()
    phrase = _place(contract, sentence, words)
    # A server cannot be made to quote exactly, and words that are not in the sentence are never shown as a quote.
    subject = f"“{words}”" if words and (phrase or words in sentence.plain) else "The wording"
    if isinstance(point, Vague):
        reason = f"{subject} {cue_reason(words) or 'is not spelt out'}."
        return Question(text=point.question, kind="vague", reason=reason, phrase=phrase)
    reason = f"{subject} could refer to more than one thing."
    return Question(text=point.question, kind="reference", reason=reason, phrase=phrase)
