"""Test cases for the retrieval stage, made from the spans that CUAD's experts marked.

A case adds to a real contract a vague sentence on one of CUAD's clause types, and asks the question that the
sentence raises. It comes twice: with the marked passages, which answer the question, and without them.
The sentences and questions are model-written.
"""

import random
from dataclasses import dataclass

from data import cuad, expert_spans

from promptclf.documents import Contract, parse_contract

MAX_WORDS = 8000
TUNING_PAIRS = 96

# Clause type: the added sentence, its unclear phrase, and two wordings of the question.
PROBES = {
    "Governing Law": (
        "Any claim will be decided under the governing law.",
        "the governing law",
        ["Which law governs this Agreement?", "Under the laws of what state or country is the Agreement construed?"],
    ),
    "Expiration Date": (
        "These duties continue until the term of this Agreement ends.",
        "the term of this Agreement",
        ["When does the term of this Agreement end?", "How long does this Agreement remain in effect?"],
    ),
    "Renewal Term": (
        "Prices may be reviewed for each renewal period.",
        "each renewal period",
        ["How long is each renewal period?", "For what period can the Agreement be renewed or extended?"],
    ),
    "Notice Period To Terminate Renewal": (
        "A party that does not wish to renew must give timely notice.",
        "timely notice",
        ["How much notice must a party give to prevent renewal?", "By when must notice of non-renewal be given?"],
    ),
    "Termination For Convenience": (
        "A party that ends this Agreement without cause must give due notice.",
        "due notice",
        ["How much notice is needed to terminate without cause?", "How can a party terminate for convenience?"],
    ),
    "Warranty Duration": (
        "Defects must be reported within the warranty period.",
        "the warranty period",
        ["How long is the warranty period?", "For how long are defects covered by the warranty?"],
    ),
    "Cap On Liability": (
        "Damages are recoverable up to the agreed limit of liability.",
        "the agreed limit",
        ["What is the limit on a party's liability?", "Which damages is a party not liable for?"],
    ),
    "Insurance": (
        "Adequate insurance must be kept in force.",
        "Adequate insurance",
        ["What insurance must be maintained?", "What types or amounts of insurance coverage are required?"],
    ),
    "Audit Rights": (
        "Each party will submit to appropriate audits.",
        "appropriate audits",
        ["What may be audited or inspected?", "Who has the right to audit or inspect records?"],
    ),
    "Anti-Assignment": (
        "Any assignment must meet the usual conditions.",
        "the usual conditions",
        ["What is required before this Agreement can be assigned?", "Is consent needed to assign this Agreement?"],
    ),
    "No-Solicit Of Employees": (
        "The parties will observe suitable limits on hiring each other's staff.",
        "suitable limits",
        ["What are the limits on soliciting or hiring employees?", "For how long may employees not be solicited?"],
    ),
    "Minimum Commitment": (
        "The agreed minimum must be met.",
        "The agreed minimum",
        ["What is the minimum amount that must be purchased or provided?", "What is the minimum commitment?"],
    ),
}


@dataclass(frozen=True)
class Case:
    title: str
    kind: str
    contract: Contract
    sentence: str
    phrase: str
    question: str
    answers: list[tuple[int, int]]
    """The experts' spans. Empty once they are removed."""


def cases(split: str, count: int, seed: int = 0) -> list[Case]:
    """`count` pairs from CUAD's "train" or "test" contracts, spread evenly over the clause types."""
    rng = random.Random(seed)
    pools: dict[str, list[tuple[str, list[tuple[int, int]]]]] = {kind: [] for kind in PROBES}
    for title, item in cuad().items():
        if (title in cuad("test")) == (split == "test") and len(item["context"].split()) <= MAX_WORDS:
            for kind, spans in expert_spans(title).items():
                if spans and kind in pools:
                    pools[kind].append((title, spans))
    shuffled = {kind: rng.sample(pool, len(pool)) for kind, pool in pools.items()}
    in_turn = sorted((turn, kind, *row) for kind, pool in shuffled.items() for turn, row in enumerate(pool))
    return [case for turn, kind, title, spans in in_turn[:count] for case in _pair(kind, title, spans, turn)]


def _pair(kind: str, title: str, spans: list[tuple[int, int]], turn: int) -> list[Case]:
    sentence, phrase, questions = PROBES[kind]
    whole = parse_contract(f"{cuad()[title]['context']}\n\nAdditional Terms\n\n{sentence}\n", title)
    marked = {clause for span in spans for clause in whole.clauses_in(*span)}
    text = whole.text
    for clause in sorted(marked, key=lambda clause: -clause.start):
        text = text[: clause.start] + text[clause.end :]
    return [
        Case(title, kind, contract, sentence, phrase, questions[turn % 2], answers)
        for contract, answers in ((whole, spans), (parse_contract(text, title), []))
    ]
