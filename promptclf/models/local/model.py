"""A GGUF chat model, run in this process."""

import math
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from promptclf.errors import ModelError
from promptclf.models.base import Answers, Decision, Generation, Model, Reply, Request, Usage, decided
from promptclf.models.grammar import schema_matcher
from promptclf.models.local.chat import END_THINK, THINK, ChatFormat
from promptclf.models.local.llama import Context, Weights
from promptclf.models.local.scheduler import REMEMBERED, SPARE_SEQUENCES, Job, Scheduler
from promptclf.models.local.scoring import Branch
from promptclf.models.local.writing import Writer
from promptclf.models.options import OptionTree
from promptclf.models.sampling import written_reply

ENGINE_VERSION = 1  # raise it when a change alters replies, so that stored ones are not served
SLOTS = 24  # sequences at a time
CAPACITY = 4096  # tokens of memory that they share; it grows for a request that needs more
CAPACITY_STEP = 1024
MAX_LENGTH = 32768
THINKING_TOKENS = 1024


@dataclass(eq=False)
class _Work:
    """The jobs that answer one request, and how to make its reply once they are done."""

    jobs: list[Job]
    reply: Callable[[], Reply]


class LocalModel(Model):
    """The file is loaded at the first request, so a run that the store answers never loads it."""

    remembers = REMEMBERED

    def __init__(self, path: Path, thinking: bool = False) -> None:
        stat = path.stat()
        self.path, self.thinking = path, thinking
        details = f"{stat.st_size} bytes, modified {stat.st_mtime_ns}, engine {ENGINE_VERSION}"
        self.identity = f"{path.name} ({details}{', thinking' * thinking})"
        self._scheduler: Scheduler | None = None
        self._lock = threading.Lock()

    @cached_property
    def weights(self) -> Weights:
        return Weights(self.path)

    @cached_property
    def chat(self) -> ChatFormat:
        return ChatFormat(self.weights)

    def answer(self, requests: Sequence[Request]) -> Answers:
        with self._lock:
            prompts = [self.chat.prompt(request.messages, self.thinking) for request in requests]
            starts = self._think(prompts) if self.thinking else prompts
            work = [self._work(request, start) for request, start in zip(requests, starts, strict=True)]
            clock = time.perf_counter()
            with closing(self._run(work)) as replies:
                for position, reply in replies:
                    reply.usage.prompt_tokens = len(prompts[position])
                    reply.usage.output_tokens += len(starts[position]) - len(prompts[position])
                    # Requests run together, so each is charged the time since the previous reply.
                    reply.usage.seconds = time.perf_counter() - clock
                    yield position, reply
                    clock = time.perf_counter()

    def fits(self, request: Request) -> bool:
        work = self._work(request, self.chat.prompt(request.messages, self.thinking))
        return max(job.limit for job in work.jobs) + THINKING_TOKENS * self.thinking <= self._limit

    def estimate(self, request: Request) -> Usage:
        tokens = len(self.chat.prompt(request.messages, self.thinking))
        return super().estimate(request).model_copy(update={"prompt_tokens": tokens})

    def __reduce__(self) -> tuple[type[LocalModel], tuple[Path, bool]]:
        return LocalModel, (self.path, self.thinking)

    @property
    def _limit(self) -> int:
        return min(self.weights.trained_length, MAX_LENGTH)

    def _work(self, request: Request, prompt: list[int]) -> _Work:
        return self._score(request, prompt) if isinstance(request, Decision) else self._write(request, prompt)

    def _score(self, request: Decision, prompt: list[int]) -> _Work:
        tree = OptionTree([self.chat.opening(option) for option in request.options])

        def reply() -> Reply:
            return decided(dict(zip(request.options, tree.probabilities(), strict=True)))

        return _Work([Branch(tree, prompt, path) for path in tree.branches], reply)

    def _write(self, request: Generation, prompt: list[int]) -> _Work:
        schema, vocabulary = request.schema, self.weights.grammar_vocabulary
        writer = Writer(
            self.weights,
            prompt,
            budget=request.max_tokens,
            end_tokens=self.weights.end_tokens,
            grammar=partial(schema_matcher, vocabulary, schema, request.quotes_from) if schema else None,
            temperature=request.temperature,
            seed=request.seed,
        )

        def reply() -> Reply:
            return written_reply(self.weights.text(writer.output), len(writer.output), schema, writer.truncated)

        return _Work([writer], reply)

    def _think(self, prompts: list[list[int]]) -> list[list[int]]:
        """Each prompt, followed by the model's thoughts."""
        closer = self.weights.tokenise(END_THINK)
        if THINK not in self.weights.chat_template and END_THINK not in self.weights.chat_template:
            raise ModelError(f"{self.path.name} has no {THINK} mode to switch on.")
        ends = self.weights.end_tokens + (closer if len(closer) == 1 else [])
        writers = [Writer(self.weights, prompt, budget=THINKING_TOKENS, end_tokens=ends) for prompt in prompts]
        list(self._run([_Work([writer], Reply) for writer in writers]))
        thoughts = [self.weights.text(writer.output).partition(END_THINK)[0].strip() for writer in writers]
        ending = self.weights.tokenise(f"\n{END_THINK}\n\n")
        return [prompt + self.chat.words(text) + ending for prompt, text in zip(prompts, thoughts, strict=True)]

    def _run(self, work: list[_Work]) -> Generator[tuple[int, Reply]]:
        owners: dict[Job, int] = {}
        for position, item in enumerate(work):
            if (needed := max(job.limit for job in item.jobs)) > self._limit:
                error = f"The prompt and reply need {needed} tokens; the model takes {self._limit}."
                yield position, Reply(status="too_long", error=error)
            else:
                owners |= dict.fromkeys(item.jobs, position)
        if not owners:
            return
        waiting = [len(item.jobs) for item in work]
        with closing(self._scheduler_for(list(owners)).run(list(owners))) as finished:
            for job in finished:
                position = owners[job]
                waiting[position] -= 1
                if not waiting[position]:
                    yield position, work[position].reply()

    def _scheduler_for(self, jobs: list[Job]) -> Scheduler:
        """A new context remembers nothing, so one is only ever traded for a larger one."""
        capacity = max(CAPACITY, math.ceil(max(job.limit for job in jobs) / CAPACITY_STEP) * CAPACITY_STEP)
        if self._scheduler and self._scheduler.context.capacity < capacity:
            self._scheduler.context.close()
            self._scheduler = None
        if not self._scheduler:
            self._scheduler = Scheduler(Context(self.weights, capacity, SLOTS + SPARE_SEQUENCES))
        return self._scheduler
