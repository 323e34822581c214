import json
import random

import pytest

from promptclf import PromptclfError, load_model, load_reranker
from promptclf.classifiers.rerankers import TrainedReranker
from promptclf.classifiers.rerankers.judgements import read_judgements
from promptclf.retrieval import relevance

QUERY, PASSAGES = "Which law governs?", ["The pumps ship in crates.", "The laws of Texas govern this Agreement."]


def test_the_cross_encoder_is_the_published_model_and_reads_to_the_end():
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    tokeniser, model = (
        kind.from_pretrained(relevance.REPO, revision=relevance.REVISION)
        for kind in (AutoTokenizer, AutoModelForSequenceClassification)
    )
    published = model(**tokeniser([QUERY] * 2, PASSAGES, padding=True, return_tensors="pt")).logits.ravel().tolist()
    reranker = load_reranker("Cross-Encoder")
    assert reranker(QUERY, PASSAGES) == pytest.approx(published, abs=0.02)
    without, ending = reranker(QUERY, ["Pumps ship in crates. " * 110 + passage for passage in PASSAGES])
    assert ending > without + 1


def test_a_local_model_judges_each_passage_by_its_token_scores(small_gguf):
    first, second = load_reranker("prompt", str(small_gguf))(QUERY, PASSAGES)
    assert 0 < first < 1 and 0 < second < 1 and first != second


def test_a_server_without_scores_grades_and_a_failure_is_never_a_score(server):
    reranker = load_reranker("prompt", load_model("openai:judge", base_url=server.url))
    server.respond = lambda body: json.dumps({"answer": "Yes" if "Texas" in str(body["messages"]) else "Partly"})
    assert reranker("{{ 7 * 7 }}", PASSAGES) == [0.5, 1]
    assert "{{ 7 * 7 }}" in server.requests[0]["messages"][-1]["content"]
    server.respond = lambda body: server.completion(None, refusal="No.")
    with pytest.raises(PromptclfError, match="refused"):
        reranker(QUERY, PASSAGES)


def test_the_cnn_bilstm_learns_what_bm25_cannot_and_is_saved(tmp_path):
    chance, words = random.Random(0), [f"topic{number}" for number in range(30)]
    rows = [
        (word, f"{' '.join(chance.sample([w for w in words if w != word], 3))} {other} {state}", grade)
        for word in words[:20]
        for other, state, grade in [(word, "signed", 2), (word, "draft", 1), ("fee", "signed", 0), ("fee", "draft", 0)]
    ]
    trained, passages = TrainedReranker.train(rows, epochs=4), ["topic25 signed", "topic25 draft", "topic1 signed"]
    scores = trained("topic25", passages)
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[2] + 0.5
    trained.save(tmp_path / "reranker")
    assert load_reranker(tmp_path / "reranker")("topic25", [*passages, "the"])[:3] == pytest.approx(scores, abs=1e-5)
    (tmp_path / "reranker" / "classifier.safetensors").write_bytes(b"cut short")
    with pytest.raises(PromptclfError, match="damaged"):
        load_reranker(tmp_path / "reranker")


def test_judgements_are_read_as_people_save_them(tmp_path):
    table = tmp_path / "judged.csv"
    table.write_text("Judged\n\nQuery;Clause;Relevant\nlaw;Ohio law.;Yes\n\nlaw;Pay.;0,5\n")
    assert read_judgements(table) == [("law", "Ohio law.", 1), ("law", "Pay.", 0.5)]
    with pytest.raises(PromptclfError, match="two or more queries"):
        TrainedReranker.train(read_judgements(table))
    for content, message in [("query,text,grade\nlaw,Pay.,high\n", "row 2: 'high'"), ("query,text\na,b\n", "grade")]:
        table.write_text(content)
        with pytest.raises(PromptclfError, match=message):
            read_judgements(table)
