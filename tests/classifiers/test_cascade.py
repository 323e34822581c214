"""A row's words hint at its label, for the cheap model. A tag that only the language model reads gives it away."""

import pickle
import re
import zlib

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from promptclf import FailedRowsError, Task, bench
from promptclf.classifiers import CascadeClassifier
from promptclf.classifiers.cascade.routing import Band, leads_of
from promptclf.classifiers.cascade.trust import Trust
from promptclf.classifiers.supervised import baseline
from promptclf.errors import ModelError, SettingError
from promptclf.models import Decision, Model, Reply, Usage

pytestmark = pytest.mark.filterwarnings("ignore:Label not 3", "ignore:The data has no `task`")

LABELS = ["Fees", "Law", "Secrecy", "Term"]
TOPIC = Task(question="Which topic?", labels=LABELS)
TOPICS = Task(question="Which topics?", labels=LABELS, multi_label=True)
FEES = Task(question="Does this fit the clause? Fees")
TASKS = pytest.mark.parametrize("task", [TOPIC, TOPICS, FEES], ids=["one", "several", "yes_no"])


def clauses(task, count, seed):
    random, texts, labels = np.random.default_rng(seed), [], []
    for _ in range(count):
        topic = random.integers(len(LABELS))
        hints = np.where(random.random(6) < 0.5, topic, random.integers(len(LABELS), size=6))
        texts.append(" ".join(f"w{hint}x{random.integers(5)}" for hint in hints) + f" #{topic}")
        labels.append("No" if topic else "Yes") if task is FEES else labels.append(LABELS[topic])
    return texts, [[label] * (label != "Term") for label in labels] if task.multi_label else labels


def bayes(task=TOPIC):
    return make_pipeline(
        CountVectorizer(), OneVsRestClassifier(MultinomialNB()) if task.multi_label else MultinomialNB()
    )


class Judge(Model):
    """Reads the tag with some `skill`, through noise, and leans to the last option by `bias`."""

    def __init__(self, skill=6.0, bias=0.0, scores=True, fault=None):
        self.skill, self.bias, self.scores, self.fault, self.asked = skill, bias, scores, fault, []
        self.identity = f"judge {skill} {bias} {scores}"

    def answer(self, requests):
        for position, request in enumerate(requests):
            self.asked.append(request)
            yield position, self.reply(request)

    def reply(self, request):
        if self.fault:
            return Reply(status=self.fault, error="Down.")
        if not isinstance(request, Decision):
            return Reply(text="It seems so.")
        prompt = next(m.content for m in reversed(request.messages) if "#" in m.content)
        right = LABELS[int(re.findall(r"#(\d)", prompt)[-1])]
        if "Yes" in request.options:
            right = "Yes" if prompt.partition("Question:")[2].count(right) else "No"
        noise = np.random.default_rng(zlib.crc32(prompt.encode())).normal(size=len(request.options))
        odds = noise + self.skill * (np.array(request.options) == right)
        odds[-1] += self.bias
        probabilities = dict(zip(request.options, softmax(odds).tolist(), strict=True)) if self.scores else None
        return Reply(text=request.options[odds.argmax()], probabilities=probabilities, usage=Usage(prompt_tokens=9))


def cascade(task=TOPIC, model=None, rows=400, **params):
    params = {"cheap": bayes(task), "store": False, "shots": 0} | params
    return CascadeClassifier(task, model=model or Judge(), **params).fit(*clauses(task, rows, 0))


@TASKS
@pytest.mark.parametrize(
    "judge", [Judge(), Judge(3, bias=3), Judge(scores=False)], ids=["sound", "biased", "no_scores"]
)
def test_a_good_model_mends_the_doubtful_rows_within_the_budget(task, judge):
    texts, labels = clauses(task, 300, 1)
    fitted = cascade(task, judge, budget=0.25)
    assert fitted.score(texts, labels) > cascade(task, budget=0).score(texts, labels) + 0.02
    assert 0.12 < np.mean([p.asked_llm for p in fitted.classify(texts)]) < 0.25
    assert 0.18 < fitted.expected_share_ < 0.25


