import chromadb
import numpy as np

from promptclf.retrieval import PassageIndex, embedder, fuse

PASSAGES = ["Invoices are payable in thirty days.", "Texas law governs.", "The XJ-900 pumps ship in crates."]


def test_dense_search_finds_meaning_and_bm25_finds_words():
    index = PassageIndex(PASSAGES)
    assert index.dense(["When must bills be settled?"], 1) == [[0]]
    assert index.lexical(["When must bills be settled?", "Which pump?", "the"], 3) == [[], [2], []]


def test_indexes_never_see_each_other():
    first, second = PassageIndex(PASSAGES), PassageIndex(["Rent is due monthly."])
    assert second.dense(["Texas law"], 10) == [[0]]
    assert sorted(first.dense(["Rent"], 10)[0]) == [0, 1, 2]


def test_an_index_of_nothing_finds_nothing():
    assert PassageIndex([]).dense(["law"], 3) == PassageIndex(["the", "..."]).lexical(["law"], 3) == [[]]


def test_the_environment_cannot_send_passages_to_a_chroma_server(server, monkeypatch):
    monkeypatch.setenv("CHROMA_API_IMPL", "chromadb.api.fastapi.FastAPI")
    monkeypatch.setenv("CHROMA_SERVER_HOST", "127.0.0.1")
    monkeypatch.setenv("CHROMA_SERVER_HTTP_PORT", str(server.server_port))
    assert PassageIndex(PASSAGES).dense(["Texas"], 1) == [[1]]
    assert not server.requests


def test_the_callers_own_chroma_client_is_left_alone():
    before = PassageIndex(PASSAGES)
    client = chromadb.EphemeralClient(chromadb.Settings(anonymized_telemetry=False))
    assert before.dense(["Texas"], 1) == PassageIndex(PASSAGES).dense(["Texas"], 1) == [[1]]
    assert client.count_collections() == 0


def test_fusion_prefers_what_both_rankings_hold():
    assert fuse([[1, 2], [3, 2], []]) == [2, 1, 3]


def test_a_vector_does_not_depend_on_its_batch_and_a_long_text_is_read_to_its_end():
    start = "The parties agree as follows. " * 100
    vectors = embedder().embed([PASSAGES[0], start + PASSAGES[1] * 20, start + PASSAGES[2] * 20])
    assert np.array_equal(vectors[0], embedder().embed(PASSAGES[:1])[0])
    assert vectors[1] @ vectors[2] < 0.99
