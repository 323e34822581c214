import itertools
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from promptclf import PromptClassifier, Task
from promptclf.classifiers.distillation import Distiller
from promptclf.classifiers.distillation.lesson import GIVEN, SELF_TRAINING, TEACHER, WRITTEN
from promptclf.classifiers.distillation.likeness import MEANING_WEIGHT, RIDGE, Likeness
from promptclf.classifiers.supervised import baseline, load_classifier
from promptclf.errors import ModelError, SettingError
from promptclf.models import Generation, Reply, Usage

PHRASES = {
    "Fees": ["pay each invoice", "pay the monthly price", "settle the invoice and its interest"],
    "Law": ["accept that Ohio law governs", "submit to the courts of Ohio", "obey the law of those courts"],
    "Secrecy": ["keep the information confidential", "disclose no secret information", "guard each secret"],
    "Other": ["paint the fence", "water the garden"],
}
PARTIES = ["buyer", "seller", "tenant", "agent", "lender", "owner"]
TIMES = ["at all times", "from today", "without fail"]
TRUTH = {
    f"The {party} shall {phrase} {time}.": label
    for label, phrases in PHRASES.items()
    for party, phrase, time in itertools.product(PARTIES, phrases, TIMES)
}
TEXTS = random.Random(0).sample([text for text in TRUTH if TRUTH[text] != "Other"], 80)
DESCRIBED = {"Fees": "a party pays a price", "Law": "which law governs", "Secrecy": "information is confidential"}
TOPIC = Task(question="Which topic?", labels=DESCRIBED)


@pytest.fixture
def knowing(reader):
    class Knowing(reader):
        """Leans towards the true label, as `rename` spells it."""

        def __init__(self, strength=9.0, rename=None, **options):
            super().__init__(strength=strength, **options)
            self.rename = rename or {}

        def reply(self, request):
            if isinstance(request, Generation):
                replies = ["The insurer covers fire and flood.", "The insurer covers FIRE and flood.", "Yes."]
                return Reply(text=replies[request.seed % 3], usage=Usage(output_tokens=5))
            text = self.text(request)
            label = self.rename.get(TRUTH.get(text), TRUTH.get(text))
            label = label if label in request.options else "None"
            asked = type(request.messages[-1])("user", f"Text: {text} <{label}>")
            return super().reply(type(request)([asked], request.options))

        def text(self, request):
            return request.messages[-1].content.removeprefix("Text: ")

        def read(self):
            return [text for request in self.asked if (text := self.text(request)) in TRUTH]

    return Knowing


def teach(model, texts=TEXTS, y=None, task=TOPIC, method="auto", **options):
    return Distiller(PromptClassifier(task, method, model), **options).teach(texts, y)


def right(lesson, rename=None):
    return np.mean([row.labels == ((rename or {}).get(t := TRUTH[row.fields[0]], t),) for row in lesson.rows])


def test_a_few_answers_label_many_rows_and_all_is_marked(knowing, tmp_path):
    lesson = teach(model := knowing(), teacher_rows=9)
    assert len(model.read()) == lesson.asked == lesson.origins[TEACHER] == 9
    assert lesson.origins[SELF_TRAINING] > 60 and right(lesson) > 0.9
    assert lesson.usage.prompt_tokens == 10 * len(model.asked)
    lesson.student.save(tmp_path / "model")
    student = load_classifier(tmp_path / "model")
    assert student.model_labelled_ == {"teacher": model.identity, "method": "blend", "rows": lesson.origins}
    assert student.predict(["Each invoice is due.", "Ohio law applies."]).tolist() == ["Fees", "Law"]
    assert student.fit(TEXTS, [TRUTH[text] for text in TEXTS]).model_labelled_ is None


def test_a_sure_teacher_prevails_over_descriptions_that_mislead(knowing):
    swapped = {"Fees": "Law", "Law": "Secrecy", "Secrecy": "Fees"}
    lesson = teach(knowing(rename=swapped), teacher_rows=60)
    assert lesson.origins[TEACHER] == 60 and right(lesson, swapped) > 0.9


def test_the_other_rows_correct_a_doubtful_teacher(knowing):
    class Careless(knowing):
        def text(self, request):
            text = super().text(request)
            return TEXTS[TEXTS.index(text) + 1] if text in TEXTS[:10] else text

    lesson = teach(Careless(0.3), method="zero_shot", teacher_rows=None)
    mistaken = [row for row, other in zip(lesson.rows[:10], TEXTS[1:], strict=False) if row.labels != (TRUTH[other],)]
    assert right(lesson) > 0.95
    assert {row.origin for row in mistaken} == {SELF_TRAINING}


def test_a_label_that_the_teacher_never_gave_is_given_to_no_row(knowing):
    task = Task(question="Which?", labels=DESCRIBED | {"Gardening": "a party waters plants"}, multi_label=True)
    lesson = teach(knowing(scores=False), random.Random(0).sample(list(TRUTH), 120), task=task, teacher_rows=24)
    assert {label for row in lesson.rows for label in row.labels or ()} == set(DESCRIBED)
    assert lesson.origins[SELF_TRAINING] > 30