@pytest.mark.parametrize("multi_label", [False, True])
def test_a_useless_model_does_little_harm_however_few_rows_weigh_it(multi_label):
    random, losses = np.random.default_rng(0), []
    link = expit if multi_label else lambda odds: softmax(odds, axis=1)
    for rows in [1, 3, 10, 40] * 5:
        cheap, said = link(random.normal(0, 1, (2000, 3))), link(random.normal(2, 5, (2000, 3)))
        drawn = random.multinomial(1, softmax(np.log(cheap), axis=1)) == 1
        truth = random.random(cheap.shape) < cheap if multi_label else drawn
        combined = Trust.fit(cheap[:rows], said[:rows], truth[:rows], multi_label).combined(cheap, said)
        given = [leads_of(each, np.full(3, 0.5), multi_label) > 0 for each in (cheap, combined)]
        losses.append((given[0] == truth).mean() - (given[1] == truth).mean())
    assert np.mean(losses) < 0.02


def test_a_model_that_misleads_is_not_asked_about_new_rows():
    judge, texts = Judge(skill=-6), clauses(TOPIC, 100, 1)[0]
    assert cascade(model=judge, budget=0.5).classify(texts) == cascade(budget=0).classify(texts)
    assert len(judge.asked) == 40


@TASKS
def test_a_row_does_not_depend_on_its_batch_and_survives_pickling(task):
    fitted, texts = cascade(task, budget=0.4, shots=None), clauses(task, 20, 1)[0]
    alone = [pickle.loads(pickle.dumps(fitted)).classify([text])[0] for text in texts[:8]]
    assert {p.asked_llm for p in alone} == {True, False}
    for one, other in zip(alone, fitted.classify(texts), strict=False):
        assert (one.labels, one.asked_llm) == (other.labels, other.asked_llm)
        assert one.probabilities == pytest.approx(other.probabilities)


def test_the_prompt_has_the_shortlist_and_each_labels_nearest_row_from_another_group():
    texts, labels = clauses(TOPIC, 60, 0)
    judge, groups = Judge(), np.arange(60) % 3
    fitted = CascadeClassifier(TOPIC, bayes(), judge, budget=1, shortlist=2, store=False).fit(texts, labels, groups)
    fitted.trust()
    for request in judge.asked:
        *shown, own = map(texts.index, re.findall(r"w\d.*#\d", request.messages[-1].content))
        assert sorted(labels[i] for i in shown) == list(request.options) and groups[own] not in groups[shown]

    new = texts[0].replace(" #", " w9x9 #")
    fitted.classify([new])
    likeliest = np.argsort(fitted.cheap_.probabilities([(new,)])[0])[-2:]
    assert list(judge.asked[-1].options) == [LABELS[i] for i in sorted(likeliest)]
    assert f"An example of {labels[0]}: {texts[0]}" in judge.asked[-1].messages[-1].content


@pytest.mark.parametrize("task", [TOPICS, FEES], ids=["several", "yes_no"])
@pytest.mark.parametrize("skill", [0, 6])
@pytest.mark.parametrize(("name", "measure"), [("precision", precision_score), ("recall", recall_score)])
def test_a_precision_or_a_recall_is_held_on_new_rows(task, skill, name, measure):
    texts, labels = clauses(task, 600, 1)
    scores = []
    for fitted in (cascade(task, budget=0), cascade(task, Judge(skill), rows=800, **{name: 0.96})):
        truth = fitted.coding_.encode(labels if task.multi_label else [[label] for label in labels])
        options = {"average": "micro"} if task.multi_label else {"pos_label": "Yes"}
        scores.append(measure(truth, fitted.predict(texts), **options))
    assert scores[0] < 0.945 < scores[1]


def test_it_abstains_to_hold_an_accuracy_and_a_good_model_leaves_a_person_less():
    (texts, labels), left = clauses(TOPIC, 600, 1), []
    for budget in (0, None):
        fitted = cascade(rows=800, precision=0.95, abstain=True, budget=budget)
        predictions = fitted.classify(texts)
        right = [p.labels == [label] for p, label in zip(predictions, labels, strict=True) if p.status == "ok"]
        left.append([p for p in predictions if p.status == "abstained"])
        assert np.mean(right) > 0.935 and len(right) + len(left[-1]) == len(texts)
    assert 0 < len(left[1]) < len(left[0]) and all(p.labels is None and p.probabilities for p in left[0])
    assert fitted.predict_proba(texts).shape == (600, 4)
    with pytest.raises(FailedRowsError, match="left to a person"):
        fitted.predict(texts)


