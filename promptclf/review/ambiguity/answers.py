"""Stage 2 of ConRAP: each question is put to the contract, and set aside if the contract answers it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from promptclf.models import Decision, Message
from promptclf.prompting import render
from promptclf.retrieval import PassageIndex, stems
from promptclf.review.ambiguity.definitions import defining
from promptclf.review.ambiguity.evidence import Candidate, EvidenceFinder
from promptclf.review.ambiguity.probe import best_answer
from promptclf.review.ambiguity.questions import is_default
from promptclf.review.ambiguity.sentences import Sentence
from promptclf.review.context import ReviewContext
from promptclf.review.passages import Passage, chunks
from promptclf.review.results import Question
from promptclf.review.spans import span_at

# Setting an open question aside is the worse error.
LEAST_CHANCE_BY_RULE = 0.9  # a rule asks what a vague phrase means, which a contract seldom says
LEAST_CHANCE_ALONE = 0.75  # by the probe, if no language model is asked
LEAST_CHANCE = 0.4  # by the probe, for the language model to be asked
LEAST_ODDS = 1.5  # the probe's odds times the model's
PUBLISHED_CHUNKS = 4


@dataclass(frozen=True)
class _Claim:
    """That these passages answer the question."""

    sentence: Sentence
    question: Question
    passages: list[Passage]
    prompt: list[Message]
    odds: float = 1.0  # before the language model is asked


def check_answers(context: ReviewContext, sentences: Sequence[Sentence]) -> None:
    """A definition settles some questions. The rest are put to a search and the reader, and then to the model.

    The default model is not asked: it takes seconds a passage, and a higher bar for the probe does as well.
    """
    asked = []
    for sentence in sentences:
        for question in sentence.finding.questions:
            if definition := defining(context.documents, question, sentence.finding):
                question.answered, question.evidence = True, [definition]
            else:
                asked.append((sentence, question))
    if not asked:
        return
    alone = context.model is None or is_default(context.model)
    claims = _claims(context, asked, LEAST_CHANCE_ALONE if alone else LEAST_CHANCE)
    for claim in claims if alone else _upheld(context, claims):
        _set_aside(context, claim)


def _claims(context: ReviewContext, asked: list[tuple[Sentence, Question]], least: float) -> list[_Claim]:
    """The reader looks at a few short passages for each question. The likeliest needs a chance of `least`."""
    context.progress("Searching the contract", 0, len(asked))
    finder, claims = EvidenceFinder(context), []
    for done, (sentence, question) in enumerate(asked, 1):
        phrase = question.phrase.text if question.phrase else ""
        candidates = [c for c in finder.candidates(question.text, sentence) if _could_answer(c, sentence)]
        best, chance = best_answer(candidates, phrase)
        if best and chance >= (LEAST_CHANCE_BY_RULE if question.text in sentence.by_rule else least):
            prompt = render("ambiguity/answered", passage=best.passage.in_context, question=question.text)
            claims.append(_Claim(sentence, question, [best.passage], prompt, chance / (1 - chance) / LEAST_ODDS))
        context.progress("Searching the contract", done, len(asked))
    return claims


def _could_answer(candidate: Candidate, sentence: Sentence) -> bool:
    """A rule has read its own sentence, and asks in its words: an answer repeats half of those, and their verb."""
    if (verb := sentence.by_rule.get(candidate.question)) is None:
        return True
    asked, own, said, act = map(set, stems([candidate.question, sentence.plain, candidate.passage.in_context, verb]))
    return not candidate.own and act <= said and 2 * len(asked & own & said) >= len(asked & own)


def check_answers_as_published(context: ReviewContext, sentences: Sequence[Sentence]) -> None:
    """The language model reads the four nearest chunks for every question."""
    asked = [(sentence, question) for sentence in sentences for question in sentence.finding.questions]
    claims = []
    pieces = [piece for name, document in context.documents.items() for piece in chunks(document, name)]
    rankings = PassageIndex([piece.text for piece in pieces]).dense([q.text for _, q in asked], PUBLISHED_CHUNKS)
    for (sentence, question), ranking in zip(asked, rankings, strict=True):
        found = [pieces[position] for position in ranking]
        prompt = render("ambiguity/answered_in_chunks", chunks=[piece.text for piece in found], question=question.text)
        claims.append(_Claim(sentence, question, found, prompt))
    for claim in _upheld(context, claims):
        _set_aside(context, claim)


def _upheld(context: ReviewContext, claims: list[_Claim]) -> Iterator[_Claim]:
    """Those that the language model agrees with. A failed request fails its sentence."""
    model, progress = context.model_for_attachments, context.progress
    assert model is not None
    decisions = [Decision(claim.prompt, ["Yes", "No"]) for claim in claims]
    for claim, reply in zip(claims, model.decide(decisions, partial(progress, "Checking answers")), strict=True):
        if reply.status != "ok":
            claim.sentence.finding.fail(reply.status, reply.error)
            continue
        yes = reply.probabilities["Yes"] if reply.probabilities else float(reply.text == "Yes")
        if claim.odds * yes >= 1 - yes:
            yield claim


def _set_aside(context: ReviewContext, claim: _Claim) -> None:
    claim.question.answered = True
    claim.question.evidence = [
        span_at(context.documents[p.document], p.start, p.end, p.document) for p in claim.passages
    ]
