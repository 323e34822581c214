import json
import shutil

import ir_measures
import pytest

from promptclf import PromptclfError, bench, rescore
from promptclf.evaluation.datasets.search import parse_measures
from promptclf.evaluation.search.systems import Searcher

pytestmark = pytest.mark.filterwarnings("ignore:There are only")

DOCUMENTS = {
    "pay": "Invoices are payable in thirty days.",
    "law": "The laws of Texas govern.",
    "venue": "Texas courts hear all disputes under Texas rules.",
    "pets": "No quokka may be kept.",
}
QUERIES = {"bills": "When must bills be settled?", "texas": "<b>Texas</b>", "q3": "quokka kept", "q4": "Texas laws"}
SYSTEMS = {"bm25": {"search": "bm25"}, "<i>dense": {"search": "dense"}, "sample": {"search": "fused", "limit": 1}}


@pytest.fixture
def collection(tmp_path):
    (tmp_path / "set" / "qrels").mkdir(parents=True)
    for name, texts in (("corpus", DOCUMENTS), ("queries", QUERIES)):
        lines = (json.dumps({"_id": key, "text": text}) for key, text in texts.items())
        (tmp_path / "set" / f"{name}.jsonl").write_text("\n".join(lines))
    for split, rows in (("test", "bills pay 1\ntexas law 1\ntexas pets 0"), ("train", "q3 pets 1\nq4 law 1")):
        (tmp_path / "set" / "qrels" / f"{split}.tsv").write_text(f"query-id corpus-id score\n{rows}".replace(" ", "\t"))
    return str(tmp_path / "set")


def test_systems_are_scored_by_query_saved_and_reported(collection, tmp_path, monkeypatch):
    config, out = {"data": collection, "systems": SYSTEMS, "metrics": ["RR"]}, tmp_path / "out"
    assert bench(config, out, only=["bm25"]).results.pending == ["<i>dense", "sample"]
    comparison = bench(config, out)
    assert comparison.by_query["bm25"]["RR"] == {"bills": 0, "texas": 0.5}
    assert comparison.by_query["<i>dense"]["RR"]["bills"] == 1
    [pair] = [pair for pair in comparison.pairs if (pair.first, pair.second) == ("<i>dense", "bm25")]
    assert (pair.rows, pair.difference.value) == (2, comparison["<i>dense"].estimates["RR"].value - 0.25)
    assert (comparison["sample"].rows, comparison["random order"].kind) == (1, "trivial")
    page = (out / "report.html").read_text("utf-8")
    assert "&lt;b&gt;Texas" in page and "<i>dense" not in page and "A sample of 1" in page

    monkeypatch.delattr(Searcher, "rank")
    assert bench(config, out).by_query == comparison.by_query
    assert rescore(out, metrics=["P@2"])["bm25"].estimates["P@2"].value == 0.25


def test_a_copied_folder_holds_each_document_once_and_auto_is_the_default_ranking(collection, tmp_path):
    bench({"data": collection, "systems": {"bm25": {"search": "bm25"}}}, tmp_path / "out")
    copy = shutil.copytree(tmp_path / "out", tmp_path / "copy")
    [run, _] = bench({"data": collection, "systems": {"auto": {"search": "auto"}}}, copy).results.runs
    assert sorted(run.rankings["bills"].documents) == sorted(DOCUMENTS)


def test_changed_judgements_are_not_served_from_a_saved_run(collection, tmp_path):
    for judged_only, expected in ((False, 0.25), (True, 0.5)):
        config = {"data": {"name": collection, "judged_only": judged_only}, "systems": {"bm25": {"search": "bm25"}}}
        assert bench(config, tmp_path / "out")["bm25"].estimates["AP"].value == expected


def test_a_reranker_trains_on_training_queries_and_a_failure_stops_only_its_system(collection, server):
    server.respond = lambda body: (400, {"message": "No such model"})
    asked = {"search": "bm25", "reranker": "prompt", "model": "openai:judge", "base_url": server.url}
    systems = {"net": {"search": "bm25", "reranker": "cnn_bilstm", "epochs": 1}, "asked": asked}
    with pytest.warns(UserWarning, match="asked did not finish"):
        comparison = bench({"data": collection, "systems": systems})
    assert [(standing.labels, standing.rows) for standing in comparison.standings if standing.kind == "trained"] == [
        (3, 2)
    ]


@pytest.mark.parametrize(
    ("system", "changes", "message"),
    [
        ({"search": "best"}, {}, "no ranking 'best'"),
        ({"search": "bm25", "depth": 3}, {}, "'depth' is not one of"),
        ({"baseline": "tfidf_svm"}, {}, "every system needs `search`"),
        ({"search": "bm25", "reranker": "cnn_bilstm"}, {"split": "train"}, "queries that it is trained on"),
        ({"search": "bm25"}, {"split": "validation"}, "holds no qrels/valid.tsv"),
    ],
)
def test_a_mistake_is_named_before_any_work(collection, system, changes, message):
    with pytest.raises(PromptclfError, match=message):
        bench({"data": {"name": collection, **changes}, "systems": {"bm25": {"search": "bm25"}, "other": system}})


def test_a_measure_takes_settings_and_a_cutoff():
    measures = parse_measures(["AP", "P(rel=2, judged_only=True)@10"])
    assert list(measures.values()) == [ir_measures.AP, ir_measures.P(rel=2, judged_only=True) @ 10]


@pytest.mark.parametrize("name", ["macro_f1", "P", "P@0", "P@1.5", "P(2)@5", "P(rel=)@5", "AP(top=1)"])
def test_an_unknown_measure_is_refused(collection, name):
    with pytest.raises(PromptclfError, match="is no measure"):
        bench({"data": collection, "systems": SYSTEMS, "metrics": [name]})
