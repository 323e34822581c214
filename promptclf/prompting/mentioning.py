"""How much of a phrase, such as a label's name, a text has in its own words."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
import Stemmer
from numpy.typing import NDArray
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from promptclf.prompting.references import stock_clauses

OPENING = 30  # words into a text, where a mention counts half
SATURATION = 0.7  # mentions at which a word gets half of its weight


def mentions(texts: Sequence[str], phrases: Sequence[str]) -> NDArray[np.float64]:
    """From 0 to 1, for each text and phrase. Words count by their stems, and more if they are rare or come early."""
    wanted = [set(_stems(phrase, ENGLISH_STOP_WORDS)) for phrase in phrases]
    columns = {stem: column for column, stem in enumerate(sorted(set().union(*wanted)))}
    counts = np.zeros((len(texts), len(columns)))
    for row, text in enumerate(texts):
        for place, stem in enumerate(_stems(text)):
            if stem in columns:
                counts[row, columns[stem]] += OPENING / (OPENING + place)
    rarity = np.log([(len(stock_clauses()) + 2) / (_uses()[stem] + 1) for stem in columns])
    weights = np.array([[stem in stems for stem in columns] for stems in wanted]) * rarity
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    return np.asarray(counts / (counts + SATURATION) @ weights.T)


def _stems(text: str, skipped: frozenset[str] = frozenset()) -> list[str]:
    words = [word for word in re.findall(r"[^\W\d_]+", text.lower()) if word not in skipped]
    return list(Stemmer.Stemmer("english", 0).stemWords(words))


@cache
def _uses() -> Counter[str]:
    return Counter(stem for clause in stock_clauses() for stem in set(_stems(clause)))
