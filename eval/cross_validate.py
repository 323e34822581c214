"""Cross-validates the ambiguity check by contract on the labelled sentences: the fast scorer, or every stage."""

import argparse
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress

import numpy as np
from data import Labelled, cuad_text, labelled_sentences
from intervals import with_interval
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.model_selection import StratifiedGroupKFold

from promptclf import AmbiguityDetector, Finding, parse_contract
from promptclf.review.ambiguity.detector import TIERS
from promptclf.review.ambiguity.scorer import BASE, THRESHOLD

RECALLS = (0.9, 0.95, 0.98)
SEED, REPEATS = 100, 5

Array = NDArray[np.generic]
Measure = Callable[[Array, Array], float]
"""Takes the truth, and flags or scores with a row for each repeat. Gives the mean over the repeats."""


def of_counts(formula: Callable[..., Array]) -> Measure:
    def measure(truth: Array, flags: Array) -> float:
        cells = ((flags & truth), (flags & ~truth), (~flags & truth), (~flags & ~truth))
        return formula(*(cell.sum(axis=1).astype(float) for cell in cells)).mean()

    return measure


def mcc(tp: Array, fp: Array, fn: Array, tn: Array) -> Array:
    return (tp * tn - fp * fn) / np.sqrt(np.maximum((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn), 1))


def auc(truth: Array, scores: Array) -> float:
    return (rankdata(scores, axis=1)[:, truth].mean() - (truth.sum() + 1) / 2) / (~truth).sum()


def top_tenth(truth: Array, scores: Array) -> float:
    return truth[np.argsort(-scores)[:, : round(len(truth) / 10)]].mean()


MEASURES = {
    "Accuracy": of_counts(lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn)),
    "MCC": of_counts(mcc),
    "Precision": of_counts(lambda tp, fp, fn, tn: tp / (tp + fp)),
    "Recall": of_counts(lambda tp, fp, fn, tn: tp / (tp + fn)),
    "F2": of_counts(lambda tp, fp, fn, tn: 5 * tp / (5 * tp + 4 * fn + fp)),
}


def unread(rows: list[Labelled]) -> Array:
    """The rows of the contracts that were set aside before the model-labelled sentences and settings were made."""
    names = sorted({row.contract for row in rows})
    return np.isin([row.contract for row in rows], random.Random(0).sample(names, len(names) // 2))


def splits(rows: list[Labelled], seed: int) -> Iterator[tuple[Array, Array]]:
    truth, contracts = [row.ambiguous for row in rows], [row.contract for row in rows]
    return StratifiedGroupKFold(5, shuffle=True, random_state=seed).split(truth, truth, contracts)


def folds(rows: list[Labelled], model: str, seed: int) -> Iterator[tuple[AmbiguityDetector, list[int]]]:
    """A detector fitted without each fold's contracts, and that fold's rows."""
    for train, test in splits(rows, seed):
        columns = zip(*((rows[i].sentence, rows[i].ambiguous, rows[i].contract) for i in train), strict=True)
        yield AmbiguityDetector(model, scorer=BASE).fit(*columns), test.tolist()


def score(rows: list[Labelled], seeds: range) -> tuple[Array, dict[str, Array]]:
    """The held-out scores, and the flags at each operating point. Each fold sets its own thresholds."""
    scores, thresholds = np.zeros((len(seeds), len(rows))), np.zeros((len(RECALLS), len(seeds), len(rows)))
    for repeat, seed in enumerate(seeds):
        for detector, test in folds(rows, "local", seed):
            scores[repeat, test] = detector.scorer_.score([rows[i].sentence for i in test])
            thresholds[:, repeat, test] = [[detector.scorer_.threshold(recall)] for recall in RECALLS]
    flags = {"Flag everything": scores >= 0, "Fast scorer": scores >= THRESHOLD}
    return scores, flags | {f"--recall {r}": scores >= least for r, least in zip(RECALLS, thresholds, strict=True)}


def examine(rows: list[Labelled], chosen: Array, model: str, seed: int) -> dict[str, Array]:
    """The chosen rows' flags after each stage. A failed row counts as wrong."""
    found: dict[int, Finding] = {}
    for detector, test in folds(rows, model, seed):
        for name in sorted({rows[i].contract for i in test if chosen[i]}):
            mine = [i for i in test if rows[i].contract == name]
            findings = detector.assess(parse_contract(cuad_text(name), name), [rows[i].sentence for i in mine])
            found |= zip(mine, findings, strict=True)
        print(f"{len(found)} of {chosen.sum()} sentences", file=sys.stderr)
    findings = [found[i] for i in sorted(found)]
    failed, wrong = [f.status != "ok" for f in findings], [not rows[i].ambiguous for i in sorted(found)]
    questions = [question for finding in findings for question in finding.questions]
    print(f"{sum(failed)} failed; {len(questions)} questions, {sum(q.answered for q in questions)} set aside")
    answered = [rows[i].ambiguous for i, finding in found.items() if any(q.answered for q in finding.questions)]
    print(f"{len(answered)} sentences have a question set aside, and {sum(answered)} of them are ambiguous")
    return {
        "Fast scorer": np.array([[f.tier is not None for f in findings]]),
        "+ questions": np.where(failed, wrong, [[f.label != "clear" for f in findings]]),
        "+ retrieval": np.where(failed, wrong, [[f.label == "ambiguous" for f in findings]]),
    }


def cell(rows: list[Labelled], values: Array, measure: Measure) -> str:
    truth = np.array([row.ambiguous for row in rows])
    return with_interval(lambda i: measure(truth[i], values[:, i]), [row.contract for row in rows])


def report_flags(title: str, rows: list[Labelled], stages: dict[str, Array]) -> None:
    print(f"\n{title}: {len(rows)} sentences\n| Stage | {' | '.join(MEASURES)} |")
    for stage, flags in stages.items():
        print(f"| {stage} | {' | '.join(map(partial(cell, rows, flags), MEASURES.values()))} |")


def report_scores(rows: list[Labelled], scores: Array) -> None:
    print(f"ROC AUC {cell(rows, scores, auc)}; precision on the top tenth {cell(rows, scores, top_tenth)}")
    truth, most = np.array([row.ambiguous for row in rows]), np.inf
    for tier, least in (TIERS | {"low": THRESHOLD, "not flagged": 0}).items():
        repeats, columns = np.nonzero((scores >= least) & (scores < most))
        mean, share, most = scores[repeats, columns].mean(), truth[columns].mean(), least
        print(f"Tier {tier}: {len(columns) / len(scores):.0f} rows, mean score {mean:.2f}, ambiguous {share:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--repeats", type=int, default=REPEATS, help="of the scorer's folds; 0 skips that table")
    parser.add_argument("--scorer-only", action="store_true")
    parser.add_argument("--words", type=int, default=sys.maxsize, help="the later stages leave out longer contracts")
    options, labelled = parser.parse_args(), labelled_sentences()
    if options.repeats:
        held_out, flagged = score(labelled, range(options.seed, options.seed + options.repeats))
        for title, part in (("All", np.ones(len(labelled), bool)), ("Unread", unread(labelled))):
            some = list(compress(labelled, part))
            report_flags(title, some, {stage: flags[:, part] for stage, flags in flagged.items()})
            report_scores(some, held_out[:, part])
    if not options.scorer_only:
        part = np.array([len(cuad_text(row.contract).split()) <= options.words for row in labelled])
        report_flags(
            "Every stage", list(compress(labelled, part)), examine(labelled, part, options.model, options.seed)
        )
