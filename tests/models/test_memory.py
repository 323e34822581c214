"""A request that continues a recent one does not read it again."""

import pytest

from promptclf import PromptClassifier, Task
from promptclf.models import Decision, Generation, Message
from promptclf.models.local.model import LocalModel

ROWS = [f"Clause {n}: " + f"we may close account number {n} whenever we see fit, " * 2 for n in range(11)]


@pytest.mark.parametrize("method", ["zero_shot", "cot"])
def test_a_row_is_read_once_however_many_requests_it_takes(method, small_gguf, batches, tmp_path):
    if method == "cot":
        method = tmp_path / "brief.j2"
        method.write_text('{% extends "methods/cot.j2" %}{% set reasoning_tokens = 6 %}')
    task = {"name": "t", "question": "Which apply?", "labels": ["Closing", "Fees"], "multi_label": True}
    model = LocalModel(small_gguf)
    predictions = PromptClassifier(Task(**task), method, model, calibrate=False, store=False).classify(ROWS)
    assert any(prediction.labels for prediction in predictions)  # so there were further requests
    [word] = model.weights.tokenise(" whenever")
    assert sum(cell.token == word for batch in batches for cell in batch) <= 2 * len(ROWS) + 2


def test_the_memory_is_made_anew_once_for_writing_and_decides_the_same(full_gguf, batches):
    model, messages = LocalModel(full_gguf), [Message("user", f"Is this about fees? {ROWS[0]}")]
    decision = Decision(messages, ["Yes", "No"])
    [before] = model.decide([decision])
    model.generate([Generation(messages, max_tokens=2)])
    [after] = model.decide([decision])
    assert sum(cell.position == 0 for batch in batches for cell in batch) == 2
    assert after.probabilities == pytest.approx(before.probabilities, abs=0.03)


def test_a_long_read_of_something_new_leaves_the_memory_that_was_made_for_writing(small_gguf, monkeypatch):
    monkeypatch.setattr("promptclf.models.local.model.LONG_READ", 100)
    model, old, new = LocalModel(small_gguf), *([Message("user", word * 100)] for word in (" fees", " law"))
    model.generate([Generation(old, max_tokens=2)])
    model.decide([Decision(old, ["Yes", "No"])])
    assert model._scheduler.context.writing
    model.decide([Decision(new, ["Yes", "No"])])
    assert not model._scheduler.context.writing
