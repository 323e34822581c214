"""Trained heads for ContractNLI's 17 points (Koreeda and Manning 2021).

Linear models score each piece for each point. A second model ranks the best pieces by those scores and their
neighbours'. A third gives the verdict, from the best rank and from a model of the best pieces' words.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from promptclf.review import weights
from promptclf.review.checklist.grams import Bags, Vocabulary
from promptclf.review.checklist.pieces import Piece
from promptclf.review.checklist.reversals import is_unraised, reverses
from promptclf.review.checklist.verdict import (
    CONTRADICTION,
    ENTAILMENT,
    LABELS,
    NOT_MENTIONED,
    SILENT,
    Evidence,
    Verdict,
)
from promptclf.review.weights import Array

RANKED = 20  # pieces for each point
MOST_SHOWN = 4  # besides their lead-ins
_LOW = -9.0  # the logit of a neighbour that is not there
_SAME = {"shall": "must", "will": "must", "can": "may", "license": "licence", "advisors": "advisers"}


def wording(statement: str) -> str:
    """Without what cannot change its meaning. A statement that is merely like a trained one stays different."""
    words = re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", statement.casefold()))
    return " ".join(_SAME.get(word, word) for word in words if word not in ("the", "this"))


@dataclass(frozen=True)
class Scores:
    """The linear models' logits: pieces x points, but `labels`, which is points x labels."""

    own: Array
    led: Array
    heading: Array
    labels: Array


def score(arrays: dict[str, Array], vocabulary: Vocabulary, bags: Bags) -> Scores:
    own, led = (x @ arrays[name] + arrays[f"{name}_bias"] for name, x in (("own", bags.own), ("led", bags.led)))
    pooled = vocabulary.pooled(bags, own)
    labels = np.vstack([row @ matrix for row, matrix in zip(pooled, arrays["labels"], strict=True)])
    return Scores(own, led, bags.heading @ arrays["own"], labels + arrays["labels_bias"])


def rank_features(pieces: Sequence[Piece], scores: Scores) -> tuple[NDArray[np.intp], Array]:
    """The positions of each point's best pieces, as ranks x points, and the features of each."""
    own, led = scores.own, scores.led
    item, led_item, lead, sibling = (np.full_like(own, _LOW) for _ in range(4))
    links = np.array([(row, column) for row, piece in enumerate(pieces) for column in piece.leads], int)
    items, leads = links.reshape(-1, 2).T
    np.maximum.at(item, leads, own[items])
    np.maximum.at(led_item, leads, led[items])
    np.maximum.at(lead, items, own[leads])
    sibling[items] = led_item[[pieces[row].leads[-1] for row in items]]
    best = np.maximum(own + led, item + led_item) / 2  # a lead-in is evidence whenever one of its items is
    padded = np.pad(own, ((1, 1), (0, 0)), constant_values=_LOW)
    logits = [own, led, 2 * scores.heading, item, led_item, lead, sibling, best, best - best.max(0), own - own.max(0)]
    logits += [padded[:-2], padded[2:], np.broadcast_to(own.max(1, keepdims=True), own.shape)]
    is_lead = np.isin(np.arange(len(pieces)), leads)
    forms = np.array(
        [
            [is_lead[n], bool(p.leads), p.is_sentence, np.log1p(len(p.text.split())) / 2, p.text.endswith(":")]
            for n, p in enumerate(pieces)
        ]
    )
    rows, points = np.argsort(-best, axis=0, kind="stable")[:RANKED], np.arange(own.shape[1])
    ranks, columns = np.indices(rows.shape)
    parts = [np.stack(logits, -1)[rows, points] / 4, forms[rows], np.expand_dims(np.log1p(ranks), -1)]
    return rows, np.concatenate([*parts, np.eye(len(points))[columns]], axis=-1)


def verdict_features(scores: Scores, ranked: Array) -> Array:
    """A row for each point. A contract that makes many of the points probably makes a doubtful one too."""
    top = np.maximum(ranked.max(axis=0), _LOW)
    whole = np.tile([np.log(min(len(scores.own), 300)), 3 * expit(top).mean()], (len(top), 1))
    return np.column_stack([top, scores.own.max(axis=0), scores.labels, whole, np.eye(len(top))])


class Heads:
    def __init__(self) -> None:
        self._arrays, values = weights.read("checklist/heads")
        self._vocabulary = Vocabulary(values["terms"], self._arrays["idf"])
        self._statements = [texts[0] for texts in values["statements"]]
        self._points = {wording(text): point for point, texts in enumerate(values["statements"]) for text in texts}

    def point(self, statement: str) -> int | None:
        return self._points.get(wording(statement))

    def judge(self, pieces: Sequence[Piece]) -> list[Verdict]:
        """One for each point."""
        arrays = self._arrays
        if not pieces:
            return [SILENT] * len(arrays["labels"])
        scores = score(arrays, self._vocabulary, self._vocabulary.bags(pieces))
        rows, features = rank_features(pieces, scores)
        ranked = features @ arrays["rank"] + arrays["rank_bias"]
        chances = softmax(verdict_features(scores, ranked) @ arrays["verdict"] + arrays["verdict_bias"], axis=1)
        verdicts = []
        for statement, positions, logits, row in zip(self._statements, rows.T, ranked.T, chances, strict=True):
            label, found = LABELS[row.argmax()], dict(zip(positions.tolist(), expit(logits).tolist(), strict=True))
            best = pieces[positions[logits.argmax()]]
            if reverses(statement, " ".join(piece.text for piece in (*(pieces[n] for n in best.leads), best))):
                verdicts.append(Verdict("rules", CONTRADICTION, evidence=_evidence(pieces, found, True)))
            elif label == ENTAILMENT and is_unraised(statement, [piece.text for piece in pieces]):
                verdicts.append(Verdict("rules", NOT_MENTIONED, evidence=_evidence(pieces, found, False)))
            else:
                evidence = _evidence(pieces, found, label != NOT_MENTIONED)
                verdicts.append(Verdict("scorer", label, dict(zip(LABELS, row.tolist(), strict=True)), evidence))
        return verdicts


def _evidence(pieces: Sequence[Piece], chances: dict[int, float], mentioned: bool) -> list[Evidence]:
    """An item is shown before its lead-in, and never without it."""
    ranking = sorted(chances, key=lambda position: -chances[position])
    shown: list[int] = []
    if mentioned:
        best = next((position for position in ranking[:3] if ranking[0] in pieces[position].leads), ranking[0])
        shown = [best, *(position for position in ranking[:MOST_SHOWN] if chances[position] >= 0.5)]
        shown += [lead for position in shown for lead in pieces[position].leads]
    order = dict.fromkeys([*shown, *ranking])
    return [Evidence(pieces[n].start, pieces[n].end, chances.get(n, 0.0), n in shown) for n in order]


@cache
def shipped_heads() -> Heads:
    return Heads()
