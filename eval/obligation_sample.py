"""Scores the obligations check on obligation_labels.jsonl: model-labelled sentences of CUAD's training contracts.

Each contract gave four random sentences, and one more that names a unit of time. The rules were written on other
contracts, and the labels before the check was run. A gold deadline is the words that a quote must hold.
"""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from data import cuad_text
from intervals import with_interval

from promptclf.documents import parse_contract
from promptclf.errors import SettingError
from promptclf.review.context import ReviewContext
from promptclf.review.obligations import EACH, ObligationsCheck
from promptclf.review.obligations.cast import Cast

LABELS = Path(__file__).with_name("obligation_labels.jsonl")


def spelt(party: str | None, cast: Cast) -> str | None:
    """As the findings spell it, if they know it."""
    try:
        return party if party in (None, EACH) else cast.find(party)
    except SettingError:
        return party


def count(gold: dict, found: dict, trivial: set, commonest: str) -> Counter:
    """Both are by party and label."""
    counts, both = Counter(), gold.keys() & found.keys()
    views = {
        "party and label": (set(gold), set(found)),
        "party": ({party for party, _ in gold}, {party for party, _ in found}),
        "label": ({label for _, label in gold}, {label for _, label in found}),
        "baseline, party and label": (set(gold), trivial),
    }
    for name, (true, given) in views.items():
        counts.update({(name, "right"): len(true & given), (name, "true"): len(true), (name, "given"): len(given)})
    quotes = {key: " ".join(finding.deadline.text.split()) for key, finding in found.items() if finding.deadline}
    counts["deadline", "given"] = len(quotes)
    counts["deadline", "true"] = sum("deadline" in norm for norm in gold.values())
    counts["deadline", "right"] = sum(gold[key].get("deadline", "\0") in quotes.get(key, "") for key in both)
    counts["kind", "right"] = sum(gold[key]["kind"] == found[key].kind for key in both)
    counts["baseline, kind", "right"] = sum(gold[key]["kind"] == commonest for key in both)
    return counts


def first_named(text: str, cast: Cast) -> set:
    """The baseline: the party that is named first is bound by the first modal."""
    party, modal = next(cast.mentions(text), None), re.search(r"(?i)\b(shall|will|must|may)\b( not\b)?", text)
    if not (party and modal):
        return set()
    return {(party.party, "Prohibition" if modal[2] else "Permission" if modal[1].lower() == "may" else "Obligation")}


def main() -> None:
    rows = defaultdict(list)
    for row in map(json.loads, LABELS.read_text("utf-8").splitlines()):
        rows[row["contract"]].append(row)
    kinds = Counter(norm["kind"] for sample in rows.values() for row in sample for norm in row["norms"])
    totals = []
    for name, sample in rows.items():
        contract = parse_contract(cuad_text(name))
        findings, cast, total = ObligationsCheck().run(ReviewContext(contract)).findings, Cast(contract), Counter()
        for row in sample:
            gold = {(spelt(norm["party"], cast), norm["label"]): norm for norm in row["norms"]}
            found = {(f.party, f.label): f for f in findings if f.start < row["end"] and row["start"] < f.end}
            text = " ".join(clause.standalone for clause in contract.clauses_in(row["start"], row["end"]))
            total += count(gold, found, first_named(text, cast), kinds.most_common(1)[0][0])
        totals.append(total)

    def share(part: tuple[str, str], whole: tuple[str, str]) -> str:
        parts, wholes = (np.array([total[key] for total in totals]) for key in (part, whole))
        return f"{with_interval(lambda at: parts[at].sum() / wholes[at].sum(), list(rows))} of {wholes.sum()}"

    print(f"{sum(map(len, rows.values()))} sentences of {len(rows)} contracts")
    for view in ("party and label", "baseline, party and label", "party", "label", "deadline"):
        precision, recall = (share((view, "right"), (view, whole)) for whole in ("given", "true"))
        print(f"{view}: precision {precision}, recall {recall}")
    for view in ("kind", "baseline, kind"):
        print(f"{view}: accuracy {share((view, 'right'), ('party and label', 'right'))}")


if __name__ == "__main__":
    main()
