"""Whatever a server sends, a request gets one of its options or a failure, and nothing else is raised."""

import json
import math
from itertools import product

import pytest

from promptclf.errors import ModelError
from promptclf.models import Decision, Generation, Message, Reply, load_model

MESSAGES, OPTIONS = [Message("user", "Well?")], ["Yes", "No"]
TOKENS = ['{"answer":"', "Yes", '"}']
ODD = [None, True, -1, 1e308, 10**30, "", "Yes", "<think>", "\ud800", [], [None], ["x"], {}, {"a": 1}]


def completion():
    rivals = [{"token": token, "logprob": -1.0} for token in OPTIONS]
    tokens = [{"token": token, "logprob": -0.1, "top_logprobs": rivals} for token in TOKENS]
    message = {"role": "assistant", "content": "".join(TOKENS), "refusal": None}
    choice = {"index": 0, "finish_reason": "stop", "message": message, "logprobs": {"content": tokens}}
    details = {"prompt_tokens_details": {"cached_tokens": 0}, "completion_tokens_details": {"reasoning_tokens": 0}}
    usage = {"prompt_tokens": 7, "completion_tokens": 3, **details}
    return json.loads(json.dumps({"model": "any", "choices": [choice], "usage": usage}))


def places(node):
    for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
        yield node, key
        yield from places(node[key])


@pytest.mark.parametrize("asked", [Decision(MESSAGES, OPTIONS), Generation(MESSAGES)], ids=["decision", "generation"])
def test_a_reply_with_any_part_replaced(server, asked):
    model, statuses = load_model("openai:any", base_url=server.url), set()
    for place, value in product(range(len(list(places(completion())))), ODD):
        sent = completion()
        node, key = list(places(sent))[place]
        node[key], server.respond = value, lambda body, sent=sent: sent
        try:
            [(_, reply)] = model.answer([asked])
        except ModelError:
            assert (key, bool(value)) == ("choices", False)
            continue
        statuses.add(reply.status)
        assert Reply.model_validate_json(reply.model_dump_json()) == reply
        assert reply.status != "ok" or isinstance(asked, Generation) or reply.text in OPTIONS
        assert reply.probabilities is None or math.isclose(sum(reply.probabilities.values()), 1)
    assert {"ok", "invalid", "refused"} <= statuses
