"""Structured outputs for a chat server: the formats to ask for, and how to read what comes back."""

import json
import math
import re
from collections.abc import Sequence
from typing import Any

import openai
from openai.types.chat import ChatCompletion, ChatCompletionTokenLogprob
from pydantic import BaseModel, ValidationError

from promptclf.models.base import QUOTE_MARK, Decision, Reply, Request
from promptclf.models.hosted.costs import Tokens

_SMALLEST_CONTEXT = 1024


def schema_format(schema: type[BaseModel]) -> dict[str, Any]:
    strict = openai.pydantic_function_tool(schema)["function"]["parameters"]
    unmarked = json.loads(json.dumps(strict), object_hook=lambda node: {k: node[k] for k in node if k != QUOTE_MARK})
    return _format(re.sub(r"[^A-Za-z0-9_-]", "_", schema.__name__), unmarked)


def answer_format(options: Sequence[str]) -> dict[str, Any]:
    properties = {"answer": {"type": "string", "enum": list(options)}}
    schema = {"type": "object", "properties": properties, "required": ["answer"], "additionalProperties": False}
    return _format("decision", schema)


def _format(name: str, schema: object) -> dict[str, Any]:
    return {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": schema}}


def parse_completion(request: Request, completion: ChatCompletion) -> Reply:
    choice = completion.choices[0]
    if not choice.message:
        return Reply(status="invalid", error="The reply has no message.")
    text, cut = _after_thoughts(choice.message.content or ""), choice.finish_reason == "length"
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Reply(status="refused", error=choice.message.refusal or "The server's content filter stopped the reply.")
    # Some servers cut a long prompt to their context without a word. No tokeniser needs fewer tokens than words.
    read = (completion.usage and completion.usage.prompt_tokens) or 0
    if _SMALLEST_CONTEXT <= read < sum(len(message.content.split()) for message in request.messages):
        return Reply(status="too_long", error=f"The server read only {read} tokens of the prompt: raise its context.")
    if isinstance(request, Decision):
        if (answer := _answer(text)) in request.options:
            tokens = choice.logprobs.content if choice.logprobs else None
            probabilities = _probabilities(request.options, answer, tokens or [])
            best = max(probabilities, key=probabilities.__getitem__) if probabilities else answer
            return Reply(text=best, probabilities=probabilities)
    elif _fits(text, request.schema):
        return Reply(text=text, truncated=cut)
    if cut:
        return Reply(status="too_long", error="The reply ran out of tokens.")
    return Reply(status="invalid", error="The reply does not fit the schema. Does the server have structured outputs?")


def completion_tokens(completion: ChatCompletion) -> Tokens | None:
    if not (usage := completion.usage):
        return None
    return Tokens.reported(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details)


def shows_reasoning(completion: ChatCompletion) -> bool:
    """By its usage, a field of its own, <think> tags, or a budget that is spent with nothing written."""
    choice = completion.choices[0]
    details = completion.usage.completion_tokens_details if completion.usage else None
    text = getattr(choice.message, "content", None) or ""
    return bool(
        (details and details.reasoning_tokens)
        or any(getattr(choice.message, name, None) for name in ("reasoning_content", "reasoning"))
        or _after_thoughts(text) != text
        or (choice.finish_reason == "length" and not text)
    )


def _after_thoughts(text: str) -> str:
    """Some chat templates open the thought themselves, so only its end is in the reply."""
    _, closed, rest = text.partition("</think>")
    if closed:
        return rest.lstrip()
    return "" if text.lstrip().startswith("<think>") else text


def _fits(text: str, schema: type[BaseModel] | None) -> bool:
    try:
        return bool(schema.model_validate_json(text) if schema else text)
    except ValidationError:
        return False


def _answer(text: str) -> Any:
    try:
        return json.loads(text)["answer"]
    except ValueError, KeyError, TypeError:
        return None


def _probabilities(
    options: Sequence[str], answer: str, tokens: Sequence[ChatCompletionTokenLogprob]
) -> dict[str, float] | None:
    """Follow the answer's tokens, giving each rival token's probability to the options that it would begin.

    A server shows only the rivals along the path that it took, so a rival that begins several options is shared
    equally between them, and an option that none begins gets nothing.
    """
    text = "".join(token.token for token in tokens)
    openings = list(re.finditer(r'"answer"\s*:\s*"', text))
    if not openings:
        return None
    opening = text[: openings[-1].end()]
    endings = {option: opening + json.dumps(option, ensure_ascii=False)[1:] for option in options}
    mass, reach, written = dict.fromkeys(options, 0.0), 1.0, ""

    def begun(start: str) -> list[str]:
        return [option for option, whole in endings.items() if whole.startswith(start) or start.startswith(whole)]

    for token in tokens:
        if len(written + token.token) > len(opening):
            if not token.top_logprobs:
                return None
            for rival in token.top_logprobs:
                if rival.token != token.token and len(written + rival.token) > len(opening):
                    for option in (shared := begun(written + rival.token)):
                        mass[option] += reach * math.exp(rival.logprob) / len(shared)
            reach *= math.exp(token.logprob)
            if begun(written + token.token) == [answer]:
                break
        written += token.token
    mass[answer] += reach
    total = sum(mass.values())
    return {option: value / total for option, value in mass.items()} if total else None
