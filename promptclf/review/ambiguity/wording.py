"""Takes from a sentence the words that a question about one of its phrases needs."""

import re

MOST_WORDS = 20  # of a retold clause
AROUND = 9  # words that are quoted on each side of a phrase, or more if the other side has fewer

_MODAL = re.compile(r"\b(?:shall|will|must|may|agrees? to|undertakes to|(?:has|have|reserves) the right to)\b")
_STOP = (
    r";|:(?!\d)|\.(?!\S)(?<!Inc\.)|,(?!\d)(?!(?: [\w-]+,){0,4} [\w-]+,? (?:and|or) )"  # not a comma between short items
)
_BREAK = re.compile(
    rf"{_STOP}|\s\(|\)|(?<=\s)(?:provided,? (?:that|however)|unless|except|in order|so (?:that|as)|but|including"
    r"|(?:and|or) (?:(?:the |each )?(?:[A-Z]\w* ){0,2}(?:shall|will|may|must|agrees)))\b"
)
_OPENING = re.compile(r".*(?:[,;:)]|\b(?:that|then|if|but|when|where|event|case))\s")
_LOOSE = re.compile(
    r"and|or|if|following|to|in|on|at|by|for|from|with\w*|under|upon|as|that|after|of|the|an?|any|all|its|such|is|be"
    r"|which|except|unless"
)
_NO_SUBJECT = re.compile(
    r"(?i)^(?:it|they|there|no|neither|nothing|and|or|in|upon|at|on)\b|\b(?:which|who|is|are|has)\b"
)
_EDGES = re.compile(rf"^(?:(?:and|or|but|that|which|[\d.]+|\(?\w{{1,3}}\)) )+|(?:,? (?:{_LOOSE.pattern}))*,?$")
_TRYING = re.compile(r"^(?:then )?(?:use|make) .{0,40}?(?:efforts?|endeavou?rs) to ")
_RUNS_ON = re.compile(r",(?! *(?:which|provided|including|but|at|unless|except|if|subject|and (?:shall|will|the))\b)")
_ASIDE = re.compile(r"\s*\([^()]*\)")
_CONSENT = re.compile(r"(?:(?:[A-Z][\w-]+ )*[A-Z][\w-]+['’]s )?(?:prior |written |express )*(?:consent|approval)")


def fields(text: str, start: int, end: int) -> dict[str, str]:
    """For the phrase between the offsets. A field is left out if the sentence's grammar does not give it.

    it: the phrase. where: the phrase amid its neighbours. to: a purpose that follows it. who: the clause's subject.
    must, may: the clause as a question, as in "must Buyer pay the fee". consent: the consent or approval before it.
    """
    before, phrase, after = _ASIDE.sub("", text[:start]), text[start:end], _ASIDE.sub("", text[end:])
    found = {"it": phrase, "where": _where(text[:start], phrase, text[end:]), "consent": "consent"}
    if after.startswith(" to ") and (purpose := _head(after)):
        found["to"] = purpose
    if consents := _CONSENT.findall(before):
        found["consent"] = consents[-1] if consents[-1][0].isupper() else f"the {consents[-1]}"
    modals = list(_MODAL.finditer(before))
    if modals and (who := _subject(before, modals)):
        between = before[modals[-1].end() :]
        if len(between.split()) < 7 and "not" not in between.split():
            found["who"] = who
        if action := _action(between, phrase, after):
            modal = "may" if re.search("may|right", modals[-1][0]) else "must"
            found[modal] = f"{modal} {who} {action}"
    return found


def _subject(before: str, modals: list[re.Match[str]]) -> str | None:
    """The words before the last modal. In "Buyer shall order and shall pay", they are those before the first."""
    words = before[: modals[-1].start()].rstrip()
    if re.search(r"\band,?$", words):
        return _subject(before, modals[:-1]) if len(modals) > 1 else None
    words = _OPENING.sub("", words + " ")
    if _MODAL.search(words) or words.startswith("and "):
        words = words.rpartition("and ")[2]
    words = re.sub(r" (?:hereby|further|also|hereto|agrees|acknowledges|covenants)$", "", words.strip())
    if not 0 < len(words.split()) <= 7 or _NO_SUBJECT.search(words) or _MODAL.search(words):
        return None
    return re.sub(r"^(?:The|Each|Either|Any|All|Such|This|Both|An?|You|We)\b", lambda word: word[0].lower(), words)


def _action(between: str, phrase: str, after: str) -> str | None:
    """What the subject does, without the phrase unless that is its verb or object."""
    if re.match(r"\s*(?:not|be responsible)\b", between):
        return None
    between = re.sub(r"(?:^|,? )(?:in|at) (?:its|their|his|her|our|the|\S+['’]s) $", "", between).strip(" ,")
    if re.match(r"(?:prompt|timely|immediate) \w", phrase):
        after = phrase[phrase.index(" ") :] + after
    elif not between and re.fullmatch(r"[a-z]+(?<!ly)(?<!forthwith)(?<!discretion)", phrase):
        after = f" {phrase}{after}"
    elif between.endswith(" and"):  # the phrase belongs to the second of two verbs
        between = ""
    after = after if between else after.lstrip(", ")
    if _BREAK.search(between) or (not between and _LOOSE.fullmatch(after.partition(" ")[0]) and after[:3] != "be "):
        return None
    return _head(_TRYING.sub("", f"{between} {after}".lstrip()))


def _head(text: str) -> str | None:
    """The words up to a break in the sentence, if they are few, and make sense alone."""
    text = " ".join(text.split())
    end = found.start() if (found := _BREAK.search(text)) else len(text)
    if _RUNS_ON.match(text, end):
        return None
    words = text[:end].split()
    return " ".join(words) if 1 < len(words) <= MOST_WORDS and not _LOOSE.fullmatch(words[-1]) else None


def _where(before: str, phrase: str, after: str) -> str:
    """The phrase's clause, and more if that is short. An ellipsis marks a cut inside a clause."""
    least = 5 - len(_BREAK.split(after, maxsplit=1)[0].split())
    starts = (0, *(edge.end() for edge in re.finditer(r"[;:,] ", before)))
    lead = before[next((at for at in reversed(starts) if len(before[at:].split()) >= least), 0) :].split(" ")
    ends = (edge.start() for edge in _BREAK.finditer(after) if len(lead) + after.count(" ", 0, edge.start()) > 5)
    tail = after[: next(ends, len(after))].rstrip(" .").split(" ")
    left, right = (max(AROUND, 2 * AROUND - len(other)) + 1 for other in (tail, lead))
    words = _EDGES.sub("", " ".join(lead[-left:]) + phrase + " ".join(tail[:right]))
    return "… " * (len(lead) > left) + words + " …" * (len(tail) > right)
