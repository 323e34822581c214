"""Terms for a text that is paired with a name in it, such as a sentence and one of its parties.

The row's own name becomes one marker and every other known name another, so that what is learned of one name holds
for all, and "Tenant shall pay Landlord" differs for its two parties.
"""

import re
from collections import Counter
from collections.abc import Sequence

import Stemmer

NAME_WORDS, MOST_NAMES = 6, 200
OWN, OTHER = "<own>", "<other>"  # a possessive is "<own_s>"
NEAR = 6  # words


def find_names(texts: Sequence[str], values: Sequence[str]) -> list[str]:
    """The commonest values, if most values are short and stand in their row's text."""
    found = [
        value.lower()
        for text, value in zip(texts, values, strict=True)
        if 0 < len(value.split()) <= NAME_WORDS and _pattern([value]).search(text)
    ]
    return [name for name, _ in Counter(found).most_common(MOST_NAMES)] if 2 * len(found) > len(texts) else []


def mark(text: str, name: str, names: Sequence[str]) -> str:
    """Stems, commas and markers, with a space between each."""
    text, name = re.sub("[<>]", " ", text.lower()), name.lower()

    def marker(found: re.Match[str]) -> str:
        plain = OWN if found[1] == name else OTHER
        return f" {plain[:-1]}_s> " if found[2] else f" {plain} "

    text = _pattern([name, *names]).sub(marker, text)
    return " ".join(Stemmer.Stemmer("english", 0).stemWords(re.findall(r"<\w+>|\w+|[,;]", text)))


def around(marked: str) -> list[str]:
    """The short phrases that start at a marker, end at one, or have one as their second word."""
    words = marked.split()
    reaches = [(0, 2), (0, 3), (0, 4), (0, 5), (1, 1), (2, 1), (1, 2), (1, 3)]
    places = [at for at, word in enumerate(words) if word.startswith("<")]
    return [" ".join(words[max(0, at - back) : at + on]) for at in places for back, on in reaches]


def after(marked: str, reach: int | None = None) -> list[str]:
    """Each word and pair of words, with the last marker before it. A possessive is passed over."""
    words, terms, last = marked.split(), [], None
    for at, word in enumerate(words):
        if word in (OWN, OTHER):
            last = at
        elif last is not None and (reach is None or at - last <= reach):
            terms += [f"{words[last]} {word}", " ".join([words[last], *words[at : at + 2]])]
    return terms


def soon_after(marked: str) -> list[str]:
    return after(marked, NEAR)


def _pattern(names: Sequence[str]) -> re.Pattern[str]:
    choices = "|".join(re.escape(name) for name in sorted(set(names), key=lambda name: (-len(name), name)) if name)
    return re.compile(rf"(?<!\w)({choices})(['’]s)?(?!\w)", re.IGNORECASE)
