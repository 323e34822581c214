import pytest

from promptclf import Task
from promptclf.evaluation import Comparison, Protocol, Results
from promptclf.evaluation.results import Answer, Fit, GoldRow, Run
from promptclf.reports.benchmark import bench_markdown

ROWS = [GoldRow(fields=[f"Clause {n}"], labels=["Yes"], contract=str(n)) for n in range(200)]


def run(system, kind, wrong, rows=200, labels=0, size=None):
    """It is wrong on `wrong` of every ten rows."""
    answers = {n: Answer(labels=["No" if n % 10 < wrong else "Yes"]) for n in range(rows)}
    about = {"curve_size": size, "fits": {0: Fit(labels=labels)}, "answers": answers}
    return Run(format_version=1, system=system, kind=kind, seed=0, **about)


def results(*runs, rows=ROWS):
    about = {"name": "x", "dataset": "x", "seed": 0, "folds": 1, "sampling": "random", "task": Task(question="?")}
    return Results(format_version=1, protocol=Protocol(metrics=["accuracy"]), rows=rows, runs=runs, **about)


CURVE = [run("svm", "trained", 2, labels=1000), run("svm", "trained", 6, labels=10, size=10)]


def test_a_sample_is_ranked_apart_with_the_leaders_score_on_it():
    comparison = Comparison(results(run("lucky", "prompted", 0, rows=12), *CURVE, run("always", "trivial", 9)))
    assert [standing.system for standing in comparison.standings] == ["svm", "always", "lucky"]
    heading = "A sample of 12 rows, too few to rank by. On these, svm has 0.667 and always has 0.083."
    assert f"{heading}\n\n| System |" in bench_markdown(comparison)


@pytest.mark.parametrize(
    ("other", "rival"),
    [
        (run("tutored", "prompted", 0, labels=1000), "plain"),
        (run("lucky", "prompted", 3, rows=10), "plain"),
        (run("strong", "prompted", 0, rows=60), "strong"),
    ],
)
def test_the_rival_had_no_labels_and_is_not_picked_by_luck(other, rival):
    [found] = Comparison(results(other, run("plain", "prompted", 4), *CURVE)).crossings
    assert (found.rival, found.labels) == (rival, 100 if rival == "plain" else None)


def test_a_crossing_says_what_the_rival_was_given_and_tested_on():
    [found] = Comparison(results(run("p", "prompted", 4, rows=20, labels=1000), *CURVE)).crossings
    assert "ahead of p (given 1,000 labels) from about 100 labels, on 20 test rows, which are too few" in str(found)


def test_a_contract_that_rows_share_is_saved_once(tmp_path):
    text, shared = "Keep it secret. " * 50, {"labels": ["Yes"], "contract": "nda", "candidates": [(0, 15)]}
    saved = results(rows=[GoldRow(fields=[text, f"H{n}"], marks=[(0, 15, "Yes")] * n, **shared) for n in range(3)])
    saved.save(tmp_path / "results.json")
    assert (tmp_path / "results.json").read_text().count(text) == 1
    assert Results.load(tmp_path) == saved
