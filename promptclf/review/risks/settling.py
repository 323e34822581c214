"""Asks a language model about the types that the scorer is in doubt about."""

from collections.abc import Sequence

from promptclf.classifiers import PromptClassifier
from promptclf.models import Model
from promptclf.prediction import Prediction
from promptclf.review.results import Finding
from promptclf.review.risks.catalogue import clause_types
from promptclf.review.risks.passages import Found
from promptclf.task import Task

DOUBT = (0.1, 0.6)  # the evidence for a type
WORDS = 700  # of passages, for a contract: about 1,200 tokens with the prompts


def doubtful(found: dict[str, Found]) -> list[str]:
    """The types that have a question, the most doubtful first, as far as their best passages fit in WORDS."""
    asked = [f for f in found.values() if clause_types()[f.label].question and DOUBT[0] <= f.evidence <= DOUBT[1]]
    labels, left = [], WORDS
    for one in sorted(asked, key=lambda f: abs(f.evidence - f.threshold)):
        if (words := len(_text(one).split())) <= left:
            labels.append(one.label)
            left -= words
    return labels


def ask(model: Model, doubts: Sequence[Found]) -> list[Prediction]:
    tasks = (Task(name="risks", question=clause_types()[one.label].question) for one in doubts)
    classifiers = (PromptClassifier(task, "zero_shot", model, calibrate=False, store=False) for task in tasks)
    return [classifier.classify([_text(one)])[0] for classifier, one in zip(classifiers, doubts, strict=True)]


def settle(finding: Finding, prediction: Prediction) -> list[Finding]:
    """The finding, unless the model says No."""
    finding.stage = "verdict"
    if prediction.status != "ok":
        finding.fail(prediction.status, prediction.error)
    elif prediction.probabilities:
        finding.score, finding.score_source = prediction.probabilities["Yes"], prediction.source
    else:
        finding.score, finding.score_source = 1.0, "verdict"
    return [] if prediction.labels == ["No"] else [finding]


def _text(found: Found) -> str:
    return found.passages[0].clause.standalone