def test_ties_never_overrun_a_budget():
    random = np.random.default_rng(0)
    for budget in random.random(50):
        leads = random.integers(-3, 4, (random.integers(1, 40), 2)).astype(float)
        assert Band.for_budget(leads, budget).holds(leads).any(axis=1).mean() <= budget


@pytest.mark.parametrize(("rows", "budget"), [(10, 0.05), (100, 0.005), (100, 0.1), (1000, 0.05)])
def test_a_budget_holds_for_new_rows_and_is_not_wasted(rows, budget):
    random = np.random.default_rng(0)  # a margin is uniform, so a band's reach is the share of new rows in it
    shares = np.array([Band.for_budget(random.random((rows, 1)), budget).high for _ in range(300)])
    assert (shares <= budget).mean() > 0.96 and shares.mean() > budget / 6


def test_held_out_rows_score_as_new_ones_do_though_each_has_words_of_its_own():
    def wordy(count, seed):
        texts, labels = clauses(TOPICS, count, seed)
        return [text + "".join(f" u{seed}r{n}w{i}" for i in range(20)) for n, text in enumerate(texts)], labels

    fitted = baseline("tfidf_svm", task=TOPICS, characters=False).fit(*wordy(100, 0))
    new = fitted._scores([(text,) for text in wordy(300, 1)[0]])
    assert fitted.out_of_fold_.std(axis=0) == pytest.approx(new.std(axis=0), rel=0.3)


def test_with_no_budget_it_is_its_member_and_needs_no_language_model():
    (texts, labels), new = clauses(TOPICS, 60, 0), clauses(TOPICS, 30, 1)[0]
    alone = baseline("tfidf_svm", task=TOPICS).fit(texts, labels)
    fitted = CascadeClassifier(TOPICS, "tfidf_svm", "absent.gguf", budget=0).fit(texts, labels)
    assert (fitted.predict(new) == alone.predict(new)).all() and fitted.plan(new).requests == 0
    assert fitted.predict_proba(new) == pytest.approx(alone.predict_proba(new))


def test_of_several_cheap_models_the_better_counts_for_more():
    blind = make_pipeline(CountVectorizer(vocabulary=["w0x0"]), RandomForestClassifier(5, random_state=0))
    fitted, test = cascade(cheap=[blind, bayes()], budget=0), clauses(TOPIC, 300, 1)
    assert fitted.cheap_.weights[1] > 2 * fitted.cheap_.weights[0]
    assert fitted.score(*test) > cascade(budget=0).score(*test) - 0.02


def test_a_fitted_model_is_not_trained_again_and_may_not_be_judged_on_its_own_rows(tmp_path):
    texts, labels = clauses(TOPIC, 120, 2)
    texts = [f"{text.partition(' #')[0]} n{number}" for number, text in enumerate(texts)]
    (saved := baseline("tfidf_svm").fit(texts, labels)).save(tmp_path)
    for cheap in (tmp_path, FrozenEstimator(saved)):
        assert (
            clone(cascade(cheap=cheap, budget=0, rows=50)).fit(*clauses(TOPIC, 50, 0)).predict(texts) == labels
        ).all()
    with pytest.raises(SettingError, match="trained on these rows"):
        CascadeClassifier(TOPIC, tmp_path, budget=0).fit(texts, labels)
    with pytest.raises(SettingError, match="must have the labels"):
        cascade(FEES, cheap=tmp_path)


@TASKS
def test_a_plan_counts_what_is_then_sent(task):
    judge, texts = Judge(), clauses(task, 50, 1)[0]
    fitted = cascade(task, judge, budget=0.3, store=True, shots=None)
    plan = fitted.plan(texts)
    assert not judge.asked
    predictions = fitted.classify(texts)
    assert plan.requests == len(judge.asked) > 40 and fitted.plan(texts).requests == 0
    assert fitted.calibration_usage().prompt_tokens == 40 * 9
    assert all(bool(p.usage.prompt_tokens) == p.asked_llm for p in predictions)


