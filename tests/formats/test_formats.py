"""Files that a release wrote must open whole in every later one. Add a folder for a new version; change none."""

import shutil
from pathlib import Path

import pytest

from promptclf import AmbiguityDetector, Review, parse_contract
from promptclf.models import AnswerStore, Generation, Message, StoredModel
from promptclf.reports import review_html

V1 = Path(__file__).with_name("v1")


def test_a_version_1_store_still_answers(scripted, tmp_path):
    model, store = scripted(), AnswerStore(shutil.copy(V1 / "answers.sqlite", tmp_path))
    (reply,) = StoredModel(model, store).generate([Generation([Message("user", "Hello")])])
    assert (reply.text, reply.usage.prompt_tokens, model.asked) == ("Stored", 9, [])
    assert [source.name for source in store.sources()] == ["lease"]


def test_a_version_1_review_still_renders():
    review = Review.model_validate_json((V1 / "review.json").read_bytes())
    assert review.findings[0].questions[0].phrase.text == "promptly"
    assert "Within how many days?" in review_html(review)


def test_a_version_1_scorer_gives_the_same_score():
    sentence = "Send a reasonable list soon."
    detector = AmbiguityDetector(top=0, scorer=V1 / "scorer.safetensors")
    assert detector.assess(parse_contract(sentence), [sentence])[0].score == pytest.approx(0.87405232)
