"""Fits the fast scorer and writes the weights that ship: first on model-labelled sentences, then on the public ones.

Each line of ambiguity_labels.jsonl has a CUAD training contract that the public set does not use, and for some of its
sentences the start, the end and a grade. A model gave the grades, from 0 (a bare definition or citation) to 9 (several
vague phrases), after reading the public labels of half the contracts. 1,400 were drawn at random, and the rest mostly
where an earlier scorer was unsure.
"""

import json
from pathlib import Path

import numpy as np
from data import labelled_sentences

from promptclf.evaluation.datasets.cuad import find_contract
from promptclf.review.ambiguity.fitting import adapt, fit_base
from promptclf.review.ambiguity.scorer import BASE, SHIPPED

CHANCES = np.array([0.05, 0.13, 0.27, 0.42, 0.55, 0.7, 0.8, 0.9, 0.96, 0.98])  # that a grade's sentence is ambiguous


def model_labelled(barred: set[str]) -> tuple[list[str], list[int]]:
    sentences, grades = [], []
    for line in Path(__file__).with_name("ambiguity_labels.jsonl").read_text("utf-8").splitlines():
        record = json.loads(line)
        contract = find_contract(record["contract"])
        if contract.split != "train" or contract.title in barred:
            raise SystemExit(f"{contract.title} is used for evaluation.")
        for start, end, grade in record["model_labelled"]:
            sentences.append(contract.text[start:end])
            grades.append(grade)
    return sentences, grades


if __name__ == "__main__":
    rows = labelled_sentences()
    sentences, grades = model_labelled({find_contract(row.contract).title for row in rows})
    base = fit_base(sentences, CHANCES[grades])
    shipped = adapt(base, [r.sentence for r in rows], [r.ambiguous for r in rows], [r.contract for r in rows])
    for scorer, path in ((base, BASE), (shipped, SHIPPED)):
        scorer.save(path)
        path.chmod(0o644)
    print(f"Fitted on {len(sentences)} model-labelled and {len(rows)} public sentences.")
