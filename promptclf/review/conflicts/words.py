"""Reduces a norm's words to the stems that say what it is about."""

import math
import re
from functools import lru_cache

import Stemmer

_WORD = re.compile(r"[^\W\d_][^\W_]*+|\d++[A-Z]\w*+")
_PREFIX = re.compile(r"^non(?=[a-z]{5})")
_EMPTY = frozenset(
    """a an the this that these those such said any all each every either neither both other another same no not
    nor non never none nothing anything anyone and or but if unless until when whenever where whether while than
    then so as of to in on for by with from at into upon under within out about through per via it its they
    their them he his she her we our us you your which who whom whose what there be is are was were been being
    have has had do does shall will must may can cannot should ought would could need also hereby herein hereof
    hereto hereunder thereof thereto therein thereunder s however provided notwithstanding foregoing including
    limited pursuant accordance respect set forth section article clause paragraph agree agrees acknowledges
    entitled obligated obliged able i ii iii iv v b c d e f one two three four five six seven eight nine ten
    eleven twelve fifteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million january
    february march april june july august september october november december""".split()  # noqa: SIM905
)
# Words that drafters use for one another.
_ALIKE = """pay paid payable payment due remit settle reimburse; notify notice notification inform; assign transfer
assignable transferable; terminate cancel; govern construe interpret; responsible liable liability bear borne;
deliver delivery ship shipment; provide supply furnish give given; maintain keep kept retain carry; purchase buy bought;
sell sold sale; make made; hold held conduct; consent approval approve permission; change modify modification amend
alter revise; audit inspect examine; disclose disclosure reveal divulge; own ownership property belong; begin commence
start; cost expense; fee charge; agreement contract; receive receipt; written writing; prior advance before; after
following; year annual annually annum yearly; permit allow; warrant warranty guarantee; hire employ; cure remedy;
breach default; renew renewal extend; expire end; use utilize; subcontract subcontractor"""

_stemmer = Stemmer.Stemmer("english", 0)
_COMMON = {
    stem: group[0] for group in (_stemmer.stemWords(words.split()) for words in _ALIKE.split(";")) for stem in group
}


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """Empty for a word that says nothing of the subject."""
    if (word := _PREFIX.sub("", word.lower())) in _EMPTY:
        return ""
    root = _stemmer.stemWord(word)
    return str(_COMMON.get(root, root))


def content(text: str) -> list[str]:
    return list(filter(None, map(stem, _WORD.findall(text))))


def spelling(root: str, text: str) -> str:
    """The text's first word with this stem."""
    return next((word for word in _WORD.findall(text) if stem(word) == root), root)


def capitalised(text: str) -> frozenset[str]:
    """The stems of its names and defined terms."""
    words = [] if text.isupper() else _WORD.findall(text)[1:]
    return frozenset(stem(word) for word in words if not word.islower()) - {""}


def overlap(first: frozenset[str], second: frozenset[str]) -> float:
    """From 0 to 1. Two empty sets are the same."""
    return len(first & second) / math.sqrt(len(first) * len(second)) if first and second else float(first == second)
