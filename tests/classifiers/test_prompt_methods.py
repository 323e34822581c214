import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from promptclf import PromptClassifier, Task
from promptclf.errors import CostLimitError
from promptclf.models import Decision, Generation, Reply, load_model
from promptclf.prompt_files import built_in

TOPIC = Task(question="Which topic?", labels=["Fees", "Law", "Term"])
ROWS = {
    "Invoices are payable within thirty days.": "Fees",
    "The price is ten dollars a unit.": "Fees",
    "Late payments bear interest.": "Fees",
    "English law governs this contract.": "Law",
    "The courts of Ohio decide disputes.": "Law",
    "The agreement lasts for two years.": "Term",
}


def fitted(model, method="few_shot", **options):
    return PromptClassifier(TOPIC, method, model, **{"calibrate": False} | options).fit(list(ROWS), list(ROWS.values()))


def shown(messages):
    return [text for message in messages[:-1] for text in ROWS if text in message.content]


@pytest.mark.parametrize("task", built_in("task"))
def test_any_method_runs_any_task(reader, task):
    loaded = Task.load(task)
    rows = [[f"{name} {number}" for name in loaded.inputs] for number in range(3)]
    labels = [[loaded.labels[number % 2]] for number in range(3)]
    for method in built_in("method"):
        options = {"shots": 1, "samples": 2, "store": False, "selection": "fixed"}
        classifier = PromptClassifier(task, method, reader({"None": 1}), **options).fit(rows, labels)
        [prediction] = classifier.classify(rows[:1])
        assert prediction.status == "ok" and list(prediction.probabilities) == loaded.labels


def test_a_real_model_reasons_and_then_decides(small_gguf, tmp_path):
    short = tmp_path / "short.j2"
    short.write_text('{% extends "methods/cot.j2" %}{% set reasoning_tokens = 12 %}')
    [prediction] = fitted(small_gguf, short, shots=1).classify(["Rent is paid monthly."])
    assert prediction.reasoning and prediction.labels[0] in TOPIC.labels
    assert 0 < prediction.usage.output_tokens <= 12


def test_render_gives_what_is_sent(reader):
    for method in ("zero_shot", "few_shot", "cot"):
        classifier = fitted(model := reader(), method, shots=2, store=False)
        messages = classifier.render("A {{ 7 * 7 }} text")
        classifier.predict(["A {{ 7 * 7 }} text"])
        assert messages in [list(request.messages) for request in model.asked]
        assert "A {{ 7 * 7 }} text" in messages[-1].content


def test_fixed_examples_are_balanced_and_follow_the_seed(reader):
    sets = [shown(fitted(reader(), shots=3, seed=seed).render("New")) for seed in range(5)]
    assert all(sorted(ROWS[text] for text in examples) == TOPIC.labels for examples in sets)
    assert len(set(map(tuple, sets))) > 1


def test_the_nearest_example_comes_last(reader):
    messages = fitted(reader(), shots=2, selection="nearest").render("French law governs the agreement.")
    assert shown(messages)[1:] == ["English law governs this contract."]


@pytest.mark.parametrize("selection", ["fixed", "nearest"])
def test_a_row_is_never_its_own_example(reader, selection):
    classifier = fitted(model := reader(), selection=selection, calibrate=True)
    classifier.predict([text.upper().replace(" ", "  ") for text in ROWS])
    for request in model.asked:
        own = " ".join(request.messages[-1].content.lower().split()).removeprefix("text: ")
        assert own not in [text.lower() for text in shown(request.messages)]
        assert len(shown(request.messages)) >= 5


def test_calibration_takes_no_example_from_a_rows_own_contract(reader):
    groups = dict(zip(ROWS, "aabbcc", strict=True))
    classifier = PromptClassifier(TOPIC, "few_shot", model := reader())
    classifier.fit(list(ROWS), list(ROWS.values()), list(groups.values())).predict(["New"])
    asked = {request.messages[-1].content.removeprefix("Text: "): shown(request.messages) for request in model.asked}
    for text, group in groups.items():
        assert set(asked[text]) == {other for other in ROWS if groups[other] != group}


