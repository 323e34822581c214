"""How a query's words and meaning are weighed. docs/results-portfolio.md says what the weights were chosen on.

Each word of a short query was chosen, while most words of a long one are incidental, and blur its vector.
"""

import numpy as np

from promptclf.retrieval.lexicon import Lexicon, Weighting, Words

SHORT, _LONG = 15, 150  # words of a query
_UNLIKE, _ALIKE = 0.15, 0.25  # how much of a query the nearest document holds: a word that it has once counts 0.4


def weighting_for(words: Words, lexicon: Lexicon) -> Weighting:
    """A long query may resemble no document, as facts resemble no statute.

    What counts then is how much of a document the query's rare words cover, so counts hardly saturate.
    """
    length, unlike = _length(words), 0.0
    if length:
        held = lexicon.scores(words, lexicon.documents, Weighting(rarity=0)).max() / max(int(np.sum(~words & 1)), 1)
        unlike = length * float(np.interp(held, [_UNLIKE, _ALIKE], [1, 0]))
    return Weighting(
        pairs=0.3 + 0.2 * length,
        idioms=0.3 * (1 - length),
        rarity=0.5 + length + 1.5 * unlike,
        k1=1.5 * 25**unlike,
        b=0.6 + 0.4 * unlike,
        damped=True,
    )


def meaning_and_feedback(words: Words) -> tuple[float, float]:
    """What the cosine counts for beside a lexical score of 1, and the best passages beside the query in its vector."""
    length = _length(words)
    return 3 - 2.75 * length, 3 * (1 - length)


def _length(words: Words) -> float:
    """From 0 for a short query to 1 for a long one."""
    return float(np.interp(np.log(max(len(words), 1)), np.log([SHORT, _LONG]), [0, 1]))
