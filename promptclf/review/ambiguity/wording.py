"""Takes from a sentence the words that a question about one of its phrases needs."""

import re

from promptclf.review.ambiguity.cutting import BREAK, LOOSE, MOST_WORDS, complement, head, quotation

_MODAL = re.compile(r"\b(?:shall|will|must|may|(?:agree|undertake)s? to|(?:has|have|reserves) the right to)\b")
_FRONTED = re.compile(rf" (?:after|following|upon) [^,;]+, ([^,;]+?{_MODAL.pattern} )")
_ASIDE = re.compile(r"\s*\((?!\$?\d[\d,.%]*\))[^()]*\)")  # not the figure in "ten (10) days"
_OPENING = re.compile(
    r".*(?:[;:)]|,(?! (?:Inc|LLC|Ltd)\b)|\b(?:that(?! [Pp]arty)|then|if|but|when|where|event|case))\s"
)
_NO_SUBJECT = re.compile(
    r"(?i)^(?:it|they|there|no|neither|nothing|and|or|in|upon|at|on|to|with|before|after|during)\b"
    r"|\b(?:which|who|is|are|has|as$|discretion|option)\b"
)
_ARTICLE = re.compile(r"^(?:The|Each|Either|Any|All|Such|This|These|Both|An?|Your?|We|One|Two|His|Her|Its|Our)\b")
_TRYING = re.compile(r"^(?:then )?(?:use|make) .{0,40}?(?:efforts?|endeavou?rs) to ")
_OWNING = re.compile(r"(?:^|,? )(?:in|at) (?:its|their|his|her|our|the|\S+['’]s) $")
_CONSENT = re.compile(
    r"(?:(?:the )?(?:[A-Z][\w-]+ ){0,4}[A-Z][\w-]+['’]s )?(?:prior |written |express ){0,3}(?:consent|approval)"
)


def fields(text: str, start: int, end: int, lead_in: str = "") -> dict[str, str]:
    """For the phrase between the offsets. A field is left out if the sentence's grammar does not give it.

    it: the phrase. named: it, with the words that complete it. where: it, in its clause. to: a purpose that follows it.
    who: the clause's subject. do: what the subject does. must, may: the clause as a question, as in "must Buyer pay".
    consent: the consent or approval that the sentence names.
    """
    phrase = text[start:end]
    found = {"it": phrase, "named": phrase + complement(text[end:]), "consent": "consent"}
    if "approv" in text and "consent" not in text:
        found["consent"] = "approval"
    found["where"] = quotation(text[:start], phrase, text[end:])
    before, after = _ASIDE.sub("", text[:start]), _ASIDE.sub("", text[end:])
    if consents := _CONSENT.findall(before) or _CONSENT.findall(after):
        found["consent"] = consents[-1] if re.search("['’]", consents[-1]) else f"the {consents[-1]}"
    purpose = (head(after) or "").split()
    if len(purpose) > 2 and purpose[0] == "to" and purpose[1].islower() and not LOOSE.fullmatch(purpose[1]):
        found["to"] = " ".join(purpose)
    if _OWNING.search(before) and (later := re.match(rf",? ({_MODAL.pattern})", after)):
        before, after = f"{_OWNING.sub('', before)} {later[1]} ", after[later.end() :]  # "A, in its discretion, may"
    elif not before.rpartition(",")[2].strip() and not _MODAL.search(before) and (later := _FRONTED.match(after)):
        before, after = later[1], f" {after[later.end() :]}"  # "Promptly after closing, A shall pay"
    elif not _MODAL.search(text) and re.search(rf"{_MODAL.pattern}\W*$", lead_in):  # "A shall: (a) Promptly pay"
        before, phrase = f"{lead_in.rstrip(':- ')} {before[:1].lower()}{before[1:]}", phrase.lower()
    return found | _retold(before, phrase, after)


def _retold(before: str, phrase: str, after: str) -> dict[str, str]:
    modals, found = list(_MODAL.finditer(before)), {}
    if not modals or re.match(r"\s*(?:not|be responsible)\b", between := before[modals[-1].end() :]):
        return {}
    who, action = _subject(before, modals), _action(between, phrase, after)
    if who and len(between.split()) < 7 and not re.match(r"\s*be\b", between):
        found["who"] = who
    if action and not action.startswith("be "):
        found["do"] = action
    if who and action:
        modal = "may" if re.search("may|right", modals[-1][0]) else "must"
        found[modal] = f"{modal} {who} {action}"
    return found


def _subject(before: str, modals: list[re.Match[str]]) -> str | None:
    """The words before the last modal. In "Buyer shall order and shall pay", they are those before the first."""
    words = before[: modals[-1].start()].rstrip()
    if re.search(r"\band,?$", words):
        return _subject(before, modals[:-1]) if len(modals) > 1 else None
    words = re.sub(r" (?:agrees|acknowledges|covenants) that (?:it|they)$", "", words) + " "
    words = words[opening.end() :] if (opening := _OPENING.match(words)) else words
    if _MODAL.search(words) or words.startswith("and "):
        words = words.rpartition("and ")[2]
    words = re.sub(r"(?: (?:does|hereby|further|also|hereto|agrees|acknowledges|covenants|and))+$", "", words.strip())
    if not 0 < len(words.split()) <= 7 or _NO_SUBJECT.search(words) or _MODAL.search(words):
        return None
    return _ARTICLE.sub(lambda word: word[0].lower(), words)


def _action(between: str, phrase: str, after: str) -> str | None:
    """What the subject does, without the phrase unless that is its verb or object."""
    between = re.sub(r"^\s*,.*,\s*$", "", _OWNING.sub("", between))  # "shall, on request, promptly pay"
    if re.match(r"(?:prompt|timely|immediate) \w", phrase):
        if len(between.split()) > 5:
            return None
        after = phrase[phrase.index(" ") :] + after
    elif re.search(r"(?:assistance|operation|support|training|consultation)$", phrase) and between.strip():
        return None
    elif re.fullmatch(r"[a-z-]+(?<!ly)(?<!forthwith)(?<!discretion)", phrase):  # a verb
        if not re.fullmatch(r"\s*(?:\w+ly |also )?|.*\band (?:\w+ly )?", between):
            return None
        between, after = "", f" {phrase}{after}"
    elif re.search(r"(?:\band|\bor|[,;]) $", between) and re.search(r"(?:ly|forthwith)$", phrase):
        between = ""  # the phrase belongs to a later verb
    between = between.strip(" ,")
    after = after if between else after.lstrip(",: ")
    if BREAK.search(between) or re.search(r"\b(?:that|which|who|if|when|where|as|and|or)\b", between):
        return None
    if not between and (not after[:1].islower() or (LOOSE.fullmatch(after.partition(" ")[0]) and after[:3] != "be ")):
        return None
    after = re.sub(r"^ and (?=in |with )", " ", after)  # "pay promptly and in full"
    return head(_TRYING.sub("", f"{between} {after}".lstrip())) if len(between.split()) < MOST_WORDS else None
