import numpy as np
import pytest
from sklearn.metrics import auc, average_precision_score

from promptclf import Task
from promptclf.evaluation import Outcomes, Protocol, score
from promptclf.evaluation.marks import Conflict, Mark, Marked, ScoredSpan
from promptclf.evaluation.metrics import measure
from promptclf.evaluation.span_metrics import THRESHOLDS, matches

TASK = Task(question="?")


def outcomes(*rows):
    return Outcomes.of(TASK, Protocol.usual(TASK), [["No"]] * len(rows), [["No"]] * len(rows), marked=rows)


@pytest.mark.parametrize(
    ("marked", "given", "label", "expected"),
    [
        ("Ohio and/or Iowa.", "ohio, AND", "Governing Law", True),
        ("a b c d e", "a a a b", "Governing Law", False),
        ("Acme", "made by Acme of Ohio", "Parties", True),
        ("Acme", "made by Acme of Ohio", "Governing Law", False),
        ("made by Acme of Ohio", "Acme", "Parties", False),
    ],
)
def test_cuads_rule_for_a_match(marked, given, label, expected):
    assert matches(marked, given, label) is expected


def slow_curve(rows):
    """Counts afresh at each threshold."""
    recalls, precisions = [0], [1]
    for threshold in THRESHOLDS:
        hits = wrong = 0
        for row in rows:
            given = {(s.label, row.text[s.start : s.end]) for s in row.spans if s.score > threshold}
            marked = [(mark.label, row.text[mark.start : mark.end]) for mark in row.marks]
            agree = {(m, g) for m in marked for g in given if m[0] == g[0] and matches(m[1], g[1], m[0])}
            hits += sum(any((m, g) in agree for g in given) for m in marked)
            wrong += len(given - {g for _, g in agree})
        recalls.append(hits / sum(len(row.marks) for row in rows))
        precisions.append(hits / max(hits + wrong, 1))
    return recalls, [max(precisions[n:]) for n in range(len(precisions))]


def test_cuads_metrics_of_a_resample_equal_a_slow_count():
    random, rows = np.random.default_rng(0), []

    def places(count):
        starts = 2 * random.integers(12, size=count)
        return [(s, s + 2 * random.integers(2, 5) - 1, random.choice(["Parties", "Cap"])) for s in starts]

    for _ in range(4):
        text = " ".join(random.choice(list("abcdefghijklmnop"), 16))
        spans = [ScoredSpan(*place, random.integers(11) / 10) for place in places(30)]
        rows.append(Marked(text, [Mark(*place) for place in places(3)], spans=spans))
    recalls, precisions = slow_curve([rows[0], rows[0], rows[2], rows[3]])
    at_80 = next(precision for recall, precision in zip(recalls, precisions, strict=True) if recall >= 0.8)
    drawn = np.array([[2.0, 0, 1, 1]])
    assert measure("span_aupr", outcomes(*rows), drawn) == pytest.approx(auc(recalls, precisions))
    assert 0 < at_80 == measure("span_precision_at_80", outcomes(*rows), drawn) < 1


def test_a_failed_contract_misses_its_marks():
    marks = [Mark(0, 3, "Cap")]
    both = outcomes(Marked("cap", marks, spans=[ScoredSpan(0, 3, "Cap", 0.5)]), Marked("cap", marks, spans=None))
    assert (score("span_aupr", both), score("span_precision_at_80", both)) == (0.5, 0)


def test_evidence_is_ranked_within_each_row_that_has_any():
    random, candidates = np.random.default_rng(0), [(10 * n, 10 * n + 9) for n in range(12)]
    rows, expected = [Marked("", candidates=candidates, spans=[ScoredSpan(0, 9, "", 1)])], []
    for _ in range(10):
        truth, scores = random.permutation(12) < 3, random.integers(4, size=12) / 4
        marks = [Mark(*place, "Entailment") for place, marked in zip(candidates, truth, strict=True) if marked]
        # Each is cut differently from its candidate, and reaches into the next.
        spans = [ScoredSpan(a + 2, b + 4, "", s, False) for (a, b), s in zip(candidates, scores, strict=True) if s]
        rows.append(Marked("", marks, candidates=candidates, spans=spans))
        expected.append(average_precision_score(truth, scores))
    rows.append(Marked("", marks, candidates=candidates, spans=None))
    assert score("evidence_map", outcomes(*rows)) == pytest.approx(np.mean([*expected, 0]))


def test_pairs_are_found_in_either_order_and_at_any_copy():
    conflicts = [Conflict(((0, 10),), ((20, 30), (40, 50)), "Object"), Conflict(((60, 70),), ((80, 90),), "Object")]
    spans = [
        ScoredSpan(41, 55, "Modality", 1, second=(0, 10)),
        ScoredSpan(0, 10, "Object", 1, second=(20, 30)),
        ScoredSpan(60, 70, "Object", 0.1, flagged=False, second=(80, 90)),
        ScoredSpan(60, 70, "Object", 1, second=(89, 99)),
        ScoredSpan(60, 70, "No such section", 1),
    ]
    both = outcomes(Marked("", conflicts=conflicts, spans=spans), Marked("", conflicts=conflicts, spans=None))
    assert (score("pairs_found", both), score("other_pairs", both)) == (0.25, 1)
