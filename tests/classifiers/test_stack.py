"""What only the stack does. test_supervised.py holds it to all that the other baselines do."""

from pathlib import Path

import pytest

from promptclf import Task
from promptclf.classifiers.supervised import baseline, load_classifier

LABELS = {
    "Fees": "what is paid and when",
    "Law": "which law governs",
    "Insurance": "a party must keep insurance cover",
    "Undescribed": "",
}
TEXTS = ["Invoices are due monthly.", "Late fees bear interest.", "Ohio law governs.", "English statutes apply."]
NAMES = ["Fees", "Fees", "Law", "Law"]
NEW = ["The Supplier shall maintain liability insurance.", "The laws of Texas apply.", "Rent is payable in advance."]


def test_a_label_with_a_description_and_no_row_can_be_given():
    task = Task(question="Which?", labels=LABELS)
    stack = baseline("stack", task=task).fit(TEXTS, NAMES)
    assert list(stack.predict(NEW)) == ["Insurance", "Law", "Fees"]
    assert all(prediction.probabilities["Undescribed"] == 0 for prediction in stack.classify(NEW))


def test_the_saved_weights_score_as_the_signals_that_were_weighed():
    task = Task(question="Which?", labels=LABELS, multi_label=True)
    stack = baseline("stack", task=task)
    labels, seen = [["Fees"], [], ["Law"], ["Law", "Fees"]], []
    train = stack._train
    stack._train = lambda *given: seen.append(train(*given)) or seen[0]
    stack.fit(TEXTS, labels, validation=(NEW, [["Insurance"], ["Law"], ["Fees"]]))
    assert stack._scores([(text,) for text in NEW]) == pytest.approx(seen[0][0], abs=1e-4)


def test_a_stack_that_an_earlier_release_saved_still_opens():
    stack = load_classifier(Path(__file__).parents[1] / "formats" / "v1" / "stack")
    assert list(stack.predict(NEW)) == ["Insurance", "Law", "Fees"]
