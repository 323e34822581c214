"""The shared part of every check's adapter, through a small check of its own."""

import pytest

from promptclf import Task, bench, rescore
from promptclf.errors import SettingError
from promptclf.evaluation import Config, Dataset, Protocol, Runner, systems
from promptclf.evaluation.datasets import Row
from promptclf.evaluation.results import Answer
from promptclf.evaluation.systems.checks import base
from promptclf.evaluation.systems.checks.base import Checking, failure, span_of
from promptclf.models import Decision, Message, Model, Reply, Usage
from promptclf.review.check import Check, Outcome
from promptclf.review.results import Finding

MARKED = "Buyer buys only from\r\nthe sole supplier."
CUAD = {"name": "cuad", "level": "contract", "labels": ["Exclusivity"]}


class WordCheck(Check):
    name = title = "word"

    def __init__(self, word="sole"):
        self.word = word

    def run(self, context):
        found = {"check": "word", "label": "Exclusivity", "stage": "rules"}
        findings = [Finding.at(s, **found) for s in context.sentences if self.word in s.text]
        for finding in findings if context.model else ():
            [(_, reply)] = context.model.answer(
                [Decision(messages=[Message("user", finding.text)], options=["A", "B"])]
            )
            if reply.status != "ok":
                finding.fail(reply.status, reply.error)
        return Outcome(findings, "", {})


class WordChecking(Checking):
    check_class, datasets, source = WordCheck, ("cuad", "own"), "row"

    def saw(self, row):
        return row.split != "test"

    def fitted(self, train, validation, progress):
        return WordCheck("supplier"), len(train)

    def answers(self, check, reading):
        findings = check.run(reading.context).findings
        return [
            failure(own) or Answer(labels=[f.label for f in own[:1]], spans=[span_of(f) for f in own])
            for own in (reading.findings_on(row, findings) for row in reading.rows)
        ]


class Judge(Model):
    identity = "judge"

    def __init__(self, status="ok"):
        self.status = status

    def answer(self, requests):
        yield 0, Reply(status=self.status, text="A", usage=Usage(prompt_tokens=12, seconds=5))


@pytest.fixture
def contracts(data, monkeypatch):
    monkeypatch.setattr(systems, "checking", WordChecking)
    opening = "\ufeffThe parties meet.\r\n\r\nThey plan.\r\n\r\n"
    marked = {
        f"deal {n}": (f"{opening}{MARKED * (n % 2)}\r\n\r\nSigned {n}.", {"Exclusivity": MARKED} if n % 2 else {})
        for n in range(8)
    }
    data.cuad(marked, tested=[f"deal {n}" for n in range(4)])


def test_spans_point_into_the_rows_own_text_and_are_scored_again_when_saved(contracts, tmp_path):
    bench({"data": CUAD, "systems": {"c": {"check": "word", "model": None}}}, tmp_path)
    result = rescore(tmp_path)
    [span] = result.runs("c")[0].answers[1].spans
    assert result.results.rows[1].fields[0][span.start : span.end] == MARKED
    assert result.scores("c", ["macro_f1", "span_aupr"]) == {"macro_f1": 1, "span_aupr": 1}
    assert result["always every label"].estimates["span_aupr"].value == 0


def test_a_models_costs_and_failures_reach_the_rows(contracts):
    both = {"c": Judge(), "down": Judge("error")}
    result = bench(
        {"data": CUAD, "systems": {k: {"check": "word", "model": m, "store": False} for k, m in both.items()}}
    )
    assert (result["c"].per_row.tokens, result.runs("c")[0].model) == (6, "judge")
    assert result["c"].per_row.seconds >= 2.5
    assert (result["down"].failed, result["down"].estimates["macro_f1"].value) == (2, 0)


def test_shipped_weights_are_refused_on_rows_that_they_saw_unless_refitted(contracts):
    system = {"check": "word", "model": None, "word": "absent"}
    with pytest.raises(SettingError, match="fitted on 4 of the test rows: give `refit: true`"):
        bench({"data": CUAD, "folds": 2, "systems": {"c": system}})
    result = bench({"data": CUAD, "folds": 2, "systems": {"c": system | {"refit": True}}})
    assert (result["c"].labels, result["c"].estimates["macro_f1"].value) == (4, 1)


def test_a_changed_prompt_or_setting_makes_a_saved_run_stale(contracts, data, tmp_path, monkeypatch):
    def pending(only, **settings):
        config = Config.load({"data": CUAD, "systems": {"c": {"check": "word", "model": None} | settings}})
        return Runner(config, tmp_path / "out").run(only).pending

    monkeypatch.setattr(base, "PROMPTS", data.folder)
    data.write("word/ask.j2", "One")
    assert [pending(None), pending([]), pending([], word="only")] == [[], [], ["c"]]
    data.write("word/ask.j2", "Two")
    assert pending([]) == ["c"]


def test_sibling_rows_are_read_as_one_contract_even_outside_the_sample(contracts, monkeypatch):
    monkeypatch.setattr(WordChecking, "source", "siblings")
    read, run = [], WordCheck.run
    monkeypatch.setattr(WordCheck, "run", lambda self, c: read.append(c.contract.text) or run(self, c))
    texts = {"They meet\r\nand plan.": (), "They sign.": (), MARKED: ("Exclusivity",)}
    rows = [Row((text,), labels, "deal", "test") for text, labels in texts.items()]
    task = Task(question="?", labels=["Exclusivity"], multi_label=True)
    config = {"data": Dataset("own", task, rows, Protocol.usual(task)), "sampling": "random"}
    result = bench(config | {"systems": {"c": {"check": "word", "model": None, "limit": 2}}})
    assert result.scores("c", ["accuracy"]) == {"accuracy": 1}
    assert read == ["\n\n".join(texts).replace("\r", "")]


@pytest.mark.parametrize(
    ("source", "system", "message"),
    [
        (CUAD, {"wrod": "a"}, "'wrod' is not one of its parameters"),
        (CUAD, {"train_limit": 3}, "`train_limit` is not for"),
        ("cuad", {}, "give the data `level: contract`"),
    ],
)
def test_mistakes_are_named(contracts, source, system, message):
    with pytest.raises(SettingError, match=message):
        bench({"data": source, "systems": {"c": {"check": "word"} | system}})


def test_conflicts_have_the_most_alike_pairs_as_their_baseline(data):
    pair = ["Buyer shall pay the carrier.", "Buyer shall not pay the carrier."]
    others = [f"Seller may ship item{n} lot{n} box{n}." for n in range(4)]
    members = {f"contracts/{n}_firm{n}.txt": " ".join([pair[0], *others, pair[1], str(n)]) for n in range(2)}
    table = data.table(["contract_id", "norm1", "norm2", "conf_type"], *([n, *pair, 1] for n in range(2)))
    data.write("norm_conflicts/dataset.zip", members | {"conflicts.csv": table})
    config = {"data": {"name": "norm_conflicts", "level": "contract"}, "systems": {"p": {"prompt": "zero_shot"}}}
    scores = bench(config, only=[]).scores("the 4 most alike pairs", ["pairs_found", "other_pairs"])
    assert scores == {"pairs_found": 1, "other_pairs": 3}
