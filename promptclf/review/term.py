"""Says whether a contract ends by itself or renews, from the clauses that the risks scorer finds."""

import re
from collections.abc import Sequence

from promptclf.documents import Contract
from promptclf.review.check import Check, Outcome
from promptclf.review.context import ReviewContext
from promptclf.review.obligations.deadlines import find_deadlines
from promptclf.review.results import Finding, Span, Stage
from promptclf.review.risks.passages import Found, Passage, found_in
from promptclf.review.spans import locate, span_at

METHOD = "A trained scorer finds the clauses on the term and on renewal, and rules read their wording."
PLAUSIBLE = 0.15  # the probability from which a passage counts, if its wording bears it out
LIKELY = 0.4  # and from which it needs less

_GOES_ON = r"(?:renew(?!able)|extend|continu|prolong|roll)"
_UNTIL_ENDED = r"\b(?:until|ends?\swhen)\W+(?:\w+\W+){0,7}(?:terminate[ds]|cancel|gives\W|termination\s(?!of))"
_STOPS = r"(?:terminat(?!ed|ion)|expires?\b|ends?\b|lapse)"
_AUTOMATIC = re.compile(
    rf"""(?:automatic|tacit)\w{{0,20}}\W+(?!{_STOPS})(?:\w+\W+){{0,6}}(?:{_GOES_ON}|extension|renewable|(?:stay|remain)\sin)
    | (?:{_GOES_ON}|renewable)\w{{0,20}}\W+(?:(?!{_STOPS})\w+\W+){{0,4}}automatic(?!ally\s{_STOPS})
    | auto-?renew | self-renew | evergreen | (year|month)[ -]to[ -]\1""",
    re.IGNORECASE | re.VERBOSE,
)
# With no such word, it renews by itself only if no party has to choose that.
_ROLLING = re.compile(
    rf"""(?:shall|will)\W+(?:\w+\W+){{0,3}}{_GOES_ON}.{{0,150}}\b(?:successive|consecutive|(?<!any\s)additional|further|another)
        \W+(?:\S+\s){{0,4}}(?:term|period|year|month)
    | \brenews\b | \b(?:shall|will)\s(?:be\s)?renew(?:ed)?\s(?:annually|yearly|monthly|each|every|for\sthe\ssame)
    | \b(?:(?<!months\s)(?<!years\s)thereafter|after\sthat)\b.{{0,100}}{_UNTIL_ENDED}""",
    re.IGNORECASE | re.VERBOSE,
)
_CHOSEN = re.compile(
    r"(?i)\b(?:may|can|option|right to|elects? to (?:renew|extend)|mutual|agree\b|negotiat|only (?:if|upon|by|with)\b)"
)
_CONDITION = re.compile(r"(?i)\b(?:unless|until|except|subject to)\b[^,;]*")
_RENEWAL = r"(?:auto|tacit|evergreen|self-|renew|extend|extension|continu|prolong|roll)[\w-]{0,40}"
_BETWEEN = r"(?:be|an?|any|or|to|as|from|however|thereafter|subject|deemed|construed|year|month)\b"
# Words that say what does not happen. The rest of the passage is read without them.
_DENIED = re.compile(
    rf"""(?:\b(?:not|never|no(?:\sevent|\scircumstances)?|without)|n['’]t)\W+(?:{_BETWEEN}\W+){{0,5}}
        (?:{_RENEWAL}|expire\b)(?:[\s-](?:{_RENEWAL}|{_BETWEEN})){{0,8}}
    | (?:^|[.;]\s)(?:no(?!\s(?:later|less|notice))|nothing|neither\sthis)\s(?:(?!\s(?:and|but)\s)[^,;.])*
    | {_RENEWAL}(?:\srenewal)?\s(?:(?:does|shall|will)\snot\sapply|is\sexcluded)""",
    re.IGNORECASE | re.VERBOSE,
)
# It needs a yearly approval, or only makes up for a delay.
_NO_RENEWAL = re.compile(r"(?i)\bcontinua\w+.{0,60}\bapproved|\bby the (?:same )?(?:number of days|length|period of)")
_OF_THE_TERM = re.compile(r"(?i)\b(?:term|period|duration|(?:agreement|contract|lease),? (?:shall|will|is|\w+s))\b")
_AFTERWARDS = re.compile(r"(?i)^[^;]{0,150}(?:\bsurviv|post-term|(?:beyond|regardless of) .{0,10}termination)|^during")
_NO_END = re.compile(rf"(?i)perpetu|indefinite|{_UNTIL_ENDED}|\b(?:effect|force|continue|thereafter),? unless\b")
_AN_END = re.compile(
    r"(?i)\b(?:years?|months?|weeks?|anniversary)\b(?!\W+(?:\w+\s){0,3}notice)|\b(?:expir|complet|earlie(?:r|st) of)"
    r"|\b(?:until|through|to|end\w*|terminat\w+ on)\b.{0,30}\b(?:19|20)\d\d\b"
)
_ENDING = re.compile(r"(?i)\b(?:continu|remain|until|through|terminat|end|conclud|duration|valid|period|term\b)")
_NOTICE = re.compile(r"(?i)^(?=.*(?:day|week|month|year|\d|\*)).*(?:notice|before|prior|advance|preceding|later than)")
# A period that is blanked out, or that stands apart from the word "notice".
_LEAST = re.compile(
    r"(?i)\b(?:at least|not? (?:less|fewer) than) (?:(?:\S+ ){1,3}(?:day|week|month|year)s?\b|\[[^\]]{1,20}\]|\*+)"
)
_REASONS = {
    "Auto-renewing": "The contract goes on by itself after its first term, so a party that wants out must act in time.",
    "Fixed": "The contract ends on a set date or event, unless someone acts to extend it.",
    "Open-ended": "The contract has no end date: it runs until it is terminated.",
}


