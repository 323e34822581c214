"""Tries other signals for the fast scorer, alone and added to it, in the folds of cross_validate.py.

Each trial is a logistic regression. Its new columns get the prior that does best in folds inside the training part.
"""

import argparse
import re
from functools import cache
from pathlib import Path

import numpy as np
from cross_validate import MEASURES, REPEATS, SEED, Array, auc, cell, splits
from data import Labelled, cuad_text, labelled_sentences
from hidden_states import hidden_states
from intervals import with_interval
from scipy.special import logit
from sklearn.preprocessing import scale

from promptclf.documents import Contract, parse_contract
from promptclf.review.ambiguity import fitting
from promptclf.review.ambiguity.cues import find_cues
from promptclf.review.ambiguity.scorer import BASE, Scorer, features
from promptclf.review.ambiguity.sentences import Sentence

SPREADS = (0.3, 1, 3)  # for columns that together have a length of about one
OWN_SPREAD = 0.8  # of the scorer's own features, which then score about as `adapt` does


@cache
def contract_named(name: str) -> Contract:
    return parse_contract(cuad_text(name), name)


def from_contract(row: Labelled) -> list[float]:
    """Whether the sentence's terms are defined and its references resolve, and where it stands."""
    contract = contract_named(row.contract)
    sentence = Sentence.given(contract, row.sentence)
    start, end = sentence.finding.start or 0, sentence.finding.end or 0
    defined = {found.term.lower() for found in contract.definitions}
    terms = {term.lower() for term in re.findall(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*", sentence.plain)}
    unknown = {term for term in terms if not {term, term.removesuffix("s")} & defined}
    references = contract.references_in(start, end)
    return [
        np.log1p(len(contract.terms_in(sentence.plain))),
        np.log1p(len(unknown)),
        len(unknown) / max(len(terms), 1),
        any(cue[0].lower() in defined for cue in find_cues(sentence.plain)),
        any(found.start < end and start < found.end for found in contract.definitions),
        any(found.target for found in references),
        any(found.external for found in references),
        any(not (found.target or found.external) for found in references),
        bool(sentence.lead_in),
        start / len(contract.text),
    ]


def narrowed(x: Array) -> Array:
    """No more columns than rows, and the same products of rows, so a regression with a normal prior is unchanged."""
    values, vectors = np.linalg.eigh(x @ x.T)
    return (vectors * np.sqrt(values.clip(0)))[:, -x.shape[1] :]


def held_out(rows: list[Labelled], new: Array, fixed: Array, offset: Array) -> Array:
    """Logits, with a row for each repeat."""
    truth, logits = np.array([row.ambiguous for row in rows]), np.zeros((REPEATS, len(rows)))
    designs = [narrowed(np.c_[spread * new, fixed]) for spread in SPREADS[: None if new.size else 1]]
    for repeat in range(REPEATS):
        for train, test in splits(rows, SEED + repeat):
            y, inner = truth[train], [part for _, part in splits([rows[i] for i in train], 0)]
            trials = [fitting.cross_validate(x[train], y, offset[train], inner) for x in designs]
            x = designs[int(fitting.losses(np.array(trials), y).mean(axis=1).argmin())]
            logits[repeat, test] = offset[test] + x[test] @ fitting.solve(x[train], y, offset[train])
    return logits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("states", type=Path, help="a .npy file for the hidden states, which is made if it is missing")
    path, rows, base = parser.parse_args().states, labelled_sentences(), Scorer.load(BASE)
    texts, truth = [row.sentence for row in rows], np.array([row.ambiguous for row in rows])
    if not path.exists():
        np.save(path, hidden_states(texts))
    own, ones = narrowed(features(base.vectorisers, texts).toarray()), np.ones((len(rows), 1))
    nothing, before, with_own = np.zeros(len(rows)), logit(base.score(texts)), np.c_[OWN_SPREAD * own, ones]
    trials = {"The scorer": (ones[:, :0], with_own, before), "Without model labels": (3 * own, ones, nothing)}
    for name, columns in {"Contract": np.array([from_contract(r) for r in rows]), "States": np.load(path)}.items():
        new = scale(columns.astype(float)) / np.sqrt(columns.shape[1])
        trials |= {f"{name}, alone": (new, ones, nothing), f"{name}, added": (new, with_own, before)}

    print("| Trial | ROC AUC | Gain | Accuracy | MCC |")
    results = {}
    for name, trial in trials.items():
        results[name] = logits = held_out(rows, *trial)
        gain = with_interval(
            lambda i, a=logits, b=results["The scorer"]: auc(truth[i], a[:, i]) - auc(truth[i], b[:, i]),
            [row.contract for row in rows],
            digits=3,
        )
        flags = [cell(rows, logits >= 0, MEASURES[measure]) for measure in ("Accuracy", "MCC")]
        print(f"| {name} | {cell(rows, logits, auc)} | {gain} | {' | '.join(flags)} |")


if __name__ == "__main__":
    main()
