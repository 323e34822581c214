import os
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from pydantic import BaseModel

from promptclf.errors import StoreError
from promptclf.models import AnswerStore, Decision, Generation, Message, Reply, StoredModel, load_model
from promptclf.models.store import Source


def say(text):
    return Generation([Message("user", text)])


def test_a_stored_answer_keeps_its_usage_and_needs_no_model(small_gguf):
    request = Decision([Message("user", "Is it late?")], ["Yes", "No"])
    model = load_model(small_gguf)
    first = StoredModel(model, AnswerStore()).decide([request])
    unloaded = type(model)(small_gguf)
    assert StoredModel(unloaded, AnswerStore()).decide([request, request]) == first * 2
    assert first[0].usage.prompt_tokens > 0
    assert "weights" not in vars(unloaded)


def test_whatever_changes_the_output_changes_the_key(scripted):
    class Shape(BaseModel):
        points: list

    model, request = scripted(), say("a")
    changes = [{"max_tokens": 9}, {"temperature": 1}, {"seed": 1}, {"schema": Shape}, {"quotes_from": "a"}]
    requests = [request, say("b"), *(replace(request, **change) for change in changes)]
    StoredModel(model, AnswerStore()).generate(requests * 2)
    assert len(model.asked) == len(requests)
    model.identity = "another"
    StoredModel(model, AnswerStore()).generate([request])
    assert len(model.asked) == len(requests) + 1


def test_a_failure_is_asked_again(scripted):
    model = scripted({"a": Reply(status="error", error="Down")})
    for _ in range(2):
        StoredModel(model, AnswerStore()).generate([say("a")])
    assert len(model.asked) == 2


def test_removing_a_contract_leaves_none_of_its_text(scripted, home):
    store = AnswerStore()
    secret, other = Source.of("secret", "merger", None), Source.of("other", "lease", None)
    StoredModel(scripted(), store, other).generate([say("lease text"), say("shared")])
    StoredModel(scripted(), store, secret).generate([say(f"Zanzibar {n} " * 900) for n in range(9)] + [say("shared")])
    assert b"Zanzibar" in store.path.read_bytes()
    assert store.remove([secret]) == 10
    assert store.sources() == {other: 1}
    assert not any(word in file.read_bytes() for file in home.iterdir() for word in (b"Zanzibar", b"merger"))


@pytest.mark.skipif(os.name == "nt", reason="no POSIX modes")
def test_only_the_owner_can_read_it():
    store = AnswerStore()
    store.count()
    assert store.path.stat().st_mode & 0o077 == 0


def test_a_newer_or_damaged_store_is_refused_and_can_be_cleared():
    store = AnswerStore()
    store.count()
    with closing(sqlite3.connect(store.path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="upgrade promptclf"):
        store.count()
    store.path.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="cache clear"):
        store.count()
    store.clear()
    assert store.count() == 0


def test_one_run_keeps_a_refusal_that_others_ask_again_and_may_replace(scripted):
    store, source = AnswerStore(), Source.of("text", "lease", None)
    refusing = scripted({"a": Reply(status="refused", error="No."), "b": Reply(status="error", error="Down")})
    for _ in range(2):
        StoredModel(refusing, store, source).for_one_run().generate([say("a"), say("b")])
    assert [request.messages[0].content for request in refusing.asked] == ["a", "b", "b"]

    willing = StoredModel(scripted(), store)
    assert willing.lookup([say("a")]) == [None]
    assert willing.generate([say("a")])[0].status == "ok"
    store.forget_failures(source)
    assert willing.lookup([say("a")])[0].status == "ok"


def test_a_damaged_answer_is_named(scripted):
    model = StoredModel(scripted(), AnswerStore())
    model.generate([say("a")])
    model.store.path.write_bytes(model.store.path.read_bytes().replace(b'"status":"ok"', b'"status":"o\x01"'))
    with pytest.raises(StoreError, match="cache clear"):
        model.generate([say("a")])


def test_replies_that_are_ready_together_are_stored_before_any_is_handed_on(scripted):
    class Grouped(scripted):
        def answer_in_groups(self, requests):
            yield list(self.answer(requests))

    store, requests = AnswerStore(), [Generation([Message("user", str(number))]) for number in range(5)]
    next(StoredModel(Grouped(), store).answer(requests))
    assert store.count() == 5