def test_many_labels_get_a_shortlist_that_can_hold_a_label_with_no_example(reader):
    texts, labels = ["Notices go by post.", "Ohio law governs.", "Pay is $5."], ["Notices", "Governing Laws", "Fees"]
    classifier = PromptClassifier("ledgar", "few_shot", model := reader()).fit(texts, labels)
    [prediction] = classifier.classify(["Each party waives trial by jury. <Waiver Of Jury Trials>"])
    assert len(model.asked[0].options) == 10 and set(labels) < set(model.asked[0].options)
    assert prediction.labels == ["Waiver Of Jury Trials"]
    assert sum(probability > 0 for probability in prediction.probabilities.values()) == 10


@pytest.mark.parametrize("knows_limit", [True, False])
@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(length=st.integers(1, 500), method=st.sampled_from(["few_shot", "cot"]))
def test_examples_are_dropped_and_the_text_is_never_cut(reader, knows_limit, length, method):
    model, text = reader(limit=500, knows_limit=knows_limit), "x" * length
    [prediction] = fitted(model, method, shots=6, store=False).classify([text])
    last = model.asked[-1]
    assert any(text in message.content for message in last.messages)
    if prediction.status == "ok":
        assert model.length(last) <= 500
        assert bool(prediction.note) == (len(shown(last.messages)) < 6)
    else:
        assert (prediction.status, prediction.labels, shown(last.messages)) == ("too_long", None, [])


def test_worked_examples_use_the_given_working_or_have_it_written(reader):
    classifier = PromptClassifier(TOPIC, "cot", model := reader(), shots=2, calibrate=False)
    classifier.fit(["Pay $5.", "Ohio law."], ["Fees", "Law"], reasoning=["It sets a price.", None])
    replies = {message.content for message in classifier.render("New") if message.role == "assistant"}
    assert replies == {"It sets a price.\n\nAnswer: Fees", "Path 0. Confidence: 80%\n\nAnswer: Law"}
    [written] = model.asked
    assert "The right answer is Law" in written.messages[-1].content


def test_self_consistency_counts_votes(reader):
    class Wavering(reader):
        def reply(self, request):
            if isinstance(request, Generation):
                return Reply(text="Law" if request.seed % 10 < 7 else "Fees")
            choice = request.messages[-2].content
            return Reply(text=choice, probabilities={o: 0.8 if o == choice else 0.1 for o in request.options})

    [prediction] = fitted(model := Wavering(), "self_consistency").classify(["New"])
    assert (prediction.probabilities, prediction.source) == ({"Fees": 0.3, "Law": 0.7, "Term": 0}, "votes")
    assert prediction.reasoning == "Law"
    assert {request.temperature for request in model.asked if isinstance(request, Generation)} == {0.7}


def test_blend_hears_the_descriptions_and_the_examples_where_the_model_is_deaf(reader):
    task = Task(question="Does the clause give a right to audit the books?")
    texts = ["The Licensor may audit the Licensee's books.", "Notices go by post."]
    assert PromptClassifier(task, "blend", reader()).predict(texts).tolist() == ["Yes", "No"]
    assert PromptClassifier(task, "zero_shot", reader()).predict(texts).tolist() == ["No", "No"]
    codes = [{"Fees": "A", "Law": "B", "Term": "C"}[label] for label in ROWS.values()]
    classifier = PromptClassifier(Task(question="Which?", labels=list("ABC")), "blend", reader()).fit(list(ROWS), codes)
    assert classifier.predict(["Scots law governs.", "Invoices are due in a week."]).tolist() == ["B", "A"]


