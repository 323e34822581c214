import pytest

from promptclf import PromptClassifier, Task
from promptclf.classifiers import prompter


def test_rows_that_are_compared_while_the_model_is_asked_get_the_same_answers(scripted, monkeypatch):
    texts = ["The Licensor may inspect the books.", "Rent is due.", "Audits are yearly.", "Notices go by post.", "No."]
    classifier = PromptClassifier(Task(question="Does the clause allow an audit?"), model=scripted(), store=False)
    afterwards = classifier.predict_proba(texts)
    monkeypatch.setattr(prompter, "is_hosted", lambda model: True)
    monkeypatch.setattr(prompter, "COMPARED_AT_ONCE", 2)
    assert classifier.predict_proba(texts) == pytest.approx(afterwards, abs=1e-5)
    assert len(set(afterwards[:, 1])) == len(texts)
