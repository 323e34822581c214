"""The hosted back end: sends requests side by side, and sends again those that deserve it."""

import json
import math
import threading
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from weakref import WeakValueDictionary

import openai

from promptclf.errors import ModelError, SettingError
from promptclf.models.base import Decision, Groups, Reply, Request, Usage
from promptclf.models.budget import Budget, MeteredModel
from promptclf.models.hosted import costs, throttle
from promptclf.models.hosted.chat import Dialect, output_limit
from promptclf.models.hosted.costs import Tokens
from promptclf.models.hosted.decisions import decision_body, decision_tokens, parse_decision
from promptclf.models.hosted.endpoint import Endpoint
from promptclf.models.hosted.faults import Fault, diagnose
from promptclf.models.hosted.replies import completion_tokens, parse_completion, shows_reasoning

TRIES = 5  # for a request that meets a server error or a broken connection
FAILED_TRIES = 200  # in a row, over all requests, before the server is given up
REASONING_TOKENS = 8192  # added to the budget of a model that reasons first
_LEAST_REASONING_TOKENS = 1024  # where the context has no room for more
_TIMEOUT_TRIES = 25  # what a time-out counts for, as it takes minutes


@dataclass
class _Server:
    """What has been learnt of a model at a server."""

    dialect: Dialect
    throttle: throttle.Throttle
    has_answered: bool = False
    failed_tries: int = 0


@dataclass
class _Job:
    """One request, over all of its tries."""

    request: Request
    budget: Budget | None
    stop: threading.Event
    usage: Usage = field(default_factory=Usage)
    reasoning_tokens: int = REASONING_TOKENS
    failures: int = 0
    waited: float = 0.0


# Models of one name and server share what they learn, for as long as any of them is in use.
_servers: WeakValueDictionary[tuple[str, str, int | None], _Server] = WeakValueDictionary()


