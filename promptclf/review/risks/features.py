"""A unit's words, as hashed features."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import Stemmer
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from promptclf.documents import Contract
from promptclf.review.risks.units import Unit

LEAD_IN_WORDS = 40
PAIR_REACH = 5  # words, not counting those of _SLIGHT

_TOKEN = re.compile(r"[a-z]+|\d[\d,.]*|\*+|[%$]")
_NUMBERS = "one two three four five six seven eight nine ten twelve fifteen eighteen twenty thirty forty fifty sixty"
_ALIKE = dict.fromkeys(f"{_NUMBERS} ninety hundred thousand million".split(), "#")
_ALIKE |= {"will": "shall", "company": "party", "the": "", "a": "", "an": "", "s": ""}
_SLIGHT = frozenset(
    "of to and or in by for with as such this that be is are it on at from which under herein hereund agreement "  # noqa: SIM905
    "section has have been".split()
)


def hashed(contract: Contract, units: Sequence[Unit]) -> sparse.csr_matrix:
    """A row for each unit. A column is a feature's hash, and its value the weight of that sort of feature."""
    hasher = FeatureHasher(2**31 - 1, alternate_sign=False, dtype=np.float32)
    return hasher.transform(_features(contract, units))


def _features(contract: Contract, units: Sequence[Unit]) -> Iterator[dict[str, float]]:
    aliases = {party.alias.lower(): "party" for party in contract.parties if party.alias}
    stems = partial(_stems, Stemmer.Stemmer("english"), aliases | _ALIKE)
    seen = Counter[str]()
    for unit in units:
        if unit.form == "sentence":
            lead_in = stems(" ".join(lead.plain[-400:] for lead in unit.clause.lead_in))[-LEAD_IN_WORDS:]
            headings = [stems(section.heading) for section in unit.sections if section.heading][-2:]
            yield _of_sentence(stems(unit.clause.plain), lead_in, headings)
        else:
            before, after = (
                contract.text[max(0, unit.start - 120) : unit.start],
                contract.text[unit.end : unit.end + 80],
            )
            words = contract.text[unit.start : unit.end]
            marks = [
                f"number {min(seen[unit.form], 5)}",
                f"at {unit.start.bit_length()}",
                f"left {(len(contract.text) - unit.end).bit_length()}",
                f"in {unit.clause.kind}",
                f"capitals {words.isupper()}",
                f"words {min(len(words.split()), 6)}",
                f"repeat {bool(seen[words.lower()])}",
                f"after {before.rstrip(' ')[-1:]}",
                f"before {after.lstrip(' ')[:1]}",
            ]
            seen.update([unit.form, words.lower()])
            yield _of_phrase(unit.form, marks, stems(words), stems(before), stems(after))


def _of_sentence(own: list[str], lead_in: list[str], headings: list[list[str]]) -> dict[str, float]:
    words = lead_in + own
    weighty = [word for word in words if word not in _SLIGHT]
    pairs = (pair for gap in range(1, PAIR_REACH + 1) for pair in zip(weighty, weighty[gap:], strict=False))
    return (
        dict.fromkeys(words, 1.0)
        | dict.fromkeys((f"={word}" for word in own), 0.9)
        | dict.fromkeys(_grams(words, 2), 0.9)
        | dict.fromkeys(_grams(words, 3), 0.6)
        | dict.fromkeys((f"{a}~{b}" if a < b else f"{b}~{a}" for a, b in pairs), 0.85)
        | dict.fromkeys((f"^{gram}" for heading in headings for gram in (*heading, *_grams(heading, 2))), 1.5)
    )


def _of_phrase(form: str, marks: list[str], own: list[str], before: list[str], after: list[str]) -> dict[str, float]:
    near = [f"{' '.join(before[-n:])}<<" for n in (1, 2, 3)] + [f">>{' '.join(after[:n])}" for n in (1, 2, 3)]
    far = [f"{word}<" for word in before[-10:]] + [f">{word}" for word in after[:6]]
    return {f"{form}:{feature}": 1.5 for feature in (*marks, *own, *near, *far)}


def _stems(stemmer: Stemmer.Stemmer, alike: dict[str, str], text: str) -> list[str]:
    """Figures and redactions are all alike, and so are the parties' short names."""
    words = list[str]()
    for token in _TOKEN.findall(text.lower()):
        word = "#" if token[0] in "0123456789*" else alike.get(token, token)
        if word and [word] != words[-1:]:
            words.append(word)
    return list(stemmer.stemWords(words))


def _grams(words: list[str], size: int) -> Iterator[str]:
    return map(" ".join, zip(*(words[n:] for n in range(size)), strict=False))