def test_a_passing_fault_fails_a_row_and_a_refusal_leaves_the_cheap_answer():
    judge, texts = Judge(fault="error"), clauses(TOPIC, 40, 1)[0]
    fitted = cascade(model=judge, budget=0.3)
    with pytest.raises(ModelError, match="could not be weighed"):
        fitted.classify(texts)
    judge.fault = None
    fitted.trust()
    judge.fault = "error"
    assert {(p.asked_llm, p.status, p.labels is None) for p in fitted.classify(texts)} == {
        (True, "error", True),
        (False, "ok", False),
    }
    judge.fault = "refused"
    for own, cheap in zip(fitted.classify(texts), cascade(budget=0).classify(texts), strict=True):
        assert own.labels == cheap.labels and ("refused" in (own.note or "")) == own.asked_llm


@pytest.mark.parametrize("method", ["zero_shot", "few_shot", "cot"])
def test_any_method_takes_the_second_look(method):
    fitted = cascade(TOPICS, method=method, shots=None, budget=0.3, calibration_rows=10)
    asked = [p for p in fitted.classify(clauses(TOPICS, 20, 1)[0]) if p.asked_llm]
    assert asked and all(p.raw_probabilities and bool(p.reasoning) == (method == "cot") for p in asked)


def test_a_real_model_gives_a_distribution_over_the_shortlist(small_gguf):
    fitted = cascade(model=small_gguf, rows=40, budget=1, calibration_rows=1, shots=None)
    fitted.trust_ = Trust(False, np.zeros(4), spread=1.0, weight=1.0)
    [prediction] = fitted.classify(["The rent is due monthly."])
    assert len(prediction.raw_probabilities) == 3 and prediction.source == "trained and language models"
    assert sum(prediction.raw_probabilities.values()) == pytest.approx(1) == sum(prediction.probabilities.values())


def test_it_is_a_scikit_learn_classifier_that_infers_its_task():
    texts, labels = clauses(TOPIC, 200, 0)
    classifier = CascadeClassifier(cheap=bayes(), model=Judge(), store=False).set_params(cheap__multinomialnb__alpha=2)
    groups = np.arange(200) // 20
    assert (
        min(cross_val_score(classifier, texts, labels, groups=groups, cv=GroupKFold(2), params={"groups": groups}))
        > 0.7
    )
    with pytest.raises(NotFittedError):
        classifier.predict(texts)


def test_a_benchmark_runs_it_as_a_prompt_with_a_cheap_model(tmp_path):
    rows = "".join(f"{text},{label}\n" for text, label in zip(*clauses(TOPIC, 150, 0), strict=True))
    (tmp_path / "rows.csv").write_text("text,label\n" + rows)
    system = {"prompt": "auto", "cascade": "tfidf_svm", "budget": 0.3, "model": Judge(), "calibration_rows": 10}
    config = {"data": tmp_path / "rows.csv", "folds": 1, "systems": {"mine": system}}
    [run] = [run for run in bench(config).results.runs if run.system == "mine"]
    assert {answer.source for answer in run.answers.values()} == {"trained model", "trained and language models"}
    assert run.fits[0].usage.prompt_tokens == 90
    with pytest.raises(SettingError, match="budget must be"):
        bench(config | {"systems": {"mine": system | {"budget": 10}}})


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"budget": 10}, "from 0 to 1"),
        ({"budget": float("nan")}, "from 0 to 1"),
        ({"precision": 95}, "below 1"),
        ({"recall": 0.9}, "passing rows to a person"),
        ({"task": FEES, "precision": 0.9, "recall": 0.9}, "Both a precision and a recall"),
        ({"task": FEES, "recall": 0.99, "rows": 40}, "can show a recall of 0.8"),
        ({"budget": 0, "abstain": True}, "no row is in doubt"),
        ({"cheap": "svm"}, "nor a baseline: tfidf_svm"),
        ({"cheap": LinearSVC()}, "predict_proba"),
        ({"cheap": []}, "A cheap model is"),
        ({"method": "blend"}, "name another method"),
        ({"shortlist": 1}, "shortlist must be"),
        ({"rows": 1}, "too few"),
    ],
)
def test_mistakes_are_explained(params, message):
    with pytest.raises(SettingError, match=message):
        cascade(**params)
