import json
import math
from pathlib import Path

import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from promptclf import PromptClassifier, Task, bench, rescore
from promptclf.classifiers.supervised import TfidfSVM
from promptclf.errors import SettingError
from promptclf.evaluation import Comparison, Config, DataError, Results, Runner
from promptclf.models import Decision, Model, Reply, Usage

TASK = "question: Is it about fees?\n"


class Reader(Model):
    """Says Yes to a text with one of its words, but leans to No. It breaks on `broken`."""

    identity = "reader"

    def __init__(self, words=("The fee",), broken=None, price=0.01):
        self.words, self.broken, self.price, self.asked = words, broken, price, []

    def estimate(self, request):
        return Usage(price=self.price)

    def answer(self, requests):
        for position, request in enumerate(requests):
            self.asked.append(request)
            text, usage = request.messages[-1].content, Usage(prompt_tokens=10, seconds=2, price=self.price)
            if self.broken and self.broken in text:
                yield position, Reply(status="error", error="The server is down.")
                continue
            assert isinstance(request, Decision)
            yes = self.chance(any(word in text for word in self.words))
            probabilities = {"Yes": yes, "No": 1 - yes}
            yield position, Reply(text="Yes" if yes > 0.5 else "No", probabilities=probabilities, usage=usage)

    def chance(self, found):
        return 0.9 if found else 0.1


class Timid(Reader):
    def chance(self, found):
        return 0.4 if found else 0.01


def bayes(**options):
    return make_pipeline(CountVectorizer(), MultinomialNB(**options))


@pytest.fixture
def run(data, tmp_path):
    """Benchmarks 60 clauses of 20 contracts. A third are about fees."""
    texts = ["The fee for item{} is due.", "Ohio law governs part{}.", "Notice{} must be written."]
    rows = [[texts[n % 3].format(n), "No" if n % 3 else "Yes", f"deal {n // 3}"] for n in range(60)]
    source = {"table": data.write("rows.csv", data.table(["text", "label", "contract"], *rows))}
    source["task"] = data.write("fees.yaml", TASK)

    def run(systems, only=None, fresh=False, **config):
        runner = Runner(Config.load({"data": source, "folds": 2, "systems": systems} | config), tmp_path / "out")
        results = runner.run(only, fresh)
        results.save(tmp_path / "out/results.json")
        return Comparison(results)

    return run


def prompt(model, **options):
    return {"prompt": "zero_shot", "model": model, "calibrate": False, "store": False} | options


def test_a_mix_of_systems_is_compared_on_shared_rows(run):
    result = run({"bayes": bayes(), "svm": {"baseline": "tfidf_svm"}, "all": prompt(Reader(("",)), limit=30)})
    scores = {standing.system: standing.estimates["accuracy"].value for standing in result.standings}
    assert (scores["bayes"], scores["svm"], scores["always No"]) == pytest.approx((1, 1, 2 / 3))
    pairs = {(pair.first, pair.second): pair for pair in result.pairs}
    assert (pairs["bayes", "all"].rows, pairs["bayes", "svm"].rows) == (30, 60)
    assert pairs["bayes", "all"].p < pairs["bayes", "all"].corrected_p < 0.05 < pairs["bayes", "svm"].p
    assert result.scores("bayes", ["roc_auc"]) == {"roc_auc": 1}
    assert result.runs("svm")[0].versions["scikit-learn"]


def test_a_stratified_sample_is_reweighted(run):
    result = run({"never": prompt(Reader(()), limit=9)}, sampling="stratified")
    assert sum(result.results.rows[p].labels == ["Yes"] for p in result.runs("never")[0].answers) == 4
    assert result["never"].estimates["accuracy"].value == pytest.approx(2 / 3)


def test_raw_and_corrected_scores_with_true_costs_from_the_store(run):
    model = Timid()
    systems = {"p": {"prompt": "zero_shot", "model": model, "raw": True, "calibration_rows": 10}}
    first, asked = run(systems), len(model.asked)
    again = run(systems, fresh=True)
    assert len(model.asked) == asked
    for result in (first, again):
        assert [result[name].estimates["mcc"].value for name in ("p", "p (raw)")] == pytest.approx([1, 0])
        assert (result["p"].per_row.seconds, result["p"].per_row.price) == pytest.approx((2, 0.01))
        assert result["p"].setup.tokens > 100
        assert result["p (raw)"].setup.tokens == 0