def test_blend_does_not_take_a_shared_subject_for_a_yes(reader):
    task = Task(question="May the Receiving Party reverse engineer any Confidential Information?")
    text = "The Receiving Party shall keep all Confidential Information in a locked room."
    assert PromptClassifier(task, "blend", reader()).predict([text]).tolist() == ["No"]


@pytest.mark.parametrize("method", ["few_shot", "self_consistency"])
def test_a_plan_sends_nothing_and_counts_what_is_then_sent(reader, method):
    classifier = fitted(model := reader(), method, shots=2, samples=3, calibrate=True)
    plan = classifier.plan(["One", "Two", "One"])
    assert not model.asked
    classifier.predict(["One", "Two", "One"])
    assert (plan.requests, plan.stored) == (len(model.asked), 0)
    assert classifier.plan(["One", "Two"]).requests == 0


def test_every_request_is_charged_once_with_no_store(reader):
    classifier = fitted(model := reader(), "cot", shots=2, calibrate=True, store=False)
    plan, predictions = classifier.plan(["One"] * 5), classifier.classify(["One"] * 5)
    usage = sum((prediction.usage for prediction in predictions), classifier.calibration_usage())
    assert plan.requests == len(model.asked) == usage.prompt_tokens / 10


def test_a_pair_is_not_shown_the_other_way_round(reader):
    classifier = PromptClassifier("norm_conflict", "few_shot", reader())
    classifier.fit([("Pay.", "Do not pay."), ("Go.", "Stay.")], ["Modality", "Structure"])
    assert [m.content for m in classifier.render(("Do not pay.", "Pay.")) if m.role == "assistant"] == ["Structure"]


def test_with_no_example_left_every_label_is_still_shown(reader):
    messages = PromptClassifier("ledgar", "few_shot", reader(), shots=0).render("New")
    assert {message.content for message in messages} > set(Task.load("ledgar").labels)


def test_a_cost_cap_stops_a_hosted_run_with_its_work_kept(server):
    server.respond = lambda body: server.completion(json.dumps({"answer": "Law"}), usage={"prompt_tokens": 60})
    model, texts = load_model("openai:any", base_url=server.url, price=(1000, 0)), [f"Row {n}" for n in range(20)]
    with pytest.raises(CostLimitError):
        PromptClassifier(TOPIC, model=model, max_cost=0.5).predict(texts)
    assert 0 < len(server.requests) * 0.06 <= 0.5
    predictions = PromptClassifier(TOPIC, model=model).classify(texts)
    assert len(server.requests) == 20
    assert sum(prediction.usage.price for prediction in predictions) == pytest.approx(1.2)


def test_only_a_plain_prompt_has_a_brief(reader):
    for method, plain in (("zero_shot", True), ("few_shot", False), ("cot", False)):
        fitted(model := reader(), method).predict(["New"])
        assert [bool(request.brief) for request in model.asked if isinstance(request, Decision)] == [plain]


def test_blend_keeps_a_label_with_no_row_on_its_shortlist(reader):
    labels = Task.load("ledgar").labels[:30]
    texts = [f"The company shall pay the employee each month under part {number}." for number in range(30)]
    fitted = PromptClassifier("ledgar", model=reader(), calibration_rows=0).fit(texts, labels)
    [prediction] = fitted.classify(["The company shall give the employee twenty days of paid vacation each year."])
    assert prediction.labels == ["Vacations"]


def test_blend_shortlists_many_labels_by_likeness_but_offers_a_hosted_model_all(reader, server):
    text = "These promises survive the closing."
    [prediction] = PromptClassifier("ledgar", model=(model := reader())).classify([text])
    [request] = model.asked
    assert len(request.options) == 10 and prediction.labels == ["Survival"]
    assert model.length(request) < 500
    for whole in ({"model": model, "shortlist": None}, {"model": "openai:any", "base_url": server.url}):
        shown = {message.content for message in PromptClassifier("ledgar", **whole).render(text)}
        assert shown > set(Task.load("ledgar").labels)