def test_a_teacher_that_reads_nothing_leaves_it_to_the_descriptions(knowing):
    lesson = teach(model := knowing(), teacher_rows=0)
    assert not model.asked and set(lesson.origins) == {SELF_TRAINING} and right(lesson) > 0.9
    with pytest.raises(ModelError, match="stayed in doubt"):
        teach(model, TEXTS[:1], teacher_rows=0)


def test_given_labels_are_kept_and_failed_rows_get_none(knowing):
    texts = [*TEXTS, TEXTS[0], "FAIL", ""]
    wrong = next(label for label in DESCRIBED if label != TRUTH[TEXTS[0]])
    lesson = teach(knowing(), texts, [wrong.upper(), np.nan, " ", *[None] * 80], teacher_rows=None)
    first, *_, copy, failed, empty = lesson.rows
    assert (first.labels, first.origin) == (copy.labels, copy.origin) == ((wrong,), GIVEN)
    assert [(row.status, row.labels, row.origin) for row in (failed, empty)] == [
        ("refused", None, None),
        ("invalid", None, None),
    ]
    assert lesson.student.held_out_["rows"] == 81


def test_with_every_label_given_nothing_is_asked_or_marked(knowing):
    lesson = teach(model := knowing(), TEXTS[:12], [TRUTH[text] for text in TEXTS[:12]])
    assert (model.asked, lesson.student.model_labelled_) == ([], None)


def test_a_plan_sends_nothing_and_a_higher_limit_asks_only_for_more(knowing):
    distiller = Distiller(PromptClassifier(TOPIC, model=(model := knowing())), teacher_rows=10)
    plan = distiller.plan(TEXTS)
    assert not model.asked
    distiller.teach(TEXTS)
    assert plan.requests == len(model.asked)
    teach(model, teacher_rows=15)
    assert len(model.read()) == len(set(model.read())) == 15


def test_examples_are_written_for_rare_labels_only(knowing):
    task = Task(question="Which topic?", labels=DESCRIBED | {"Cover": "a party is insured"})
    lesson = teach(model := knowing(), TEXTS[:30], task=task, write=3)
    prompts = [request.messages[-1].content for request in model.asked if isinstance(request, Generation)]
    assert prompts == ["Cover: a party is insured"] * 3
    assert [(row.labels, row.origin) for row in lesson.written] == [(("Cover",), WRITTEN)]
    assert lesson.usage.output_tokens == 15
    assert lesson.student.predict_proba(["The insurer covers flood."])[0, 0] > 0


def test_a_real_model_teaches_a_task_with_two_inputs(small_gguf):
    task = Task(question="Must the party pay?", inputs=["text", "party"])
    rows = [(text, text.split()[1]) for text in TEXTS[:8]]
    lesson = Distiller(PromptClassifier(task, model=small_gguf, calibrate=False), teacher_rows=3).teach(rows)
    assert lesson.origins[TEACHER] == 3
    assert lesson.student.classify(rows[:1])[0].status == "ok"


@pytest.mark.parametrize(
    ("options", "arguments", "message"),
    [
        ({"teacher_rows": -1}, [TEXTS], "whole number from 0"),
        ({"write": -1}, [TEXTS], "from 0 to 100"),
        ({"student": baseline("tfidf_svm", C=0)}, [TEXTS], "C must be"),
        ({}, [TEXTS, ["Fees"]], "80 rows and 1 labels"),
        ({}, [TEXTS[:3], [None, "Fees", "Feez"]], "Row 2: .* Did you mean 'Fees'"),
        ({}, [["", " "]], "no row to learn from"),
        ({}, [["a"] * 100_001], "the limit"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_asked(knowing, options, arguments, message):
    with pytest.raises(SettingError, match=message):
        Distiller(PromptClassifier(TOPIC, model=(model := knowing())), **options).teach(*arguments)
    assert not model.asked


def test_a_teacher_that_always_fails_is_an_error(knowing):
    with pytest.raises(ModelError, match="failed on every row"):
        teach(knowing(), ["FAIL", "FAIL again"])


@pytest.fixture(scope="module")
def likeness():
    return Likeness.of([(text,) for text in TEXTS[:12]], TOPIC)


@settings(max_examples=10, derandomize=True, deadline=None)
@given(seed=st.integers(0, 1000))
def test_no_row_votes_for_itself(likeness, seed):
    members = np.random.default_rng(seed).random((12, 3))
    words, meaning, others = likeness.words.toarray(), likeness.meaning, ~np.eye(12, dtype=bool)
    expected = np.array(
        [
            normalize(members[rest].T @ words[rest]) @ words[row]
            + MEANING_WEIGHT * normalize(members[rest].T @ meaning[rest]) @ meaning[row]
            for row, rest in enumerate(others)
        ]
    )
    assert likeness.to_members(members) == pytest.approx(expected - expected.mean(axis=0), abs=1e-3)

    vectors, centred = np.c_[words, MEANING_WEIGHT**0.5 * meaning], members - members.mean(axis=0)
    alone = Ridge(RIDGE, fit_intercept=False).fit(vectors[1:], centred[1:]).predict(vectors[:1])
    assert likeness.learned(np.arange(12), members, np.ones(12))[:1] == pytest.approx(alone, abs=1e-4)