def test_an_unknown_price_stays_unknown_when_saved(run, tmp_path):
    run({"p": prompt(Reader(price=None))})
    assert math.isnan(rescore(tmp_path / "out")["p"].per_row.price)


def test_a_second_run_asks_only_for_new_and_failed_rows(run):
    model = Reader(broken="fee for")
    result = run({"p": prompt(model, limit=20)})
    failed = result["p"].failed
    assert result["p"].estimates["accuracy"].value == pytest.approx(1 - failed / 20)
    assert failed > 0
    model = Reader()
    assert run({"p": prompt(model, limit=30)})["p"].failed == 0
    assert len(model.asked) == 10 + failed
    assert run({"p": prompt(model, limit=5)})["p"].rows == 5
    assert len(model.asked) == 10 + failed


@pytest.mark.parametrize("change", ["nothing", "setting", "model", "template", "parent", "task", "text", "folds"])
def test_saved_rows_are_not_served_after_a_change(run, data, change):
    data.write("parent.j2", "{{ question }} {{ text }}")
    model = Reader()
    system, config = prompt(model, prompt=data.write("own.j2", '{% extends "parent.j2" %}')), {}
    run({"p": system})
    model.asked.clear()
    match change:
        case "setting":
            system["seed"] = 3
        case "model":
            model.identity = "another"
        case "template":
            data.write("own.j2", "Well? {{ text }}")
        case "parent":
            data.write("parent.j2", "So, {{ question }} {{ text }}")
        case "task":
            data.write("fees.yaml", "question: Is it about charges?\n")
        case "text":
            data.write("rows.csv", (data.folder / "rows.csv").read_text().replace("item0", "item"))
        case "folds":
            config["folds"] = 3
    stale = change != "nothing"
    assert run({"p": system}, only=[], **config).results.pending == ["p"] * stale
    run({"p": system}, **config)
    assert len(model.asked) == 60 * stale


def test_an_estimator_is_reused_unless_it_changed_or_holds_the_users_code(run):
    own = make_pipeline(CountVectorizer(preprocessor=lambda text: text), MultinomialNB())
    run({"a": bayes(), "b": bayes(), "c": own})
    assert run({"a": bayes(), "b": bayes(alpha=2), "c": own}, only=[]).results.pending == ["b", "c"]


def test_systems_run_one_by_one_add_up(run):
    systems = {"a": bayes(), "b": prompt(Reader())}
    assert run(systems, only=["a"]).results.pending == ["b"]
    assert {standing.system for standing in run(systems, only=["b"]).standings} >= {"a", "b"}
    assert run(systems, only=[], curve=[9]).results.pending == ["a, 9 labels"]
    with pytest.raises(SettingError, match="no system 'c'"):
        run(systems, only=["c"])


def test_a_system_that_stops_leaves_the_others_and_a_cap_covers_all_its_runs(run):
    model = Reader()
    result = run({"p": prompt(model, max_cost=0.7, repeat={"seed": [0, 1]}), "bayes": bayes()})
    assert "Stopped at the cost cap" in result.results.unfinished["p, seed 1"]
    assert 60 < len(model.asked) <= 70
    assert result["bayes"].rows == 60


def test_repeats_over_orders_and_templates(run, data):
    model = Reader()
    orders = prompt(model, prompt="few_shot", shots=4, limit=1, repeat={"order": [0, 1]})
    templates = [data.write("plain.j2", "{{ text }}"), data.write("leading.j2", "The fee? {{ text }}")]
    result = run({"orders": orders, "wording": prompt(Reader(), repeat={"prompt": templates})})
    first, second = ([message.content for message in request.messages] for request in model.asked)
    assert first != second
    assert sorted(first) == sorted(second)
    assert [score for _, score in result["wording"].runs] == pytest.approx([1, 0.25])
    assert result["wording"].estimates["macro_f1"].value == pytest.approx(0.625)


