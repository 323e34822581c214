"""Measures the conflicts check on CUAD's untouched test contracts, and with slips planted in them.

It prints what is flagged in the untouched ones, to be read.
Pairs of norms are all compared, with no retrieval, so their count is an upper bound.
"""

import random
import re
from itertools import combinations

import numpy as np
from intervals import with_interval

from promptclf.documents import Contract, parse_contract
from promptclf.evaluation.datasets.cuad import contracts
from promptclf.review.conflicts.check import TIERS
from promptclf.review.conflicts.citations import broken_references
from promptclf.review.conflicts.norms import read_norms
from promptclf.review.conflicts.pairs import differing_pairs
from promptclf.review.conflicts.scorer import shipped_scorer
from promptclf.review.conflicts.terms import defined_twice


def planted_reference(contract: Contract, chance: random.Random) -> bool | None:
    """Points a sound citation past the last of its section's siblings. Is it then found?"""
    cited = [(r, m) for r in contract.references if r.target and (m := re.search(r"\s((?:\d+\.)*)\d+$", r.text))]
    if not cited:
        return None
    reference, match = chance.choice(cited)
    siblings = re.findall(
        rf"(?m)(?:^| ){re.escape(match[1])}(\d+)\b", "\n".join(s.number or "" for s in contract.sections)
    )
    number = f"{match[1]}{max(map(int, siblings), default=20) + chance.randint(1, 3)}"
    text = contract.text[: reference.start + match.start(1)] + number + contract.text[reference.end :]
    return any(found.start == reference.start for found, _ in broken_references(parse_contract(text)))


def planted_definition(contract: Contract, chance: random.Random) -> bool | None:
    """Gives a term the meaning of another, somewhere later in the body. Is it then found?"""
    texts = ((found, " ".join(contract.text[found.start : found.end].split())) for found in contract.definitions)
    full = [
        (found, m[1]) for found, text in texts if (m := re.search(r"[\"”] (?:means|shall mean) (.{20,300}\.)$", text))
    ]
    if len(full) < 2:
        return None
    (first, _), (_, meaning) = chance.sample(full, 2)
    end = min((exhibit.start for exhibit in contract.exhibits if exhibit.start > first.end), default=len(contract.text))
    later = [c.end for c in contract.clauses_in(first.end, end) if c.kind == "sentence" and c.text.endswith(".")]
    if not later:
        return None
    at = chance.choice(later)
    text = f'{contract.text[:at]} "{first.term}" means {meaning}{contract.text[at:]}'
    return any(found.term == first.term for found, _ in defined_twice(parse_contract(text)))


def mean(values: list[float]) -> str:
    found = np.array(values, float)
    return f"{with_interval(lambda rows: found[rows].mean(), list(map(str, range(len(found)))))} in {len(found)}"


def quote(contract: Contract, start: int, end: int) -> str:
    return " ".join(contract.text[max(0, start) : end].split())[:400]


if __name__ == "__main__":
    tested = [parse_contract(item.text, item.title) for item in contracts().values() if item.split == "test"]
    for contract in tested:
        for reference, reason in broken_references(contract):
            print(contract.name[:30], reason, quote(contract, reference.start - 80, reference.end + 80), sep=" | ")
        for pair in defined_twice(contract):
            print(contract.name[:30], pair[0].term, *(quote(contract, d.start, d.end) for d in pair), sep=" | ")
    for plant in (planted_reference, planted_definition):
        chance = random.Random(0)
        print(plant.__name__, mean([found for c in tested if (found := plant(c, chance)) is not None]))
    scorer = shipped_scorer()
    scores = [scorer.score(differing_pairs(combinations(read_norms(contract), 2))) for contract in tested]
    for tier, least in TIERS.items():
        print(f"Pairs a contract, {tier} or above:", mean([(s > max(least, scorer.threshold)).sum() for s in scores]))
