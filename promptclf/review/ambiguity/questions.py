"""Stage 1 of ConRAP: the attribute prompt lists what is unclear in a sentence, with a question for each point."""

import re
from collections.abc import Sequence
from functools import partial

from promptclf.documents import Contract
from promptclf.models import Generation, Model
from promptclf.progress import Progress
from promptclf.prompting import render
from promptclf.review.ambiguity.attributes import Attributes, Missing, Point, Vague, at_most
from promptclf.review.ambiguity.cues import cue_phrases, cue_reason
from promptclf.review.ambiguity.merging import distinct
from promptclf.review.ambiguity.sentences import Sentence
from promptclf.review.results import Question
from promptclf.review.spans import locate

MOST_POINTS = 4
TOKENS_A_POINT = 45


def write_questions(
    contract: Contract, sentences: Sequence[Sentence], model: Model, guided: bool, progress: Progress
) -> None:
    """`guided` adds worked examples and cues to the published zero-shot prompt, and drops unsound points."""
    requests = [attribute_request(sentence, guided) for sentence in sentences]
    terms = {definition.term.lower() for definition in contract.definitions}
    known = set(re.findall(r"\w+", contract.text.lower()))
    for sentence, reply in zip(
        sentences, model.generate(requests, partial(progress, "Writing questions")), strict=True
    ):
        finding = sentence.finding
        finding.stage = "attributes"
        if reply.status != "ok":
            finding.fail(reply.status, reply.error)
            continue
        points = Attributes.model_validate_json(reply.text).points
        finding.truncated = reply.truncated
        whole = points[:-1] if reply.truncated else points
        sound = [point for point in whole if not (guided and _is_unsound(point, known, terms, sentence))]
        finding.questions = distinct([_question(contract, sentence, point) for point in sound])
        if points and not sound:  # the model did not clear the sentence, so it stays flagged
            stock = [
                Vague(vague=cue, question=f"What exactly is meant by “{cue}”?") for cue in cue_phrases(sentence.plain)
            ]
            finding.questions = [_question(contract, sentence, point) for point in stock[:MOST_POINTS]]
        finding.settle("ambiguous" if points else "clear")


def attribute_request(sentence: Sentence, guided: bool) -> Generation:
    cues = cue_phrases(sentence.plain)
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


def _question(contract: Contract, sentence: Sentence, point: Point) -> Question:
    if isinstance(point, Missing):
        return Question(text=point.question, kind="missing", reason=f"Not stated: {point.missing.strip(' .')}.")
    words = (point.vague if isinstance(point, Vague) else point.reference).strip()
    finding = sentence.finding
    phrase = None if finding.start is None else locate(contract, words, finding.start, finding.end)
    # A server cannot be made to quote exactly, and words that are not in the sentence are never shown as a quote.
    subject = f"“{words}”" if words and (phrase or words in sentence.plain) else "The wording"
    if isinstance(point, Vague):
        reason = f"{subject} {cue_reason(words) or 'is not spelt out'}."
        return Question(text=point.question, kind="vague", reason=reason, phrase=phrase)
    reason = f"{subject} could refer to more than one thing."
    return Question(text=point.question, kind="reference", reason=reason, phrase=phrase)