def test_learning_curves_find_where_training_overtakes(run):
    given = PromptClassifier(Task(question="Fees?"), model=Reader(("The fee", "part1")), calibrate=False)
    result = run({"bayes": bayes(), "prompt": given}, curve=[1, 12, 500])
    assert [point.labels for point in result.curves["bayes"]] == [1, 12, 30]
    assert "prompt" not in result.curves
    [found] = result.crossings
    assert found.rival == "prompt"
    assert 1 < found.labels <= 12


def test_any_estimator_on_a_multi_label_table(data):
    rows = [
        [f"{'fee ' * (n % 2)}{'law ' * (n % 3 == 0)}x{n}", "Fee;" * (n % 2) + "Law;" * (n % 3 == 0)] for n in range(40)
    ]
    forest = make_pipeline(CountVectorizer(min_df=2), RandomForestClassifier(5))
    table = data.write("rows.csv", data.table(["text", "labels"], *rows))
    result = bench({"data": table, "folds": 1, "systems": {"forest": forest}})
    assert result.scores("forest", ["micro_f1", "map"]) == {"micro_f1": 1, "map": 1}


def test_rescoring_needs_no_data_and_refuses_a_later_format(run, data, tmp_path):
    first = run({"p": prompt(Reader(("The fee", "part1")))})
    (data.folder / "rows.csv").unlink()
    assert repr(rescore(tmp_path / "out").standings) == repr(first.standings)  # an interval may be NaN
    assert rescore(tmp_path / "out", metrics=["recall"])["p"].estimates["recall"].value == 1
    saved = tmp_path / "out/results.json"
    saved.write_text(json.dumps(json.loads(saved.read_text()) | {"format_version": 2}))
    with pytest.raises(DataError, match="has format 2: upgrade"):
        Results.load(saved)


@pytest.fixture
def sentences(data):
    """In the ambiguity set's files."""
    rows, contracts = [], {}
    for n in range(24):
        vague, clear = f"Supplier shall promptly send reasonable goods{n}.", f"Buyer shall pay ${n}.00 on 1 May."
        rows += [[f"deal {n}", vague, "Ambiguous"], [f"deal {n}", clear, "Not Ambiguous"]]
        contracts[f"deal {n}"] = (f"The zebra clause comes first. {vague} {clear}", {})
    data.cuad(contracts)
    header = ["Contract Name", "Sentences", "Final References"]
    return data.write("ambiguity/Ambiguity-Detection-CUAD.csv", data.table(header, *rows))


def test_ambiguity_systems_are_refitted_in_each_fold(sentences):
    model = Reader(("promptly",))
    systems = {
        "scorer": {"ambiguity": "staged", "top": 0},
        "direct": {"ambiguity": "direct", "model": model, "limit": 9},
    }
    for _ in range(2):
        result = bench({"data": "ambiguity", "folds": 2, "systems": systems})
        assert [fit.labels for fit in result.runs("scorer")[0].fits.values()] == [24, 24]
        assert [result[name].estimates["mcc"].value for name in systems] == pytest.approx([1, 1])
        assert (result["direct"].per_row.tokens, len(model.asked)) == pytest.approx((10, 9))
        assert result["direct"].per_row.seconds >= 2


def test_shipped_weights_are_refused_on_rows_that_they_saw(sentences):
    copy = {"table": sentences, "label_column": "Final References"}
    for source in ("ambiguity", copy):
        with pytest.raises(SettingError, match="shipped scorer was fitted on these rows"):
            bench({"data": source, "systems": {"shipped": {"ambiguity": "staged", "top": 0, "refit": False}}})


def test_context_adds_the_words_around_a_sentence(sentences, data):
    class Echo(Model):
        identity = "echo"

        def answer(self, requests):
            texts.extend(request.messages[-1].content for request in requests)
            yield from ((position, Reply(text="Ambiguous")) for position in range(len(requests)))

    texts = []
    template = data.write("own.j2", "{{ text }}|{{ inputs.context }}")
    bench({"data": "ambiguity", "folds": 2, "systems": {"p": prompt(Echo(), prompt=template, context=2)}})
    assert "Supplier shall promptly send reasonable goods3.|comes first. [...] Buyer shall" in texts


