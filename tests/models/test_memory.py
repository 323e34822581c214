"""A request that continues a recent one does not read it again."""

import pytest

from promptclf import PromptClassifier, Task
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
