"""A saved model's one file: arrays in safetensors, with everything else as JSON in its header."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from promptclf.classifiers.targets import Coding
from promptclf.errors import ModelError, SettingError
from promptclf.files import write_private
from promptclf.task import Task

FILE = "classifier.safetensors"
FORMAT_VERSION = 1


@dataclass
class Archive:
    values: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)

    def put_task(self, task: Task, coding: Coding) -> None:
        self.values["task"] = task.model_dump(exclude={"examples", "references"})
        self.values["classes"] = dict(zip(coding.labels, coding.classes.tolist(), strict=True))

    def task(self) -> tuple[Task, Coding]:
        task = Task(**self.values["task"])
        return task, Coding.of(task, self.values["classes"])

    def write(self, folder: str | os.PathLike[str]) -> None:
        check_destination(folder)
        folder, text = Path(folder), json.dumps(self.values, default=_plain)
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        header = {"format_version": str(FORMAT_VERSION), "model": text, "sha256": _digest(text, arrays)}
        content, new = safetensors.numpy.save(arrays, header), not folder.exists()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            write_private(folder / FILE, content)
        except BaseException:
            if new:
                with suppress(OSError):
                    folder.rmdir()
            raise

    @classmethod
    def read(cls, folder: str | os.PathLike[str]) -> Self:
        if not is_saved_model(folder):
            raise ModelError(f"{folder} is not a saved model: it has no {FILE}. `promptclf train` writes one.")
        with safetensors.safe_open(Path(folder, FILE), "np") as file:
            header = file.metadata()
            if (version := int(header["format_version"])) > FORMAT_VERSION:
                raise ModelError(f"{folder} is in format {version}, from a newer promptclf: upgrade to read it.")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (it is no dict)
        if header["sha256"] != _digest(header["model"], arrays):
            raise ValueError("its checksum does not match")
        return cls(json.loads(header["model"]), arrays)


@contextmanager
def damage_named(folder: str | os.PathLike[str]) -> Iterator[None]:
    """Around the reading and use of an archive, since a damaged one raises whatever its parser does."""
    try:
        yield
    except ModelError, OSError:
        raise
    except Exception as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0].rstrip(".")
        raise ModelError(f"The model in {folder} is damaged ({reason}): copy it again, or train it again.") from error


def is_saved_model(path: str | os.PathLike[str]) -> bool:
    return os.path.isfile(Path(path, FILE))  # noqa: PTH113 (unlike Path's, it takes any name without an error)


def check_destination(folder: str | os.PathLike[str]) -> None:
    """A model goes over another, or into a folder with no files but hidden ones, such as a killed run's draft."""
    folder = Path(folder)
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise SettingError(f"{nearest} is a file: name a folder for the model.")
    if not os.access(nearest, os.W_OK):
        raise SettingError(f"{nearest} cannot be written to: name another folder for the model.")
    if nearest == folder and not is_saved_model(folder) and any(folder.glob("[!.]*")):
        raise SettingError(f"{folder} holds other files and no saved model: name a new folder.")


def _digest(text: str, arrays: dict[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256(text.encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()


def _plain(value: object) -> object:
    """A parameter that JSON has no type for."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)