def test_an_encoder_adapts_on_training_contracts_only(sentences):
    class Adapting(TfidfSVM):
        def __init__(self, task=None, adapt_on=None):
            super().__init__(task)
            self.adapt_on = adapt_on

        def fit(self, X, y, groups=None):
            texts = [file.read_text() for file in Path(self.adapt_on).iterdir()]
            corpora.append([any(row[0] in text for row in X) for text in texts])
            return super().fit(X, y, groups)

    corpora = []
    bench({"data": "ambiguity", "folds": 2, "systems": {"a": {"estimator": Adapting(), "adapt_on": 10}}})
    assert corpora == [[True] * 10] * 2


def test_python_warns_of_a_text_on_both_sides(data):
    table = data.write("rows.csv", "text,label\nPay up.,Fees\nOhio law.,Law\n")
    with pytest.warns(UserWarning, match="2 of the 2 test rows is in the training rows too"):
        bench({"data": {"table": table, "test": table}, "systems": {"bayes": bayes()}})


def test_whole_contracts_are_read_in_windows(data):
    filler, marked = "The parties meet each month to plan the work. " * 4, "Buyer buys only from the sole supplier."
    contracts = {
        f"deal {n}": (f"{filler}{marked * (n % 2)} Signed{n}.", {"Exclusivity": marked} if n % 2 else {})
        for n in range(30)
    }
    data.cuad(contracts, tested=[f"deal {n}" for n in range(6)])
    systems = {"svm": {"baseline": "tfidf_svm", "windows": {"size": 12, "overlap": 2}}}
    result = bench({"data": {"name": "cuad", "level": "contract", "labels": ["Exclusivity"]}, "systems": systems})
    assert [result[name].estimates["macro_f1"].value for name in ("svm", "always every label")] == pytest.approx(
        [1, 2 / 3]
    )


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("{estimator: os.system}", "line 4: systems.b: an estimator is a scikit-learn object"),
        ("!!python/object/apply:os.system [touch ran]", "line 4: systems.b: Input should be"),
        ("{baseline: transformer, allow_pickle: true}", "line 4: systems.b: A pickle can run code"),
        ("{baseline: tfidf_svm, prompt: cot}", "give one of prompt, baseline, ambiguity and check"),
        ("{baseline: svm}", "line 4: systems.b: There is no baseline 'svm'"),
        ("{baseline: tfidf_svm, C: -1e-3}", "C must be a number above 0, not -0.001"),
        ("{baseline: tfidf_svm, raw: true}", "`raw` is not for this kind"),
        ("{prompt: cot, shot: 3}", "'shot' is not one of its parameters"),
        ("{prompt: cot, shots: many}", "shots must be a whole number"),
        ("{prompt: own.j2}", "There is no method 'own.j2'"),
        ("{prompt: cot,\n      limit: 0}", "line 5: systems.b.limit: Input should be greater than 0"),
        ("{prompt: cot}\nmetrics: [f3]", "line 5: metrics: There is no metric 'f3'"),
        ("{prompt: cot}\nfold: 2", "line 5: fold: is not a key"),
    ],
)
def test_a_mistake_in_a_config_is_placed_before_anything_runs(run, data, tmp_path, monkeypatch, system, message):
    monkeypatch.chdir(tmp_path)
    text = f"data: {{table: rows.csv, task: fees.yaml}}\nsystems:\n  a: {{baseline: tfidf_svm}}\n  b: {system}\n"
    with pytest.raises(SettingError, match=message):
        bench(data.write("config.yaml", text), "out")
    assert not Path("out").exists()
    assert not Path("ran").exists()


def test_the_configs_in_eval_are_well_formed():
    paths = list((Path(__file__).parents[2] / "eval").glob("*.yaml"))
    assert "unfair_tos" in [Config.load(path).name for path in paths]
