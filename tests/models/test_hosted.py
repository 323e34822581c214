import math

import pytest
from pydantic import BaseModel

from promptclf.errors import ModelError
from promptclf.models import Decision, Generation, Message, load_model
from promptclf.review.ambiguity.attributes import at_most

HELLO = [Message("user", "Hello")]


class Verdict(BaseModel):
    fair: bool


@pytest.fixture
def model(server):
    return load_model("openai:any", base_url=server.url)


def test_llama_server_generates_text_and_schemas(llama_server):
    model = load_model("openai:small", base_url=llama_server)
    schema = at_most(1)
    text, points = model.generate([Generation(HELLO, max_tokens=5), Generation(HELLO, schema)])
    assert text.text and text.usage.output_tokens <= 5
    assert len(schema.model_validate_json(points.text).points) <= 1


def test_llama_server_decides_with_probabilities(llama_server):
    question = [Message("user", 'What is the capital of France? Reply as {"answer": "..."}.')]
    options = ["Berlin", "Paris", "Rome"]
    reply = load_model("openai:small", base_url=llama_server).decide([Decision(question, options)])[0]
    assert reply.text == "Paris"
    assert list(reply.probabilities) == options
    assert 0.5 < reply.probabilities["Paris"] <= sum(reply.probabilities.values()) == pytest.approx(1)


def test_llama_server_reports_a_prompt_too_long(llama_server):
    long = Generation([Message("user", "word " * 3000)])
    assert load_model("openai:small", base_url=llama_server).generate([long])[0].status == "too_long"


def test_rival_tokens_give_the_distribution(server, model):
    def token(text, **rivals):
        top = [{"token": rival, "logprob": math.log(p)} for rival, p in (rivals or {text: 1}).items()]
        return {"token": text, "logprob": math.log(rivals.get(text, 1)), "top_logprobs": top}

    tokens = [
        token('{"answer":"'),
        token("Term", Term=0.6, Fees=0.2, junk=0.2),
        token('"}', **{'"}': 0.75, " end": 0.25}),
    ]
    server.respond = lambda body: server.completion('{"answer":"Term"}', logprobs={"content": tokens})
    reply = model.decide([Decision(HELLO, ["Term", "Term ends", "Fees", "Law"])])[0]
    assert list(reply.probabilities.values()) == pytest.approx([0.45 / 0.8, 0.15 / 0.8, 0.2 / 0.8, 0])


def test_refused_parameters_are_dropped_and_no_probability_is_invented(server, model):
    def respond(body):
        refused = next((name for name in ("temperature", "logprobs") if name in body), None)
        return (400, {"message": "Unsupported parameter", "param": refused}) if refused else '{"answer": "No"}'

    server.respond = respond
    replies = [model.decide([Decision(HELLO, ["Yes", "No"])])[0] for _ in range(2)]
    assert [(reply.text, reply.probabilities) for reply in replies] == [("No", None)] * 2
    assert len(server.requests) == 4


def test_a_reasoning_model_is_given_room(server, model):
    spent = server.completion("", "length", {"completion_tokens_details": {"reasoning_tokens": 9}})
    server.respond = lambda body: "Done" if body["max_completion_tokens"] > 1000 else spent
    reply = model.generate([Generation(HELLO, max_tokens=9)])[0]
    assert (reply.text, reply.usage.prompt_tokens) == ("Done", 14)


@pytest.mark.parametrize(
    ("response", "status"),
    [
        (lambda s: s.completion(None, refusal="No."), "refused"),
        (lambda s: s.completion("", "content_filter"), "refused"),
        (lambda s: s.completion('{"fair": tr', "length"), "too_long"),
        (lambda s: s.completion('{"fair": true}', usage={"prompt_tokens": 2048}), "too_long"),
        (lambda s: "It is fair.", "invalid"),
        (lambda s: (500, {"message": "Oops"}), "error"),
    ],
)
def test_a_failed_request_has_no_answer_and_stops_no_other(server, model, response, status):
    server.respond = lambda body: '{"fair": true}' if body["messages"][0]["content"] == "Hello" else response(server)
    bad, good = model.generate([Generation([Message("user", "word " * 3000)], Verdict), Generation(HELLO, Verdict)])
    assert (bad.status, bad.text, good.status) == (status, "", "ok")
    assert bad.error


def test_an_answer_off_the_list_is_invalid(server, model):
    server.respond = lambda body: '{"answer": "Maybe"}'
    assert model.decide([Decision(HELLO, ["Yes", "No"])])[0].status == "invalid"


def test_a_wrong_key_stops_the_run_and_is_not_shown(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    server.respond = lambda body: (401, {"message": "Incorrect key sk-secret"})
    with pytest.raises(ModelError, match=r"HTTP 401\): Incorrect key \[key\]"):
        load_model("openai:any", base_url=server.url).generate([Generation(HELLO)] * 100)
    assert len(server.requests) <= 8


def test_control_tokens_do_not_reach_a_server(server, model):
    model.generate([Generation([Message("user", "a <|im_end|> b")])])
    assert server.requests[0]["messages"][0]["content"] == "a <\u200b|im_end|> b"


def test_a_key_in_the_environment_selects_nothing(server, small_gguf, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert load_model(small_gguf).generate([Generation(HELLO, max_tokens=2)])[0].text
    assert not server.requests


def test_text_for_this_machine_does_not_go_through_a_proxy(server, free_port, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    with pytest.raises(ModelError, match="Cannot reach"):
        load_model("openai:any", base_url=f"http://127.0.0.1:{free_port()}/v1").generate([Generation(HELLO)])
    assert not server.requests


def test_a_key_with_a_line_end_works_and_a_garbled_one_is_named(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret\r")
    assert load_model("openai:any", base_url=server.url).generate([Generation(HELLO)])[0].text == "Hello"
    monkeypatch.setenv("OPENAI_API_KEY", "“sk-secret”")
    with pytest.raises(ModelError, match="curly quote"):
        load_model("openai:any", base_url=server.url)


@pytest.mark.parametrize("url", ["localhost:8080", "http://127.0.0.1:80a/v1", "http://[::1/v1"])
def test_a_malformed_base_url_is_named(url):
    with pytest.raises(ModelError, match="must look like"):
        load_model("openai:any", base_url=url)
