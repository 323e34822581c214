"""Any server that speaks OpenAI's chat API."""

import os
import re
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import openai
from openai.types.chat import ChatCompletion

from promptclf.errors import ModelError
from promptclf.models.base import Answers, Decision, Model, Reply, Request, Usage, defuse
from promptclf.models.hosted_replies import answer_format, parse_completion, schema_format

CONCURRENCY = 8
TIMEOUT = 600.0  # seconds; a server on a CPU queues requests for minutes
REASONING_TOKENS = 8192  # added to the budget of a model that turns out to reason first
_OPTIONAL = ("temperature", "seed", "logprobs")  # which some models refuse
# Servers for open models parse these as control tokens wherever they stand.
_CONTROL = re.compile(
    r"<[|｜][^<>\s]{1,60}>|<[^<>\s]{1,60}[|｜]>|</?(?:s|[be]os|think|tool_\w+|\w+_of_turn)>"
    r"|\[/?(?:INST|SYSTEM_PROMPT|THINK|TOOL_\w+)\]"
)
_THIS_MACHINE = re.compile(r"(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|::1")


class HostedModel(Model):
    def __init__(self, name: str, base_url: str | None = None) -> None:
        base_url = base_url or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
        try:
            address = urlsplit(base_url)
            valid = address.scheme in ("http", "https") and address.port != 0 and base_url.isprintable()
        except ValueError:
            valid = False
        if not (valid and address.hostname):
            raise ModelError("The base URL must look like http://localhost:8080/v1.")
        self._at_openai = address.hostname == "api.openai.com"
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if self._at_openai and not self._key:
            raise ModelError("Set OPENAI_API_KEY, or give the base URL of another server.")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("OPENAI_API_KEY holds a character that no key has, such as a curly quote.")
        self._client = openai.OpenAI(
            base_url=base_url,
            api_key=self._key or "none",
            timeout=openai.Timeout(TIMEOUT, connect=10),
            # Text for a server on this machine must not go out through the environment's proxy.
            http_client=openai.DefaultHttpx2Client(trust_env=not _THIS_MACHINE.fullmatch(address.hostname)),
        )
        self.name = name
        self.server = f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path.rstrip('/')}"
        self.identity = f"{name} at {self.server}"
        self._refused: frozenset[str] = frozenset()
        self._reasons = False

    def answer(self, requests: Sequence[Request]) -> Answers:
        """A request is sent only once an earlier reply has been handed on, so a kill loses only those in flight."""
        waiting = enumerate(requests)
        running: dict[Future[Reply], int] = {}
        failure: BaseException | None = None
        pool = ThreadPoolExecutor(CONCURRENCY)
        try:
            while True:
                for position, request in islice(waiting, 0 if failure else CONCURRENCY - len(running)):
                    running[pool.submit(self._ask, request)] = position
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    position = running.pop(future)
                    if future.exception():
                        failure = failure or future.exception()
                    else:
                        yield position, future.result()
        finally:
            pool.shutdown(wait=False)
        if failure:
            raise failure

    def _ask(self, request: Request) -> Reply:
        started, usage = time.perf_counter(), Usage()
        reply = None
        while reply is None:  # at most one more turn for each thing that can be learnt about the model
            reply = self._try(request, usage)
        usage.seconds = time.perf_counter() - started
        reply.usage = usage
        return reply

    def _try(self, request: Request, usage: Usage) -> Reply | None:
        """None means that the request must be sent again, in the form that the model has just shown it needs."""
        reasons = self._reasons
        parameters = self._parameters(request, reasons)
        try:
            completion = self._client.chat.completions.create(**parameters)
        except openai.APITimeoutError as error:
            if "Connect" in type(error.__cause__).__name__:
                raise ModelError(f"Cannot reach {self.server}: the connection timed out.") from error
            return Reply(status="error", error=f"No reply within {TIMEOUT:.0f} seconds.")
        except openai.APIConnectionError as error:
            raise ModelError(f"Cannot reach {self.server}: {error.__cause__ or error}") from error
        except openai.APIStatusError as error:
            return self._rejected(error, parameters)
        except ValueError:
            return Reply(status="invalid", error="The server's reply is not JSON.")
        if not isinstance(completion, ChatCompletion) or not completion.choices:
            raise ModelError(f"{self.server} did not answer with a chat completion. Does the base URL end in /v1?")
        if completion.usage:
            usage.prompt_tokens += completion.usage.prompt_tokens or 0
            usage.output_tokens += completion.usage.completion_tokens or 0
        if not reasons and _ran_out_while_reasoning(completion):
            self._reasons = True
            return None
        return parse_completion(request, completion)

    def _parameters(self, request: Request, reasons: bool) -> dict[str, Any]:
        messages = [
            {"role": message.role, "content": _CONTROL.sub(lambda match: defuse(match[0]), message.content)}
            for message in request.messages
        ]
        parameters: dict[str, Any] = {"model": self.name, "messages": messages}
        if isinstance(request, Decision):
            budget = 32 + max(len(option.encode()) for option in request.options)
            parameters |= {"response_format": answer_format(request.options), "temperature": 0, "logprobs": True}
        else:
            budget = request.max_tokens
            parameters["temperature"] = request.temperature
            if request.temperature:
                parameters["seed"] = request.seed
            if request.schema:
                parameters["response_format"] = schema_format(request.schema)
                budget *= 2  # a server cannot close the JSON at the budget, and may indent it
        parameters = {name: value for name, value in parameters.items() if name not in self._refused}
        parameters["max_completion_tokens"] = budget + REASONING_TOKENS * reasons
        if "logprobs" in parameters:
            parameters["top_logprobs"] = 20
        if self._at_openai:
            parameters["store"] = False
        return parameters

    def _rejected(self, error: openai.APIStatusError, parameters: dict[str, Any]) -> Reply | None:
        """A fault of this request alone becomes its reply. One that every request would meet stops the run."""
        detail = error.body.get("message") if isinstance(error.body, dict) else None
        message = " ".join(str(detail or error.message).split())
        message = (message.replace(self._key, "[key]") if self._key else message)[:300]
        status, cause = error.status_code, f"{error.code} {error.type} {error.param} {message}".lower()
        if status in (400, 403, 422) and (named := {n for n in _OPTIONAL if n in parameters and n in cause}):
            self._refused |= named
            return None
        if status == 413 or re.search(r"context[ _](?:length|size|window)", cause):
            return Reply(status="too_long", error=message)
        if "content_filter" in cause or "content_policy" in cause:
            return Reply(status="refused", error=message)
        if status in (401, 402, 403, 404, 405) or "insufficient_quota" in cause:
            raise ModelError(f"{self.server} refused the request for {self.name} (HTTP {status}): {message}") from None
        return Reply(status="error", error=f"HTTP {status}: {message}")


def _ran_out_while_reasoning(completion: ChatCompletion) -> bool:
    choice = completion.choices[0]
    details = completion.usage.completion_tokens_details if completion.usage else None
    thoughts = any(getattr(choice.message, name, None) for name in ("reasoning_content", "reasoning"))
    return choice.finish_reason == "length" and bool(thoughts or (details and details.reasoning_tokens))
