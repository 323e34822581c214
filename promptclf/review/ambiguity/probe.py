"""Judges whether a passage answers a question: a linear probe on the reader's state, behind a few rules."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import expit

from promptclf.retrieval import Reading, reader, stems
from promptclf.review.ambiguity.cues import find_cues
from promptclf.review.ambiguity.evidence import Candidate

SHIPPED = Path(__file__).with_name("probe.safetensors")
# The probe sees one passage at a time, so its logit is moved by how the passage stands among its rivals.
LEAD, LAG_WEIGHT = 0.5, 8.0
MOST_LAG = 0.2  # a passage that lags further is not worth reading

_WANTS_FIGURE = re.compile(
    r"how (?:long|much|many|often|quickly|soon|far|large)|^(?:\w+ )?when\b"
    r"|^(?:\w+ )?what (?:(?!or )\w+ ){0,4}(?:period|amount|number|deadline|percentage)|what is the deadline",
    re.I,
)
_WANTS_NAME = re.compile(r"(?:\w+ )?(?:who|whom|whose|which|where)\b", re.I)
_FIGURE = re.compile(
    r"\d|\*|\b(?:one(?! or more)|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|twenty"
    r"|(?:thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|half|daily"
    r"|(?:perpetu|annual|year|quarter|month|week)\w*)\b",
    re.I,
)
_EVENT = re.compile(
    r"\b(?:up)?on (?:the )?(?:signature|signing|execution|delivery|receipt|completion|acceptance)|\buntil\b", re.I
)
_CITATION = re.compile(r"\b(?:section|article|clause|paragraph|exhibit|schedule|annex|appendix)s? +[\w.()]+", re.I)


def best_answer(candidates: Sequence[Candidate], phrase: str) -> tuple[Candidate | None, float]:
    """The candidate most likely to answer their common question about `phrase`, and its chance of doing so."""
    best, highest = None, 0.0
    possible = [c for c in candidates if c.own or (c.lag <= MOST_LAG and not _lacks_figure(c.question, c.passage.text))]
    for candidate, reading in read(possible):
        if candidate.own:
            chance = _own_chance(candidate.question, phrase, reading)
        else:
            logit = features(candidate, reading) @ _weights()["weights"] + _weights()["bias"][0]
            chance = float(expit(logit + LEAD - LAG_WEIGHT * candidate.lag))
        if chance > highest:
            best, highest = candidate, chance
    return best, highest


def read(candidates: Sequence[Candidate]) -> list[tuple[Candidate, Reading]]:
    if not candidates:
        return []
    readings = reader().read(candidates[0].question, [(c.passage.context, c.passage.text) for c in candidates])
    return [(candidate, reading) for candidate, reading in zip(candidates, readings, strict=True) if reading]


def features(candidate: Candidate, reading: Reading) -> NDArray[np.float64]:
    """The reader's state, then signs of an answer on a scale of about one."""
    texts = [candidate.question, f"{candidate.passage.lead_in} {candidate.passage.text}", reading.answer]
    asked, passage, answer = ({word[:5] for word in words} for words in stems(texts))
    signs = [
        np.clip(reading.margin, -12, 6) / 4,
        5 * candidate.similarity,
        3 * len(asked & passage) / max(len(asked), 1),
        _lacks_figure(candidate.question, reading.answer),
        answer <= asked,
        bool(find_cues(reading.answer)),
        bool(find_cues(candidate.question)),
        candidate.defines,
    ]
    return np.concatenate([reading.state, np.array(signs, float)])


def _lacks_figure(question: str, text: str) -> bool:
    return bool(_WANTS_FIGURE.search(question)) and not (_FIGURE.search(_CITATION.sub("", text)) or _EVENT.search(text))


def _own_chance(question: str, phrase: str, reading: Reading) -> float:
    """A sentence always seems to answer its own question ("How soon?" "Promptly"): only figures and names count."""
    answer, margin = reading.answer, min(reading.margin, 4)
    asked, said = map(set, stems([question, answer]))
    if find_cues(answer) or "*" in answer or said <= asked:  # asterisks mark a redaction
        return 0.0
    if _WANTS_FIGURE.search(question):
        return 0.0 if _lacks_figure(question, answer) else float(expit(margin))
    is_name = all(word.istitle() or word in ("the", "of", "and") for word in answer.split())
    return float(expit(margin - 2)) if is_name and _WANTS_NAME.match(question) and not find_cues(phrase) else 0.0


@cache
def _weights() -> dict[str, NDArray[np.float64]]:
    return load_file(SHIPPED)
