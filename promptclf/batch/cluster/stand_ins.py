"""What a worker has in place of the driver's store, hosted model and model file."""

import glob
import os
import pickle
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, ClassVar

from filelock import FileLock
from ray import cloudpickle

from promptclf.batch.cluster import ClusterError
from promptclf.digests import digest
from promptclf.errors import PromptclfError
from promptclf.files import home, open_private
from promptclf.models import Model, Request, StoredModel, Usage, load_model
from promptclf.models.base import Groups
from promptclf.models.budget import Budget, MeteredModel

PIECE = 32_000_000  # bytes of a model's file in one message

Version = tuple[int, int]


@dataclass(frozen=True)
class Remote:
    """A function of the driver's. What it raises there is raised here."""

    number: int
    send: ClassVar[Callable[[bytes], bytes]]
    """Set once in a worker's process."""

    def __call__(self, *arguments: object) -> Any:
        result, error = pickle.loads(Remote.send(cloudpickle.dumps((self.number, arguments))))
        if error:
            raise error
        return result


@dataclass(frozen=True)
class Store:
    find: Remote
    add: Remote


class Hosted(StoredModel, MeteredModel):
    """The driver sends the requests and stores each answer, so a worker's death loses none that was paid for."""

    def __init__(self, identity: str, ask: Remote, estimate: Remote) -> None:
        self.identity, self.remembers, self.sources = identity, None, []
        self._ask, self._estimate = ask, estimate

    answer = MeteredModel.answer

    def answer_in_groups(self, requests: Sequence[Request], budget: Budget | None = None) -> Groups:
        yield self._ask(requests, self.sources)

    def fits(self, request: Request) -> bool:
        return True

    def estimate(self, request: Request) -> Usage:
        usage: Usage = self._estimate(request)
        return usage


def local_model(parts: Sequence[tuple[str, Version]], identity: str, thinking: bool, read: Remote) -> Model:
    """From the driver's very file: in place if this machine has it, or else copied here once."""
    paths = [Path(name) for name, _ in parts]
    if [version(path) for path in paths] != [wanted for _, wanted in parts]:
        folder = home() / "models" / "copied" / digest(identity.encode(errors="replace"))[:16]
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / PureWindowsPath(name).name for name, _ in parts]  # it reads both kinds of slash
        with FileLock(folder / "copying.lock"):
            for number, (path, (_, (size, _))) in enumerate(zip(paths, parts, strict=True)):
                if not path.exists():
                    with open_private(path) as file:
                        file.writelines(read(number, offset) for offset in range(0, size, PIECE))
    model = load_model(paths[0], thinking=thinking)
    model.identity = identity
    return model


def parts_of(path: Path) -> list[Path]:
    """A split model's files, or the one."""
    pattern = re.sub(r"-\d{5}(?=-of-\d{5}\.gguf$)", "-?????", glob.escape(path.name))
    return sorted(path.parent.glob(pattern))


def version(path: Path) -> Version | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if os.path.isfile(path) else None  # noqa: PTH113


def same(value: object) -> object:
    return value


def portable(error: Exception) -> PromptclfError:
    """An error that any process can rebuild: its message, without the arguments and the frames that hold text."""
    if type(error).__module__ in ("promptclf.errors", ClusterError.__module__):
        return type(error)(str(error))  # type: ignore[return-value]
    return ClusterError(str(error) if isinstance(error, PromptclfError) else f"{type(error).__name__}: {error}")
