"""Sends an object to a worker with stand-ins for what must stay here: the store, a hosted model, a model's file."""

import io
import pickle
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ray.cloudpickle import CloudPickler

from promptclf.batch.cluster import stand_ins
from promptclf.batch.cluster.stand_ins import PIECE, Remote
from promptclf.classifiers import PromptClassifier
from promptclf.models import AnswerStore, Model, Reply, Request, StoredModel
from promptclf.models.specs import LazyModel, is_hosted
from promptclf.models.store import Source, request_key


class Driver:
    def __init__(self) -> None:
        self._offered: list[Callable[..., object]] = []
        self._asking: set[str] = set()
        self._changed = threading.Condition()

    def offer(self, function: Callable[..., object]) -> Remote:
        """What a worker calls to have `function` run here."""
        with self._changed:
            self._offered.append(function)
            return Remote(len(self._offered) - 1)

    def answer(self, call: bytes) -> bytes:
        try:
            number, arguments = pickle.loads(call)
            return self.pack((self._offered[number](*arguments), None))
        except Exception as error:
            return pickle.dumps((None, stand_ins.portable(error)))

    def pack(self, value: object) -> bytes:
        stand_in = self._stand_in

        class Pickler(CloudPickler):  # type: ignore[misc]
            def reducer_override(self, part: object) -> Any:
                return stand_in(part) or super().reducer_override(part)

        Pickler(file := io.BytesIO()).dump(value)
        return file.getvalue()

    def wait_for_answers(self) -> None:
        """Until what has been paid for is stored."""
        with self._changed:
            self._changed.wait_for(lambda: not self._asking)

    def _stand_in(self, part: object) -> tuple[Callable[..., object], tuple[object, ...]] | None:
        if isinstance(part, AnswerStore):
            return stand_ins.Store, (self.offer(part.find), self.offer(part.add))
        if isinstance(part, LazyModel):
            return LazyModel, (self.offer(lambda: part.loaded),)
        if isinstance(part, Model) and is_hosted(part):
            return stand_ins.Hosted, (part.identity, self.offer(partial(self._ask, part)), self.offer(part.estimate))
        if isinstance(part, PromptClassifier) and (ready := part._ready()) is not part:
            return stand_ins.same, (ready,)  # or each worker would load its model, and open a store, for itself
        if type(part).__name__ == "LocalModel":  # importing the class would load llama.cpp
            return stand_ins.local_model, self._files_of(part)
        return None

    def _files_of(self, model: Any) -> tuple[object, ...]:
        paths = stand_ins.parts_of(model.path)
        read = self.offer(lambda number, offset: _piece(paths[number], offset))
        return [(str(path), stand_ins.version(path)) for path in paths], model.identity, model.thinking, read

    def _ask(self, model: Model, requests: Sequence[Request], sources: Sequence[Source]) -> list[tuple[int, Reply]]:
        """A request that is on its way for another worker, or for one that has died, is awaited and not sent again."""
        if not isinstance(model, StoredModel):
            return list(model.answer(requests))
        left = {position: request_key(model.identity, request) for position, request in enumerate(requests)}
        answers = []
        while left:  # the others go first: contracts share boilerplate, and must not wait for each other's whole batch
            with self._changed:
                self._changed.wait_for(lambda: not self._asking.issuperset(left.values()))
                free = [position for position, key in left.items() if key not in self._asking]
                held = {left[position] for position in free}
                self._asking |= held
            try:
                for place, reply in model.also_from(sources).answer([requests[position] for position in free]):
                    answers.append((free[place], reply))
                    self._release(held, {left.pop(free[place])})
            finally:
                self._release(held, held)
        return answers

    def _release(self, held: set[str], keys: set[str]) -> None:
        with self._changed:
            self._asking -= held & keys
            held -= keys
            self._changed.notify_all()


def _piece(path: Path, offset: int) -> bytes:
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(PIECE)
