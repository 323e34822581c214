"""Cross-validates the default pipeline by contract on the labelled sentences, stage by stage."""

import argparse
import sys
from collections.abc import Iterator

import numpy as np
from data import Labelled, cuad_text, labelled_sentences
from intervals import with_interval
from sklearn import metrics
from sklearn.model_selection import StratifiedGroupKFold

from promptclf import AmbiguityDetector, Finding, parse_contract
from promptclf.models import AnswerStore, StoredModel, load_model
from promptclf.review.ambiguity.detector import TIERS
from promptclf.review.ambiguity.questions import attribute_request
from promptclf.review.ambiguity.sentences import Sentence

MEASURES = {
    "Accuracy": metrics.accuracy_score,
    "MCC": metrics.matthews_corrcoef,
    "Precision": metrics.precision_score,
    "Recall": metrics.recall_score,
    "F2": lambda truth, flags: metrics.fbeta_score(truth, flags, beta=2),
}


def folds(rows: list[Labelled], model: str, seed: int) -> Iterator[tuple[AmbiguityDetector, list[int]]]:
    """A detector refitted without each fold's contracts, and that fold's rows."""
    columns = [np.array(column) for column in zip(*((r.sentence, r.ambiguous, r.contract) for r in rows), strict=True)]
    for train, test in StratifiedGroupKFold(5, shuffle=True, random_state=seed).split(*columns):
        yield AmbiguityDetector(model).fit(*(column[train].tolist() for column in columns)), test.tolist()


def assess(rows: list[Labelled], model: str, seed: int, scorer_only: bool) -> list[Finding]:
    findings: dict[int, Finding] = {}
    for detector, test in folds(rows, model, seed):
        contracts = {name: parse_contract(cuad_text(name), name) for name in sorted({rows[i].contract for i in test})}
        if not scorer_only:
            # A contract has about three rows, too few to fill a batch, so the fold's questions are stored first.
            given = [Sentence.given(contracts[rows[i].contract], rows[i].sentence) for i in test]
            scores = detector.scorer_.score([sentence.plain for sentence in given])
            flagged = [sentence for sentence, score in zip(given, scores, strict=True) if score >= 0.5]
            StoredModel(load_model(model), AnswerStore()).generate([attribute_request(s, True) for s in flagged])
        detector.top = 0 if scorer_only else "all"
        for name, contract in contracts.items():
            mine = [i for i in test if rows[i].contract == name]
            findings |= zip(mine, detector.assess(contract, [rows[i].sentence for i in mine]), strict=True)
        print(f"{len(findings)} of {len(rows)} sentences", file=sys.stderr)
    return [findings[i] for i in range(len(rows))]


def report(rows: list[Labelled], findings: list[Finding], scorer_only: bool) -> None:
    truth, contracts = np.array([row.ambiguous for row in rows]), [row.contract for row in rows]
    scores, failed = np.array([f.score for f in findings]), np.array([f.status != "ok" for f in findings])
    stages = {"Flag everything": np.ones(len(rows), bool), "Fast scorer": scores >= 0.5}
    if not scorer_only:  # a failed row counts as wrong
        stages["+ attribute prompt"] = np.where(failed, ~truth, [f.label != "clear" for f in findings])
        stages["+ retrieval"] = np.where(failed, ~truth, [f.label == "ambiguous" for f in findings])
    print(f"| Stage | {' | '.join(MEASURES)} |")
    for stage, flags in stages.items():
        cells = [with_interval(lambda i, m=m, f=flags: m(truth[i], f[i]), contracts) for m in MEASURES.values()]
        print(f"| {stage} | {' | '.join(cells)} |")
    print("ROC AUC:", with_interval(lambda i: metrics.roc_auc_score(truth[i], scores[i]), contracts))
    for tier in [*TIERS, None]:
        mine = np.array([finding.tier == tier for finding in findings])
        print(
            f"Tier {tier}: {mine.sum()} rows, mean score {scores[mine].mean():.2f}, ambiguous {truth[mine].mean():.2f}"
        )
    questions = [question for finding in findings for question in finding.questions]
    print(f"{failed.sum()} failed; {len(questions)} questions, {sum(q.answered for q in questions)} set aside")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--scorer-only", action="store_true")
    options, labelled = parser.parse_args(), labelled_sentences()
    report(labelled, assess(labelled, options.model, options.seed, options.scorer_only), options.scorer_only)
