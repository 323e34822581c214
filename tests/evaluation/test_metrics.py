import os

import numpy as np
import pytest
from sklearn import metrics as sk

from promptclf import Task
from promptclf.evaluation import METRICS, Outcomes, Protocol, score
from promptclf.evaluation.datasets.lexglue import PROTOCOLS, stored_replies
from promptclf.evaluation.metrics import measure
from promptclf.evaluation.span_metrics import SPAN_METRICS

REAL_DATA = os.environ.get("PROMPTCLF_DATA")
PLAIN = Protocol(metrics=["accuracy"])
ONE = Task(question="?", labels=["a", "b", "c", "unused"])
MANY = Task(question="?", labels=["a", "b", "c"], multi_label=True)
YES_NO = Task(question="?")


def names(flags, task):
    return [[label for label, has in zip(task.labels, row, strict=True) if has] for row in flags]


def test_single_label_metrics_equal_scikit_learns():
    random = np.random.default_rng(0)
    gold, noise = random.choice(["a", "b", "c"], (2, 200), p=[0.6, 0.3, 0.1])
    given, weights = np.where(random.random(200) < 0.5, gold, noise), random.random(200)
    given = np.where(random.random(200) < 0.1, "-", given)  # failed
    predicted = [None if label == "-" else [label] for label in given]
    outcomes = Outcomes.of(ONE, PLAIN, gold[:, None], predicted, weights=weights)
    both, macro = (
        {"y_true": gold, "y_pred": given, "sample_weight": weights},
        {"labels": list("abc"), "average": "macro"},
    )
    expected = {
        "accuracy": sk.accuracy_score(**both),
        "balanced_accuracy": sk.recall_score(**both, **macro),
        "micro_f1": sk.f1_score(**both, average="micro"),
        "macro_f1": sk.f1_score(**both, **macro),
        "weighted_f1": sk.f1_score(**both, average="weighted"),
        "precision": sk.precision_score(**both, **macro),
        "f2": sk.fbeta_score(**both, **macro, beta=2),
        "f1:b": sk.f1_score(**both, labels=["b"], average="macro"),
        "mcc": sk.matthews_corrcoef(**both),
    }
    assert {name: score(name, outcomes) for name in expected} == pytest.approx(expected)


def test_multi_label_metrics_equal_scikit_learns():
    random = np.random.default_rng(1)
    gold = random.random((200, 3)) < 0.2
    scores, weights = (gold * 0.3 + random.random((200, 3))) / 1.3, random.random(200)
    given, weighted = scores > 0.6, {"sample_weight": weights}
    outcomes = Outcomes.of(MANY, PLAIN, names(gold, MANY), names(given, MANY), scores, weights=weights)
    columns = list(zip(gold.T, given.T, strict=True))
    expected = {
        f"{kind}_f1": sk.f1_score(gold, given, average=kind, **weighted) for kind in ("micro", "macro", "weighted")
    }
    expected |= {
        "accuracy": sk.accuracy_score(gold, given, **weighted),
        "balanced_accuracy": np.mean([sk.balanced_accuracy_score(*column, **weighted) for column in columns]),
        "mcc": np.mean([sk.matthews_corrcoef(*column, **weighted) for column in columns]),
        "auc_pr": sk.average_precision_score(gold, scores, average="micro", **weighted),
        "map": sk.average_precision_score(gold, scores, **weighted),
        "roc_auc": sk.roc_auc_score(gold, scores, **weighted),
    }
    assert {name: score(name, outcomes) for name in expected} == pytest.approx(expected)


def test_precision_at_a_recall_and_calibration_error():
    gold, yes = [["Yes"], ["No"], ["Yes"], ["No"]], np.array([0.95, 0.95, 0.55, 0.15])
    outcomes = Outcomes.of(YES_NO, Protocol.usual(YES_NO), gold, gold, np.c_[1 - yes, yes])
    assert score("precision_at_80", outcomes) == pytest.approx(2 / 3)
    assert score("calibration_error", outcomes) == pytest.approx((2 * 0.45 + 0.45 + 0.15) / 4)


@pytest.mark.parametrize(("task", "none", "some"), [(MANY, [], ["a"]), (YES_NO, ["No"], ["Yes"])])
@pytest.mark.parametrize("metric", sorted(set(METRICS) - {"recall", "calibration_error", *SPAN_METRICS}))
def test_a_failed_row_is_never_taken_for_none(task, none, some, metric):
    gold = [some, none, none]
    scores = [[float(label in row) for label in task.labels] for row in gold]
    right, failed = (Outcomes.of(task, Protocol.usual(task), gold, [some, none, last], scores) for last in (none, None))
    assert score(metric, failed) < score(metric, right) == 1


def test_a_resample_scores_as_its_contracts_rows_would():
    gold, given, contracts = list("aabbcc"), list("abbcca"), list("xxyyzz")
    outcomes = Outcomes.of(ONE, PLAIN, gold, given, contracts=contracts)
    rows = [0, 1, 0, 1, 4, 5]
    expected = sk.f1_score([gold[i] for i in rows], [given[i] for i in rows], average="macro")
    assert measure("macro_f1", outcomes, np.array([[2.0, 0, 1]])) == pytest.approx([expected])


def test_unfair_tos_has_a_ninth_column():
    gold = [[], [], [], ["Arbitration"]]
    outcomes = Outcomes.of(Task.load("unfair_tos"), PROTOCOLS["unfair_tos"], gold, [[]] * 4)
    assert (score("micro_f1", outcomes), score("macro_f1", outcomes)) == pytest.approx((3 / 4, 6 / 7 / 2))
    assert score("mcc", outcomes) == 0


def test_a_contract_takes_its_strongest_window_and_only_gold_labels_count():
    protocol = Protocol(metrics=["contract_macro_f1"], gold_labels_only=True)
    outcomes = Outcomes.of(MANY, protocol, [["a"], [], []], [[], ["a"], ["b"]], contracts="xxy")
    assert (score("macro_f1", outcomes), score("contract_macro_f1", outcomes)) == (0, 1)


def test_hypotheses_are_scored_apart_and_averaged():
    protocol = Protocol(metrics=["accuracy"], gold_labels_only=True)
    outcomes = Outcomes.of(ONE, protocol, list("aaab"), list("aaaa"), parts=[1, 1, 1, 2])
    assert (score("accuracy", outcomes), score("f1:a", outcomes)) == (0.5, 1)


@pytest.mark.skipif(not REAL_DATA, reason="PROMPTCLF_DATA is not set")
def test_the_stored_gpt_replies_score_as_known(monkeypatch):
    monkeypatch.setenv("PROMPTCLF_DATA", REAL_DATA)
    outcomes = Outcomes.of(Task.load("unfair_tos"), PROTOCOLS["unfair_tos"], *stored_replies("unfair_tos"))
    assert [round(100 * score(name, outcomes), 2) for name in ("micro_f1", "macro_f1")] == [33.80, 20.70]
