"""Lets a worker call the driver, which Ray cannot address, through an actor beside it."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

import ray


class _Relay:
    def __init__(self) -> None:
        self._calls: asyncio.Queue[tuple[int, bytes]] = asyncio.Queue()
        self._waiting: dict[int, asyncio.Future[bytes]] = {}
        self._numbers = count()

    async def ask(self, call: bytes) -> bytes:
        number = next(self._numbers)
        answer = self._waiting[number] = asyncio.Future[bytes]()
        self._calls.put_nowait((number, call))
        return await answer

    async def take(self) -> tuple[int, bytes]:
        return await self._calls.get()

    async def give(self, number: int, answer: bytes) -> None:
        self._waiting.pop(number).set_result(answer)


@contextmanager
def serving(answer: Callable[[bytes], bytes]) -> Iterator[Any]:
    """Give the relay that workers `ask`. Each call is answered on a thread of its own, as one may wait for a server."""
    beside = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    relay = ray.remote(_Relay).options(num_cpus=0, max_concurrency=100_000, label_selector=beside).remote()
    closed = threading.Event()

    def reply(number: int, call: bytes) -> None:
        answered = answer(call)
        if not closed.is_set():
            relay.give.remote(number, answered)

    def listen() -> None:
        with suppress(ray.exceptions.RayActorError):
            while True:
                threading.Thread(target=reply, args=ray.get(relay.take.remote()), daemon=True).start()

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    try:
        yield relay
    finally:
        closed.set()
        ray.kill(relay)
        listener.join(10)


def ask(relay: Any, call: bytes) -> bytes:
    answer: bytes = ray.get(relay.ask.remote(call))
    return answer
