"""Fits the probe that judges whether a passage answers a question, and writes the weights that ship.

It learns from CUAD's training contracts only: from the experts' spans, and from answer_labels.jsonl, which holds
questions that the default model wrote, with model-labelled answers. The removal test's tuning contracts are left out.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from data import cuad, expert_spans, overlaps
from removal_cases import TUNING_PAIRS, cases
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from training_questions import QUESTIONS

from promptclf.documents import parse_contract
from promptclf.review.ambiguity import probe
from promptclf.review.ambiguity.evidence import Candidate, EvidenceFinder
from promptclf.review.ambiguity.sentences import Sentence
from promptclf.review.context import ReviewContext

CONTRACTS = 90
ABSENT_SHARE = 0.05  # of the clause types that a contract lacks, asked about all the same
STATE_SIZE, STATE_SCALE = 1536, 1.5  # the state is shrunk to this length, so that it counts as a few features
REAL_WEIGHT = 2  # of a question that the model wrote, beside one about a clause type

Asked = tuple[list[Candidate], list[tuple[int, int]], int]


def about_clause_types(unused: set[str]) -> Iterator[Asked]:
    rng = random.Random(0)
    titles = [t for t, item in cuad().items() if t not in unused and 1500 < len(item["context"].split()) < 9000]
    rng.shuffle(titles)
    for title in titles[:CONTRACTS]:
        finder = EvidenceFinder(ReviewContext(parse_contract(cuad()[title]["context"])))
        for kind, spans in expert_spans(title).items():
            if kind in QUESTIONS and (spans or rng.random() < ABSENT_SHARE):
                yield finder.candidates(rng.choice(QUESTIONS[kind]), None), spans, 1


def written_by_the_model(unused: set[str]) -> Iterator[Asked]:
    rows = [json.loads(line) for line in Path(__file__).with_name("answer_labels.jsonl").read_bytes().splitlines()]
    for title in dict.fromkeys(row["title"] for row in rows if row["title"] not in unused):
        contract = parse_contract(cuad()[title]["context"])
        finder = EvidenceFinder(ReviewContext(contract))
        for row in rows:
            if row["title"] == title:
                sentence = Sentence.of(contract.clauses_in(row["start"], row["start"] + 1)[0])
                yield finder.candidates(row["question"], sentence), row["answers"], REAL_WEIGHT


def main() -> None:
    unused = {case.title for case in cases("train", TUNING_PAIRS)} | set(cuad("test"))
    rows = [
        (probe.features(candidate, reading), overlaps(candidate.passage.start, candidate.passage.end, spans), weight)
        for candidates, spans, weight in [*about_clause_types(unused), *written_by_the_model(unused)]
        for candidate, reading in probe.read([candidate for candidate in candidates if not candidate.own])
    ]
    x, y, weights = map(np.array, zip(*rows, strict=True))
    centre, scale = x.mean(axis=0), np.ones(x.shape[1])
    scale[:STATE_SIZE] = STATE_SCALE / np.sqrt(STATE_SIZE) / x[:, :STATE_SIZE].std(axis=0)
    model = LogisticRegression(max_iter=500).fit((x - centre) * scale, y, weights)
    raw = model.coef_[0] * scale
    save_file({"weights": raw, "bias": model.intercept_ - raw @ centre}, probe.SHIPPED, {"format_version": "1"})
    print(f"Fitted on {len(y)} passages, of which {y.sum()} answer their question.")


if __name__ == "__main__":
    main()
