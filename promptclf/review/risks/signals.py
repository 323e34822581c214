"""Chooses each type's likeliest units by their word scores, and describes them by what stands around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from promptclf.review.lead_ins import standalone
from promptclf.review.risks.units import Form, Unit

Floats = NDArray[np.float32]
Positions = NDArray[np.intp]

FEWEST, MOST = 4, 40  # candidates of a type in a contract
PROMISING = -0.8  # the word score from which a unit is a candidate. 0 is the SVM's boundary
FLOOR = -1.3  # the word score of a unit that cannot be of the type, or is not there
CUES = {"for": 3, "against": 2}  # at most, for a type
CUE_CHARACTERS = 2000

FORMS: dict[str, tuple[Form, ...]] = {
    "Document Name": ("title",),
    "Parties": ("party", "sentence"),
    "Agreement Date": ("date",),
    "Effective Date": ("date", "sentence"),
}


@dataclass(frozen=True)
class Signals:
    """Each has a row for each candidate."""

    units: Positions
    types: Positions
    own: Floats
    """What bears on its own type, so that a column means the same for every type."""
    others: Floats
    """Every type's word score: of the unit, and the best of its neighbours."""

    @property
    def matrix(self) -> Floats:
        return np.hstack([self.own, self.others, np.ones_like(self.own[:, :1])])


def eligible(units: Sequence[Unit], labels: Sequence[str]) -> NDArray[np.bool_]:
    """Whether each unit has a form that each type takes."""
    forms = np.array([unit.form for unit in units])
    return np.stack([np.isin(forms, FORMS.get(label, ("sentence",))) for label in labels], axis=1)


def find_signals(units: Sequence[Unit], scores: Floats, labels: Sequence[str]) -> Signals:
    allowed = eligible(units, labels)
    scores = np.where(allowed, np.maximum(scores, FLOOR), FLOOR)
    ranks = np.argsort(np.argsort(np.where(allowed, -scores, np.inf), axis=0, kind="stable"), axis=0)
    rows, types = np.nonzero(allowed & (ranks < np.where(scores > PROMISING, MOST, FEWEST)))
    padded = np.pad(scores, ((3, 3), (0, 0)), constant_values=FLOOR)
    before, after = (np.stack([padded[rows + 3 + side * step] for step in (1, 2, 3)]) for side in (-1, 1))
    near, best = np.maximum(before, after).max(axis=0), -np.sort(-padded, axis=0)[:3, types]
    each, score = np.arange(len(rows)), scores[rows, types]
    rivals = scores[rows]
    rivals[each, types] = FLOOR
    columns = [
        score,
        np.maximum(score + 0.5, 0),
        np.maximum(score, 0),
        *best,
        np.log1p(ranks[rows, types]),
        ranks[rows, types] == 0,
        before[0, each, types],
        after[0, each, types],
        near[each, types],
        _section_best(units, scores)[rows, types],
        rivals.max(axis=1),
        rows / len(units),
        np.full(len(rows), np.log(len(units)) / 3),
    ]
    shapes = np.array([_shape(unit) for unit in units])[rows]
    cues = [_cues(units[row], labels[kind]) for row, kind in zip(rows.tolist(), types.tolist(), strict=True)]
    own = np.column_stack([*columns, shapes, np.reshape(cues, (len(rows), sum(CUES.values())))]).astype(np.float32)
    return Signals(rows, types, own, np.hstack([scores[rows], near]) + 1)


def _section_best(units: Sequence[Unit], scores: Floats) -> Floats:
    """The best score in the innermost headed section around each unit."""
    starts = [next((s.start for s in unit.sections[::-1] if s.heading), unit.start) for unit in units]
    _, sections = np.unique(starts, return_inverse=True)
    best = np.full_like(scores, FLOOR)
    np.maximum.at(best, sections, scores)
    return best[sections]


def _shape(unit: Unit) -> list[float]:
    words = unit.clause.plain
    return [
        np.log(unit.end - unit.start) / 2,
        unit.form == "sentence",
        bool(unit.clause.lead_in),
        words.endswith(":"),
        words.startswith(('"', "“")),
    ]


def _cues(unit: Unit, label: str) -> list[bool]:
    text = standalone(unit.clause)[-CUE_CHARACTERS:].lower().replace("”", '"') if unit.form == "sentence" else ""
    return [bool(text and cue and cue.search(text)) for cue in _patterns(label)]


@cache
def _patterns(label: str) -> list[re.Pattern[str] | None]:
    given = _cue_file().get(label, {})
    padded = [cue for side, most in CUES.items() for cue in [*given.get(side, []), *[""] * most][:most]]
    return [re.compile(cue.replace(" .. ", ".{0,150}")) if cue else None for cue in padded]


@cache
def _cue_file() -> dict[str, dict[str, list[str]]]:
    return dict(yaml.safe_load(Path(__file__).with_name("cues.yaml").read_text(encoding="utf-8")))
