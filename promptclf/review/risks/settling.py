"""Second opinions on the main risks that the scorer is in doubt about: a cross-encoder's, and a language model's."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from promptclf.classifiers import PromptClassifier
from promptclf.models import Model
from promptclf.retrieval.entailment import cross_encoder
from promptclf.review.lead_ins import standalone
from promptclf.review.results import Finding
from promptclf.review.risks.catalogue import Doubt, clause_types
from promptclf.review.risks.passages import Found
from promptclf.task import Task

DOUBT = (0.1, 0.6)  # the evidence for a type
WORDS = 150  # a longer passage keeps the scorer's answer, so a contract costs about 1,200 tokens at most
WEIGHT = 0.15  # of the cross-encoder's log-odds, beside the scorer's


def doubts(found: dict[str, Found]) -> dict[str, Doubt]:
    return {
        label: doubt
        for label, one in found.items()
        if (doubt := clause_types()[label].doubt)
        and DOUBT[0] <= one.evidence <= DOUBT[1]
        and len(_text(one).split()) <= WORDS
    }


def entailment_odds(found: Found, doubt: Doubt) -> float:
    """The log-odds that the best passage entails the type's statement. Too many tokens show nothing either way."""
    [logs] = cross_encoder().read(doubt.statement, [_text(found)])
    return doubt.level if logs is None else float(logs[0] - np.logaddexp(logs[1], logs[2]))


def shifted(found: Found, doubt: Doubt, odds: float) -> Found:
    def shift(probability: float) -> float:
        return float(expit(logit(probability) + WEIGHT * (odds - doubt.level)))

    passages = [replace(passage, score=shift(passage.score)) for passage in found.passages]
    return replace(found, passages=passages, evidence=shift(found.evidence))


def ask(model: Model, found: Found, doubt: Doubt, finding: Finding) -> list[Finding]:
    """The finding, unless the language model says No."""
    task = Task(name="risks", question=doubt.question)
    [prediction] = PromptClassifier(task, "zero_shot", model, calibrate=False, store=False).classify([_text(found)])
    finding.stage = "verdict"
    if prediction.status != "ok":
        finding.fail(prediction.status, prediction.error)
    elif prediction.probabilities:
        finding.score, finding.score_source = prediction.probabilities["Yes"], prediction.source
    else:
        finding.score, finding.score_source = 1.0, "verdict"
    return [] if prediction.labels == ["No"] else [finding]


def _text(found: Found) -> str:
    return standalone(found.passages[0].clause)
