"""A transformers checkpoint behind the model interface."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import torch

from promptclf.errors import ModelError
from promptclf.models.base import Answers, Generation, Model, Reply, Request, Usage
from promptclf.models.transformer import transformers_model
from promptclf.models.transformer.checkpoint import Checkpoint
from promptclf.models.transformer.device import Device

if TYPE_CHECKING:
    from promptclf.models.transformer.engine import Engine

ENGINE_VERSION = 1  # raise it when a change alters replies, so that stored ones are not served


class TransformerModel(Model):
    """The weights are fetched and loaded at the first request. `fits` and `estimate` need only the tokeniser."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.device = checkpoint, Device.best()
        precision = str(self.device.dtype).removeprefix("torch.")
        self.identity = f"transformers:{checkpoint.name} ({checkpoint.version}, {precision}, engine {ENGINE_VERSION})"
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Callable[[str], Model], tuple[str]]:
        return transformers_model, (self.checkpoint.name,)

    @cached_property
    def engine(self) -> Engine:
        from promptclf.models.transformer.entailment import EntailmentEngine
        from promptclf.models.transformer.language import LanguageEngine
        from promptclf.models.transformer.pretrained import Pretrained

        pretrained = Pretrained(self.checkpoint, self.device)
        return EntailmentEngine(pretrained) if pretrained.kind == "entailment" else LanguageEngine(pretrained)

    def fits(self, request: Request) -> bool:
        return self.engine.measure(request).needed <= self.engine.limit

    def estimate(self, request: Request) -> Usage:
        output = request.max_tokens if isinstance(request, Generation) else 0
        return Usage(prompt_tokens=self.engine.measure(request).prompt_tokens, output_tokens=output)

    def answer(self, requests: Sequence[Request]) -> Answers:
        with self._lock:
            engine, sizes = self.engine, [self.engine.measure(request) for request in requests]
            fitting: dict[int, Request] = {}
            for position, size in enumerate(sizes):
                if size.needed <= engine.limit:
                    fitting[position] = requests[position]
                else:
                    error = f"The request needs {size.needed} tokens; the model takes {engine.limit}."
                    yield position, Reply(status="too_long", error=error)
            if not fitting:
                return
            try:
                network = engine.pretrained.network  # loaded before the clock starts
                clock = time.perf_counter()
                for replies in engine.run(network, fitting):
                    seconds = time.perf_counter() - clock
                    for position, reply in replies.items():
                        reply.usage.prompt_tokens = sizes[position].prompt_tokens
                        reply.usage.seconds = seconds / len(replies)
                        yield position, reply
                    clock = time.perf_counter()
            except torch.OutOfMemoryError as error:
                raise ModelError(f"{self.checkpoint.name} ran out of GPU memory: name a smaller model.") from error
