"""Shares work among the workers of a Ray cluster. Ray is imported only when a cluster is wanted.

The driver, which is the user's own process, keeps the files, the answer store, any hosted model and its key. A worker
gets each piece of work from it, and asks it for those things, so that it needs no file of the driver's.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from promptclf.errors import PromptclfError, SettingError
from promptclf.extras import how_to_install

if TYPE_CHECKING:
    from promptclf.batch.cluster.workers import Workers

TRIES = 3  # workers that may die on one piece of work, before it is given up
GB = 10**9


class ClusterError(PromptclfError):
    """A Ray cluster cannot be started, reached or used."""


def address_of(ray: bool | str | None) -> str | None:
    """None for no Ray, "local" for a cluster of our own on this machine, or the address of the user's."""
    if ray is None or ray is False:
        return None
    address = "local" if ray is True else ray
    if not (isinstance(address, str) and re.fullmatch(r"local|auto|[\w.:\[\]-]+:\d{4,5}", address)):
        raise SettingError(f"Ray's address must be HOST:PORT or auto, with no ray:// or http://, not {address!r}.")
    if not (find_spec("ray") and find_spec("pandas")):
        raise ClusterError(f"Ray is not installed. {how_to_install('ray')}")
    return address


@contextmanager
def connect(address: str, memory: int) -> Iterator[Workers]:
    """`memory` is the bytes that a worker needs."""
    from promptclf.batch.cluster.start import session

    with session(address):
        from promptclf.batch.cluster.workers import Workers

        yield Workers(memory)
