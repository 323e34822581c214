import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from promptclf import Index, load_reranker, rescore

V1 = Path(__file__).with_name("v1")


def test_a_version_1_index_is_searched_with_nothing_read_or_embedded_again(tmp_path):
    lease, index = tmp_path.resolve() / "lease.txt", Index(tmp_path / "index")
    lease.write_bytes(b"1. Rent. Invoices are payable in thirty days.\n\n2. Law. The laws of Texas govern.\n")
    index.folder.mkdir()
    with closing(sqlite3.connect(index.folder / "index.sqlite")) as db:
        db.executescript((V1 / "index.sql").read_text().replace("/contracts/lease.txt", str(lease)))
    done = index.update(lease)
    assert (done.unchanged, done.embedded) == ([lease], 0)
    assert index.search("When must bills be settled?", ranking="dense")[0].section == "1"
    assert [hit.text for hit in index.search("governing", ranking="bm25")] == ["2. Law. The laws of Texas govern."]


def test_a_version_1_reranker_gives_the_same_scores():
    scores = load_reranker(V1 / "reranker")("rent", ["rent is due", "Ohio law governs"])
    assert scores == pytest.approx([0.999121, 0.000888], abs=1e-5)


def test_version_1_search_results_score_the_same(tmp_path):
    assert rescore(V1 / "search-results.json", tmp_path).by_query["bm25"]["AP"] == {"q1": 1, "q2": 0.5}
    assert "invoices" in (tmp_path / "report.html").read_text("utf-8")
