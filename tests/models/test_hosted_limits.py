import itertools
import math
import threading
import time
from email.utils import formatdate

import pytest

from promptclf.errors import ModelError
from promptclf.models import Generation, Message, load_model
from promptclf.models.hosted import throttle
from promptclf.models.hosted.throttle import Throttle, retry_after

SLOW_DOWN = {"message": "Rate limit reached. Raise your quota at /account/billing.", "code": "rate_limit_exceeded"}


def rows(number):
    return [Generation([Message("user", str(row))]) for row in range(number)]


def echo(body):
    return body["messages"][0]["content"]


@pytest.fixture
def model(server, monkeypatch):
    monkeypatch.setattr(throttle, "FIRST_PAUSE", 0.001)
    return load_model("openai:any", base_url=server.url)


def test_as_many_requests_go_at_once_as_were_asked_for(server):
    together = threading.Barrier(12, timeout=60)
    server.respond = lambda body: (together.wait(), echo(body))[-1]
    replies = load_model("openai:any", base_url=server.url, concurrency=12).generate(rows(24))
    assert [reply.text for reply in replies] == [str(row) for row in range(24)]


def test_no_row_fails_for_rate_limits(server, model):
    calls = itertools.count()
    server.respond = lambda body: echo(body) if next(calls) % 10 == 9 else (429, SLOW_DOWN)
    assert [reply.text for reply in model.generate(rows(10))] == [str(row) for row in range(10)]


def test_a_pause_holds_back_requests_that_met_no_limit():
    gate, stop = Throttle(8), threading.Event()
    with gate.turn(stop) as turn:
        started = time.monotonic()
        gate.limited(turn, 0.2)
    with gate.turn(stop):
        assert time.monotonic() - started >= 0.2


def test_concurrency_is_halved_once_for_a_burst_and_recovers():
    gate = Throttle(8)
    for _ in range(8):
        gate.limited(0, 0)
    assert gate.limit == 4
    for _ in range(30):
        gate.answered(1.0)
    assert gate.limit == 8


@pytest.mark.parametrize(
    ("concurrency", "slots", "seconds", "least", "most"),
    [(None, 1000, 0.5, 64, 64), (None, 1, 0.5, 8, 12), (None, 1000, 60.0, 8, 8), (3, 1000, 0.5, 3, 3)],
)
def test_more_requests_go_at_once_only_while_the_server_keeps_up(concurrency, slots, seconds, least, most):
    gate, limits = Throttle(concurrency), []
    for answered in range(1, 200):
        gate.answered(seconds * math.ceil(min(answered, int(gate.limit)) / slots))
        limits.append(gate.limit)
    assert least <= limits[-1] <= max(limits) <= most


def test_the_servers_pause_is_kept(server, model):
    arrivals = []

    def respond(body):
        arrivals.append(time.monotonic())
        return "Hi" if arrivals[1:] else (429, SLOW_DOWN, {"Retry-After": "0.3"})

    server.respond = respond
    assert model.generate(rows(1))[0].text == "Hi"
    assert arrivals[1] - arrivals[0] >= 0.3


def test_retry_after_is_read_in_each_form():
    assert retry_after({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert retry_after({"retry-after-ms": "nan", "retry-after": "2"}) == 2
    assert 3000 < retry_after({"retry-after": formatdate(time.time() + 3600, usegmt=True)}) <= 3600
    assert retry_after({"retry-after": "soon"}) is retry_after({}) is None


@pytest.mark.parametrize("code", ["insufficient_quota", "credit_balance_exhausted", "project_spend_limit_exceeded"])
def test_an_exhausted_quota_stops_the_run_with_no_retry(server, model, code):
    server.respond = lambda body: (429, {"message": "Nothing is left", "code": code})
    with pytest.raises(ModelError, match=r"HTTP 429\): Nothing is left"):
        model.generate(rows(100))
    sent = [echo(body) for body in server.requests]
    assert len(set(sent)) == len(sent) <= 8


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "86400"}])
def test_a_limit_that_never_lifts_stops_the_run(server, model, monkeypatch, headers):
    monkeypatch.setattr(throttle, "PATIENCE", 0.1)
    server.respond = lambda body: (429, SLOW_DOWN, headers)
    with pytest.raises(ModelError, match=r"does not lift.*Rate limit reached"):
        model.generate(rows(10_000))
    assert len({echo(body) for body in server.requests}) <= 8


def test_a_request_larger_than_the_limit_fails_alone(server, model):
    large = (429, {"message": "Request too large for any on tokens per min (TPM)", "code": "rate_limit_exceeded"})
    server.respond = lambda body: large if echo(body) == "0" else "Hi"
    assert [reply.status for reply in model.generate(rows(2))] == ["too_long", "ok"]


def test_a_server_error_is_tried_five_times_in_all(server, model):
    server.respond = lambda body: (500, {"message": "Oops"})
    assert model.generate(rows(1))[0].error == "HTTP 500: Oops"
    assert len(server.requests) == 5


def test_a_server_error_and_a_broken_connection_pass(server, model):
    outcomes = iter([(503, {"message": "Loading"}), None, "Hi"])
    server.respond = lambda body: next(outcomes) or 1 / 0  # the server then drops the connection
    assert model.generate(rows(1))[0].text == "Hi"


def test_a_server_that_only_fails_stops_the_run(server, model):
    server.respond = lambda body: (500, {"message": "Oops"})
    with pytest.raises(ModelError, match=r"keeps failing \(HTTP 500: Oops"):
        model.generate(rows(10_000))
    assert len(server.requests) < 250