class HostedModel(MeteredModel):
    def __init__(
        self,
        name: str,
        base_url: str | None = None,
        decisions: bool = False,
        price: tuple[float, float] | None = None,
        concurrency: int | None = None,
        reasoning_effort: str | None = None,
    ) -> None:
        if concurrency is not None and not (isinstance(concurrency, int) and concurrency >= 1):
            raise SettingError(f"The concurrency must be a whole number of at least 1, not {concurrency!r}.")
        self.name, self.decisions, self.reasoning_effort = name, decisions, reasoning_effort or None
        self.price = None if price is None else _checked_price(price)
        self.concurrency = concurrency
        self._endpoint = Endpoint(base_url)
        self.server = self._endpoint.server
        self.identity = f"{name} at {self.server}"
        if reasoning_effort:
            self.identity += f", reasoning effort {reasoning_effort}"
        if decisions:
            self.identity += ", decisions endpoint"
        new = _Server(Dialect(name, self._endpoint, self.reasoning_effort), throttle.Throttle(self.concurrency))
        self._known = _servers.setdefault((self.identity, self._endpoint.public_url, self.concurrency), new)

    def __repr__(self) -> str:
        return f"<HostedModel {self.identity}>"

    def __reduce__(self) -> tuple[type[HostedModel], tuple[object, ...]]:
        """A copy reads its key from its own environment."""
        options = (self.decisions, self.price, self.concurrency, self.reasoning_effort)
        return type(self), (self.name, self._endpoint.public_url, *options)

    @property
    def counts_exactly(self) -> bool:
        """Whether `estimate` counts with this model's own vocabulary."""
        return bool(costs.own_encoding_name(self.name) and costs.encoding_for(self.name))

    def estimate(self, request: Request) -> Usage:
        """Leaves out a model's hidden reasoning, which cannot be known beforehand."""
        encoding, body = costs.encoding_for(self.name), self._body(request, 0)
        if not isinstance(request, Decision):
            output = request.max_tokens
        elif self.decisions:
            output = 0
        else:
            answer = json.dumps({"answer": max(request.options, key=len)}, ensure_ascii=False)
            output = costs.count(answer, encoding)
        return self._usage(Tokens(costs.count_prompt(body, encoding), output))

    def answer_in_groups(self, requests: Sequence[Request], budget: Budget | None = None) -> Groups:
        """A request is sent only once an earlier reply has been handed on, so a kill loses only those in flight."""
        waiting = enumerate(requests)
        running: dict[Future[Reply | None], int] = {}
        failure: BaseException | None = None
        gate = self._known.throttle
        pool, stop = ThreadPoolExecutor(gate.most), threading.Event()
        if requests:
            self._endpoint.client  # noqa: B018  made once, before the threads need it
        try:
            while True:
                room = 0 if stop.is_set() else max(int(gate.limit) - len(running), 0)
                for position, request in islice(waiting, room):
                    running[pool.submit(self._ask, _Job(request, budget, stop))] = position
                if not running:
                    break
                group = []
                for future in wait(running, 0.5, FIRST_COMPLETED).done:  # Windows cannot interrupt an endless wait
                    position = running.pop(future)
                    if future.exception():
                        failure = failure or future.exception()
                    elif reply := future.result():
                        group.append((position, reply))
                if group:
                    yield group
        finally:
            stop.set()
            pool.shutdown(wait=False)
        if failure:
            raise failure

    def _ask(self, job: _Job) -> Reply | None:
        """None if the run stopped first."""
        try:
            while not job.stop.is_set():
                if reply := self._try(job):
                    reply.usage = job.usage
                    return reply
        except BaseException:
            job.stop.set()
            raise
        return None

    def _try(self, job: _Job) -> Reply | None:
        """Send the request once. None means that it must be sent again."""
        dialect = self._known.dialect
        room = job.reasoning_tokens if dialect.reasons else 0
        body = self._body(job.request, room)
        outcome = self._send_in_turn(job, body)
        if not isinstance(outcome, Fault):
            # Without room to reason, the model may have spent the answer's budget on it.
            cut = outcome and (outcome.truncated or outcome.status == "too_long")
            return None if cut and dialect.reasons and not room else outcome
        if "messages" in body:
            if dialect.adapt(outcome, body):
                return None
            if outcome.ran_out and not room:
                dialect.reasons = True
                return None
            if outcome.asked_too_much and room > _LEAST_REASONING_TOKENS:
                job.reasoning_tokens //= 2
                return None
        return self._recover(job, outcome)

    def _send_in_turn(self, job: _Job, body: dict[str, Any]) -> Reply | Fault | None:
        """Send when the budget and the throttle allow. None if the run stopped first, or the server said to wait."""
        most = cost = 0.0
        if job.budget:
            prompt = costs.count_prompt(body, costs.encoding_for(self.name))
            price = self._usage(Tokens(prompt, output_limit(body))).price
            job.budget.reserve(price)
            most = price or 0.0
        try:
            with self._known.throttle.turn(job.stop) as turn:
                if job.stop.is_set():
                    return None
                started = time.perf_counter()
                outcome = self._send(job.request, body)
                if isinstance(outcome, Reply):
                    outcome.usage.seconds = time.perf_counter() - started
                    job.usage += outcome.usage
                    cost = outcome.usage.price or 0.0
                    self._known.has_answered, self._known.failed_tries = True, 0
                    self._known.throttle.answered(outcome.usage.seconds)
                elif outcome.kind == "timeout":
                    cost = most  # the server may have done the work
                elif outcome.kind == "limited":
                    if self._known.throttle.limited(turn, outcome.retry_after):
                        return None
                    raise ModelError(
                        f"The rate limit for {self.name} at {self.server} "
                        f"does not lift within {throttle.PATIENCE:.0f} seconds ({outcome})"
                    )
                return outcome
        finally:
            if job.budget:
                job.budget.settle(most, cost)

    def _send(self, request: Request, body: dict[str, Any]) -> Reply | Fault:
        client = self._endpoint.client
        try:
            if self.decisions and isinstance(request, Decision):
                decided = client.decisions.create(**body)
                self._expect(decided, "answers", "a decision")
                reply, tokens, served = parse_decision(request, decided), decision_tokens(decided), decided.model
            else:
                completion = client.chat.completions.create(**body)
                self._expect(completion, "choices", "a chat completion")
                if shows_reasoning(completion):
                    self._known.dialect.reasons = True
                reply, tokens = parse_completion(request, completion), completion_tokens(completion)
                served = completion.model
            if not (tokens and tokens.prompt):
                tokens = Tokens(costs.count_prompt(body, None), costs.count(reply.text, None))
            reply.usage = self._usage(tokens, served)
            reply.model_dump_json()  # half of a surrogate pair could not be stored
        except (openai.APIConnectionError, openai.APIStatusError) as error:
            return diagnose(error, self._endpoint)
        except ArithmeticError, AttributeError, LookupError, TypeError, ValueError:  # the SDK checks no reply
            return Fault("invalid", "The server's reply is not JSON of the expected form.")
        return reply

    def _recover(self, job: _Job, fault: Fault) -> Reply | None:
        """A fault of this request alone becomes its reply. One that every request would meet stops the run."""
        known = self._known
        if fault.kind == "fatal":
            raise ModelError(
                f"{self.server} refused the request for {self.name} (HTTP {fault.status}): {fault.message}"
            )
        if fault.kind in ("too_long", "refused", "invalid"):
            return Reply(status=fault.kind, error=fault.message)
        if fault.kind != "error":
            known.failed_tries += _TIMEOUT_TRIES if fault.kind == "timeout" else 1
            if known.failed_tries >= FAILED_TRIES:
                known.failed_tries = 0
                raise ModelError(f"{self.server} keeps failing ({fault})")
        if fault.kind == "passing" or (fault.kind == "unreachable" and known.has_answered):
            pause = throttle.pause_for(job.failures, fault.retry_after)
            job.failures += 1
            job.waited += pause
            if job.failures < TRIES and job.waited <= throttle.PATIENCE:
                job.stop.wait(pause)
                return None
        if fault.kind == "unreachable":
            raise ModelError(f"Cannot reach {self.server}: {fault}")
        return Reply(status="error", error=str(fault))

    def _body(self, request: Request, reasoning_tokens: int) -> dict[str, Any]:
        if self.decisions and isinstance(request, Decision):
            return decision_body(self.name, request)
        return self._known.dialect.body(request, reasoning_tokens)

    def _expect(self, response: object, part: str, what: str) -> None:
        if not getattr(response, part, None):
            raise ModelError(f"{self.server} did not answer with {what}. Does the base URL end in /v1?")

    def _usage(self, tokens: Tokens, served: str | None = None) -> Usage:
        """`served` is the model that a reply names, which an Azure deployment's name may not show."""
        price: float | None
        if self.price:
            price = (tokens.prompt * self.price[0] + tokens.output * self.price[1]) / 1e6
        elif self._endpoint.on_this_machine:
            price = 0.0
        else:
            price = costs.listed_price(tokens, served, self.server) if served else None
            price = costs.listed_price(tokens, self.name, self.server) if price is None else price
        return Usage(prompt_tokens=tokens.prompt, output_tokens=tokens.output, price=price)


def _checked_price(price: tuple[float, float]) -> tuple[float, float]:
    try:
        prompt, output = price
        if 0 <= prompt < math.inf and 0 <= output < math.inf:
            return float(prompt), float(output)
    except TypeError, ValueError:
        pass
    raise SettingError(f"The price must be two numbers, the US dollars a million tokens in and out, not {price!r}.")
