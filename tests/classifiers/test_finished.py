import sqlite3

import pytest

from promptclf import PromptClassifier, Task
from promptclf.classifiers.prompter import Prompter
from promptclf.models import AnswerStore, Reply, StoredModel, Usage
from promptclf.models.store import Source

TASK = Task(question="Does the clause allow an audit?")
TEXTS = ["The Licensor may inspect the books.", "Notices must be in writing.", "The Licensor may inspect the books."]


@pytest.fixture
def model(scripted):
    class Varied(scripted):
        failing = "nothing fails"

        def reply(self, request):
            text = " ".join(message.content for message in request.messages)
            if self.failing in text:
                return Reply(status="error", error="Down.")
            if not hasattr(request, "options"):
                return Reply(text=f"It says: {request.messages[-1].content}")
            yes = 0.05 + len(text) % 90 / 100
            return Reply(text="Yes", probabilities={"Yes": yes, "No": 1 - yes}, usage=Usage(prompt_tokens=len(text)))

    return Varied()


@pytest.fixture
def worked_out(monkeypatch):
    rows, classify = [], Prompter.classify

    def noted(self, given, progress):
        rows.extend(text for (text,) in given)
        return classify(self, given, progress)

    monkeypatch.setattr(Prompter, "classify", noted)
    return rows


def test_a_finished_row_comes_back_as_it_was_with_its_costs(model, worked_out):
    first, second = (PromptClassifier(TASK, model=model).fit() for _ in range(2))
    assert first.classify(TEXTS) == second.classify(TEXTS)
    assert worked_out == TEXTS[:2]
    assert second.calibration_usage() == first.calibration_usage() != Usage()
    assert second.classify(["Rent is due.", *TEXTS])[1:] == first.classify(TEXTS)
    assert worked_out == [*TEXTS[:2], "Rent is due."]


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        ({"calibrate": False}, None),
        ({"method": "zero_shot"}, None),
        ({"task": Task(question=TASK.question, shares={"Yes": 0.9})}, None),
        ({}, ["Yes", "No"]),
    ],
)
def test_other_settings_or_labelled_rows_never_get_the_old_result(model, settings, labels):
    def classify(store):
        classifier = PromptClassifier(**{"task": TASK, "model": model, "store": store} | settings)
        return classifier.fit(["Audits are yearly.", "Rent is due."], labels).classify(TEXTS)

    before = PromptClassifier(TASK, model=model).classify(TEXTS)
    assert classify(True) == classify(False) != before


def test_an_edit_to_an_included_template_counts_from_the_next_fit(model, tmp_path):
    (tmp_path / "own.j2").write_text("{% include 'part.j2' %} {{ text }}")
    (tmp_path / "part.j2").write_text("Audit?")
    old = PromptClassifier(TASK, tmp_path / "own.j2", model).fit()
    (tmp_path / "part.j2").write_text("Is there an audit?")
    before = old.classify(TEXTS)
    after = PromptClassifier(TASK, tmp_path / "own.j2", model).classify(TEXTS)
    assert before != after == PromptClassifier(TASK, tmp_path / "own.j2", model, store=False).classify(TEXTS)


def test_nothing_is_kept_from_a_run_whose_calibration_had_a_failure(model):
    from promptclf.prompting.references import stock_clauses

    model.failing = stock_clauses()[0]
    PromptClassifier(TASK, "zero_shot", model).classify(TEXTS)
    model.failing, asked = "nothing fails", len(model.asked)
    PromptClassifier(TASK, "zero_shot", model).classify(TEXTS)
    assert len(model.asked) == asked + 1


def test_removing_a_second_file_with_the_same_rows_wipes_their_reasoning(model):
    store, sources = AnswerStore(), [Source.of(name, name, None) for name in ("one", "two")]
    for source in sources:
        PromptClassifier(TASK, "cot", StoredModel(model, store, source), store=False).classify(TEXTS)
    assert b"inspect the books" in store.path.read_bytes()
    store.remove(sources[1:])
    assert b"inspect the books" not in store.path.read_bytes()


def test_a_damaged_result_is_worked_out_again_from_its_answers(model):
    before, asked = PromptClassifier(TASK, "zero_shot", model).classify(TEXTS), len(model.asked)
    db = sqlite3.connect(AnswerStore().path, autocommit=True)
    assert db.execute("UPDATE results SET result = substr(result, 9)").rowcount
    db.close()
    assert PromptClassifier(TASK, "zero_shot", model).classify(TEXTS) == before
    assert len(model.asked) == asked
