"""Runs a function over items on Ray Data, once for each item whatever becomes of the workers.

The data set holds only numbered tickets. A worker trades one with the driver for the next item, so the items are read
as they are needed, and a ticket that Ray runs again gets the same item.
"""

import logging
import math
import os
import pickle
import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import cached_property, partial
from typing import Any

import pyarrow as pa
import ray
import ray.data

from promptclf.batch.cluster import TRIES, ClusterError
from promptclf.batch.cluster.driver import Driver
from promptclf.batch.cluster.relay import ask, serving
from promptclf.batch.cluster.stand_ins import Remote, portable
from promptclf.digests import package_digest

ROUND = 500  # tickets a worker in one data set, since Ray Data keeps a record of each


class Workers:
    """One for each core, or fewer with more cores each where a node lacks `memory` bytes for that many."""

    def __init__(self, memory: int) -> None:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU", 0) >= 1]
        if not nodes:
            raise ClusterError("The Ray cluster has no node with a CPU: start its workers first.")
        self.cores = max(math.ceil(node["CPU"] / max(1, node.get("memory", 0) // memory)) for node in nodes)
        self.count = sum(int(node["CPU"]) // self.cores for node in nodes)

    def map[Item, Result](
        self, work: Callable[[Item], Result], items: Iterable[Item], length: int, crashed: Callable[[Item], Result]
    ) -> Generator[tuple[int, Result]]:
        """Each item's position and result, as it is finished. `crashed` gives that of one which kills its workers."""
        driver, tickets = Driver(), _Tickets(items, crashed)
        parcel = driver.pack(work)
        calls = driver.offer(partial(_if_same_code, parcel)), driver.offer(tickets.trade)
        with serving(driver.answer) as relay:
            for start in range(0, length, ROUND * self.count):
                size = min(ROUND * self.count, length - start)
                with closing(self._run(size, (relay, *calls, start, self.cores))) as outcomes:
                    for ticket, result, error in outcomes:
                        if error:
                            driver.wait_for_answers()
                            raise error
                        if (position := tickets.close(ticket)) is not None:
                            yield position, result

    def _run(self, size: int, setup: tuple[object, ...]) -> Generator[tuple[int, Any, Exception | None]]:
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        # Not `ray.data.range`, whose tasks would wait for ever for a CPU if workers of several cores hold them all.
        tickets = ray.data.from_items([{"id": number} for number in range(size)], override_num_blocks=size)
        tickets.context.enable_progress_bars = tickets.context.print_on_execution_start = False
        tickets.context.execution_no_progress_timeout_s = -1  # a contract may take hours
        pool = ray.data.ActorPoolStrategy(size=min(size, self.count), max_tasks_in_flight_per_actor=1)
        results = tickets.map_batches(
            _Worker, fn_constructor_args=setup, compute=pool, num_cpus=self.cores, batch_format="pyarrow"
        )
        try:
            for batch in results.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
                yield from map(pickle.loads, batch["outcome"].to_pylist())
        except ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise ClusterError(f"Ray failed. Is promptclf[ray] installed on every node? {cause}") from error


class _Tickets[Item, Result]:
    """Holds an item from when its ticket is first traded until its result has come."""

    def __init__(self, items: Iterable[Item], crashed: Callable[[Item], Result]) -> None:
        self._items: Iterator[tuple[int, Item]] = enumerate(items)
        self._crashed = crashed
        self._open: dict[int, tuple[int, Item]] = {}
        self._trades = Counter[int]()
        self._lock = threading.Lock()

    def trade(self, ticket: int) -> tuple[bool, Item | Result | None]:
        """Whether there is work to do, and the item or else the result."""
        with self._lock:
            self._trades[ticket] += 1
            if self._trades[ticket] == 1:
                self._open[ticket] = next(self._items)
            if ticket not in self._open:
                return False, None
            _, item = self._open[ticket]
            return (True, item) if self._trades[ticket] <= TRIES else (False, self._crashed(item))

    def close(self, ticket: int) -> int | None:
        """Its item's position, or None if its result has come before."""
        with self._lock:
            return self._open.pop(ticket, (None,))[0]


class _Worker:
    def __init__(self, relay: Any, fetch: Remote, trade: Remote, start: int, cores: int) -> None:
        Remote.send = partial(ask, relay)
        os.environ["LOKY_MAX_CPU_COUNT"] = str(cores)  # the models take their number of threads from joblib
        self._fetch, self._trade, self._start = fetch, trade, start

    @cached_property
    def _work(self) -> Any:
        return pickle.loads(self._fetch(package_digest()))

    def __call__(self, batch: pa.Table) -> pa.Table:
        outcomes = [pickle.dumps(self._outcome(self._start + number)) for number in batch["id"].to_pylist()]
        return pa.table({"outcome": pa.array(outcomes, pa.large_binary())})

    def _outcome(self, ticket: int) -> tuple[int, object, Exception | None]:
        """An error is handed back, since Ray would write one that was raised to its logs."""
        try:
            to_do, value = self._trade(ticket)  # first, so that a death while loading counts too
            return ticket, self._work(value) if to_do else value, None
        except Exception as error:
            return ticket, None, portable(error)


def _if_same_code(parcel: bytes, theirs: str) -> bytes:
    if theirs != package_digest():
        raise ClusterError("A worker has another version of promptclf: install the same one on every node.")
    return parcel
