"""Cuts a stretch of a sentence short, at a place where what is left still makes sense."""

import re

MOST_WORDS = 16  # of a retold clause
SIDE = 8  # words that are quoted on each side of a phrase, where its clause is long

_ITEM = r" (?!(?:and|or|in|at|if|which|including|upon|as)\b)[\w'’-]+(?: [\w-]+){0,2}"
_LAST_COMMA = re.compile(rf"(,{_ITEM}),(?= (?:and|or|and/or) )")
BREAK = re.compile(
    r";|:(?!\d)|\.(?!\S)(?<!Inc\.)(?<!\.[A-Z]\.)"
    rf"|,(?!\d| (?:Inc|LLC|Ltd|\d{{4}})\b|(?:{_ITEM},){{0,4}}{_ITEM},? (?:and|or|and/or) )"  # not in a list
    r"|\s\((?!\$?\d[\d,.%]*\))|(?<![\d%])(?<!\(s)\)"  # nor the brackets in "ten (10) days"
    r"|(?<=\s)(?:provided,? (?:that|however)|unless|except|in order|so (?:that|as)|but|including|as soon as"
    r"|(?:to|for|in|under) which|to the extent"
    r"|(?:and|or) (?:that )?(?:the |each |it |both parties )?(?:[A-Z]\w* ){0,2}(?:shall|will|may|must|agrees))\b"
)
LOOSE = re.compile(  # a stretch cannot end on these
    r"(?i)and|or|and/or|if|following|to|in|into|on|at|by|for|from|with|under|upon|as|that|after|of|the|(?-i:a)|an|any|all"
    r"|within|without|its|their|this|these|such|is|are|be|been|which|except|unless|not|than|prior|pursuant|subject|set|forth"
    r"|connection|respect|accordance|compliance|shall|will|must|may|have|has|then|each|other|event|but|who|said"
)
_JOINT = re.compile(  # and it can be cut before these
    r"(?:in|on|at|by|for|from|with|within|without|under|upon|during|after|before|prior|pursuant|which|who|as|if|when"
    r"|where|regarding|concerning|relat(?:ing|ed)|arising|resulting|throughout|through|against|(?:and|or) to)\b"
)
_DANGLING = re.compile(
    r"[a-z]+(?:[^e]ed|ly)|arising|relating|resulting|made|given|held|due|necessary|available|applicable"
)
_INNER = re.compile(r"\b(?:that|whether|what|how|which|who|if|when)\b")  # opens a clause whose verb a cut may lose
_RUNS_ON = re.compile(r",(?! *(?:which|provided|including|but|at|unless|except|if|subject|and|in|with|upon|as)\b)")
_GOES_ON = re.compile(r" (?:so as|in order|to the extent|\(\w{1,3}\))(?= )")  # breaks that would leave a phrase bare
_OPENER = re.compile(r"the|an?|any|all|such|its|each|to|shall|will|may|must")
_ENDS = re.compile(r"to|and|or|that|because|then|is|are|shall|will|must|may|sufficient|needed|[a-z]+[^e]ed")
_IDLE = re.compile(r"(?i)and|or|and/or|but|that|which|case|then|\W+|[\d.]+|\w\.|\(?\w{1,3}\)")


def head(text: str) -> str | None:
    """The first words, to retell in a question. None if no short stretch makes sense alone."""
    text = _LAST_COMMA.sub(r"\1", " ".join(text.split()))
    clause = BREAK.split(text, maxsplit=1)[0]
    words = clause.split()
    if len(words) > MOST_WORDS or _RUNS_ON.match(text, len(clause)):
        joints = [at for at in range(4, MOST_WORDS + 1) if _JOINT.match(" ".join(words[at : at + 3]))]
        words = words[: joints[-1] if joints else 0]
        if inner := _INNER.search(kept := " ".join(words)):
            words = kept[: inner.start()].split() if inner[0] in ("which", "who", "if", "when") else []
        while len(words) > 2 and (_DANGLING.fullmatch(words[-1]) or LOOSE.fullmatch(words[-1])):
            words.pop()
    kept = " ".join(words) if words[-2:] == ["the", "other"] else _trimmed(words)
    return kept if " " in kept else None


def complement(after: str) -> str:
    """The words that complete a phrase, as " of the assets" does "a significant part"."""
    words = _tail(after.partition(", ")[0], SIDE).removesuffix(" …").split(" ") if after.startswith(" ") else []
    ends = (at for at, w in enumerate(words) if _JOINT.fullmatch(w) or _ENDS.fullmatch(w) or (w == "a" and at > 2))
    return _trimmed(words[: next((at for at in ends if at > 2 or words[at] not in ("in", "with")), None)])


def quotation(before: str, phrase: str, after: str) -> str:
    """The phrase's clause, and more if that is very short. An ellipsis marks a cut in mid-clause."""
    if not BREAK.split(before)[-1].strip() and (comma := after.find(", ", 0, 50)) > 0:  # "Promptly after that, A shall"
        phrase, after = phrase + after[:comma], after[comma:]
    rest = _tail(after[1:], SIDE) if after.startswith(", ") else ""
    if len(BREAK.split(before)[-1].split()) < 4 and len(rest.split()) > 2:
        phrase, after = f"{phrase},{rest}", ""  # an aside, such as "if necessary"
    tail = _tail(after, SIDE + 2)
    if not tail and (goes_on := _GOES_ON.match(after)):
        phrase, after = phrase + goes_on[0], after[goes_on.end() :]
        tail = _tail(after, SIDE)
    starts = [0, *(edge.end() for edge in BREAK.finditer(before))]
    lead = before[next((at for at in reversed(starts) if len((before[at:] + tail).split()) > 4), 0) :]
    words, cut = lead.split(), ""
    if len(words) > SIDE + 4:
        openers = (at for at in range(-SIDE - 2, -1) if _OPENER.fullmatch(words[at]))
        words, cut = words[next(openers, -SIDE) :], "… "
    while words and _IDLE.fullmatch(words[0]):
        words.pop(0)
    lead = " ".join(words) + " " * (bool(words) and lead.endswith(" "))
    tail, unclosed = tail if len(words) < SIDE else _tail(after, SIDE - 2), lead.count("(") - lead.count(")")
    if unclosed == 1 and after.startswith(f"{tail})"):
        tail += ")"
    elif unclosed:
        lead, cut = re.split(r"[()] ?", lead)[-1], "… "
    return cut + lead + phrase + tail


def _tail(after: str, most: int) -> str:
    """The rest of the clause. A long one is cut at its last joint within `most` words, or else at the next."""
    words = BREAK.split(after, maxsplit=1)[0].rstrip().split(" ")
    joints = [at for at in range(3, min(len(words), 2 * most + 2)) if _JOINT.fullmatch(words[at])]
    near = [at for at in joints if at <= most + 1]
    end = near[-1] if near else min(joints, default=2 * most + 2)
    return _trimmed(words) if len(words) <= max(end, most + 3) else _trimmed(words[:end]) + " …"


def _trimmed(words: list[str]) -> str:
    while words and LOOSE.fullmatch(words[-1]):
        words.pop()
    return " ".join(words).rstrip(",")