class TermCheck(Check):
    name, title = "term", "Term and renewal"

    def run(self, context: ReviewContext) -> Outcome:
        contract, found = context.contract, found_in(context)
        ends, renewals = found["Expiration Date"], found["Renewal Term"]
        notices = found["Notice Period To Terminate Renewal"]
        read: dict[Stage, int] = {"scorer": len(context.sentences)}
        if not (verdict := _verdict(contract, ends, renewals)):
            return Outcome([], METHOD, read, note="No clause on how long the contract lasts was found.")
        label, passage = verdict
        others = {p.start: p for p in (*ends.flagged, *renewals.flagged, *notices.flagged)}
        related = [others[start] for start in sorted(others) if not passage.start <= start < passage.end]
        with_notice = {"Auto-renewing": [passage, *_plausible(notices)], "Fixed": renewals.flagged}
        finding = Finding.at(
            span_at(contract, passage.start, passage.end),
            check=self.name,
            label=label,
            reason=_REASONS[label],
            concern=label == "Auto-renewing",
            deadline=notice_period(contract, with_notice.get(label, [passage])),
            related=[span_at(contract, other.start, other.end) for other in related],
            score=1.0,
            score_source="verdict",
            stage="rules",
        )
        return Outcome([finding], METHOD, read)


def _renews_by_itself(words: str) -> bool:
    if _NO_RENEWAL.search(words):
        return False
    chosen = _CHOSEN.search(_CONDITION.sub("", words))  # "unless a party may object" leaves nothing to choose
    return bool(_AUTOMATIC.search(words) or (_ROLLING.search(words) and not chosen))


def notice_period(contract: Contract, passages: Sequence[Passage]) -> Span | None:
    for passage in passages:
        for clause in contract.clauses_in(passage.start, passage.end):
            limits = [clause.plain[start:end] for start, end in find_deadlines(clause.plain)]
            periods = _LEAST.findall(clause.plain) if "noti" in clause.plain.lower() else []
            for words in [*filter(_NOTICE.search, limits), *periods]:
                if span := locate(contract, words, clause.start, clause.end):
                    return span
    return None


def _verdict(contract: Contract, ends: Found, renewals: Found) -> tuple[str, Passage] | None:
    beside = [p for p in renewals.passages if any(0 <= p.start - end.end < 10 for end in ends.flagged)]
    for passage in (*_plausible(renewals), *ends.flagged, *beside):
        if _renews_by_itself(_words(contract, passage)):
            return "Auto-renewing", passage
    for passage in _plausible(ends):
        words = _words(contract, passage)
        if _AFTERWARDS.search(words) or (passage.score < LIKELY and not _OF_THE_TERM.search(words)):
            continue
        if _NO_END.search(words) and not _AN_END.search(words):
            return "Open-ended", passage
        if _AN_END.search(words) or (passage.score >= LIKELY and _ENDING.search(words)):
            return "Fixed", passage
    return ("Fixed", renewals.passages[0]) if renewals.present else None


def _plausible(found: Found) -> list[Passage]:
    return [passage for passage in found.passages if passage.score >= PLAUSIBLE]


def _words(contract: Contract, passage: Passage) -> str:
    """Without what they deny."""
    return _DENIED.sub("", " ".join(clause.plain for clause in contract.clauses_in(passage.start, passage.end)))
