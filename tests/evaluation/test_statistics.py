from collections import Counter

import numpy as np
import pytest

from promptclf import Task
from promptclf.errors import SettingError
from promptclf.evaluation import Dataset, Outcomes, Protocol
from promptclf.evaluation.curves import Point, crossing
from promptclf.evaluation.datasets import Row
from promptclf.evaluation.splits import Design, training_sample
from promptclf.evaluation.statistics import Bootstrap, Estimate, holm

TASK = Task(question="?")


def accuracy(right, contracts):
    given = [["Yes" if is_right else "No"] for is_right in right]
    outcomes = Outcomes.of(TASK, Protocol.usual(TASK), [["Yes"]] * len(right), given, contracts=contracts)
    return Bootstrap.of("accuracy", [outcomes])


def test_rows_that_agree_within_a_contract_widen_the_interval():
    right = np.arange(400) < 200
    apart, together = accuracy(right, range(400)).estimate(), accuracy(right, np.arange(400) // 20).estimate()
    assert apart.high - apart.low == pytest.approx(2 * 1.96 * 0.025, rel=0.15)
    assert together.high - together.low > 4 * (apart.high - apart.low)
    assert np.isnan(accuracy(right, [0] * 400).estimate().low)


def test_equal_systems_seldom_differ_even_with_ten_contracts():
    random, contracts = np.random.default_rng(0), np.arange(100) // 10
    ps = []
    for _ in range(200):
        first, second = (accuracy(random.random(100) < random.random(10)[contracts], contracts) for _ in range(2))
        ps.append(first.against(second)[1])
    assert 0.015 <= np.mean(np.array(ps) < 0.05) <= 0.09


def test_pairing_finds_a_lead_that_the_intervals_hide():
    random = np.random.default_rng(0)
    weaker = random.random(300) < 0.5
    first, second = accuracy(weaker | (random.random(300) < 0.1), range(300)), accuracy(weaker, range(300))
    lead, p = first.against(second)
    assert first.estimate().low < second.estimate().high
    assert (lead.low > 0, p < 0.01, second.against(second)[1]) == (True, True, 1)


def test_a_clean_sweep_of_a_few_rows_proves_little():
    right, wrong = accuracy([True] * 3, range(3)), accuracy([False] * 3, range(3))
    assert (np.isnan(right.estimate().low), right.against(wrong)[1]) == (True, 0.25)


def test_holm():
    assert holm([0.04, np.nan, 0.01, 0.03, 0.9]) == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.9], nan_ok=True)
    assert holm([]) == []


@pytest.mark.parametrize(
    ("leads", "labels", "clearly"),
    [
        ([-0.2, -0.1, 0.1], 320, 1000),
        ([0.1, -0.01, 0.01], 320, None),
        ([0.1, 0.2, 0.3], 10, 10),
        ([0.1, 0.1, 0], None, None),
    ],
)
def test_the_crossing_is_where_a_system_stays_ahead(leads, labels, clearly):
    points = [Point(10**n, Estimate(lead, lead - 0.05, lead + 0.05)) for n, lead in enumerate(leads, 1)]
    found = crossing("svm", "prompt", points, 0, 100)
    assert (found.labels, found.clearly) == (labels, clearly)


def design(rows, folds=None, sampling="auto", metric="accuracy"):
    return Design.of(Dataset("x", TASK, rows, Protocol(metrics=[metric])), folds, sampling, 0)


def test_folds_keep_contracts_and_copies_of_a_text_together():
    rows = [Row((f"text {n}",), (TASK.labels[n % 2],), f"deal {n // 3}") for n in range(60)]
    split = design(rows)
    assert (len(split.folds), sorted(split.tested, key=rows.index), list(split.leaks())) == (5, rows, [])
    assert len(design(rows, folds=1).tested) == 12
    assert list(design([Row((f"Text {n // 2}",), ("No",)) for n in range(20)]).leaks()) == []
    with pytest.raises(SettingError, match="needs 2 contracts or more, and there are 1"):
        design(rows[:3])


def test_an_official_split_that_leaks_is_named():
    rows = [
        Row(("Pay  up.",), ("No",), "a"),
        Row(("pay up.",), ("No",), "b", "test"),
        Row(("x",), ("No",), "a", "test"),
    ]
    assert list(design(rows).leaks()) == [
        "The text of 1 of the 2 test rows is in the training rows too.",
        "Contracts with rows on both sides of the split: 1.",
    ]


def test_a_label_that_only_test_rows_have_is_named():
    rows = [Row(("a",), ("No",)), Row(("b",), ("Yes",), split="test")]
    assert list(design(rows).doubts())[-1].endswith("training rows lack: Yes.")


def test_samples_nest_and_a_skewed_set_is_stratified():
    rows = [Row((str(n),), ("Yes" if n < 40 else "No",), f"deal {n // 10}", "test") for n in range(1040)]
    skewed = design(rows)
    assert Counter(rows[position].labels[0] for position in skewed.sample(60)) == {"Yes": 10, "No": 50}
    for split in (skewed, design(rows, sampling="random"), whole := design(rows, metric="contract_f1")):
        assert set(split.sample(7)) < set(split.sample(30)) < set(split.sample(5000))
    assert set(Counter(rows[position].contract for position in whole.sample(3)).values()) == {10}
    assert set(training_sample(rows, 5, 1)) < set(training_sample(rows, 50, 1))
