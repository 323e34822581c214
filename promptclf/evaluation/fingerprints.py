"""Describes everything that decides a run's answers, so that saved ones are reused only while they still hold."""

import hashlib
import json
import os
import uuid
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from platform import python_version

import numpy as np

from promptclf.classifiers import PromptClassifier
from promptclf.evaluation.config import is_path
from promptclf.evaluation.datasets import Collection
from promptclf.models import Model
from promptclf.prompting.method import Method
from promptclf.task import Task

_VERSIONED = ("builtins", "numpy", "promptclf", "scipy", "sklearn")  # whose code changes only with a version
_LIBRARIES = ("promptclf", "scikit-learn", "numpy", "scipy", "llama-cpp-python", "openai", "torch", "transformers")
_HASHED_BYTES = 10_000_000  # a larger file goes by its size and time


def describe(value: object) -> object:
    """As JSON. A file stands for its content. What cannot be described, such as a user's own code, never matches."""
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        return {Path(text).name: files_digest(Path(text))} if is_path(text) else text
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return describe(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): describe(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [describe(item) for item in value]
    if isinstance(value, Model):
        return value.identity
    if isinstance(value, Task):
        return {value.name: digest(value.model_dump())}
    if isinstance(value, PromptClassifier):  # inside another classifier
        prompt = {"task": Task.load(value.task), "method": method_digest(value.method)}
        return describe(value.get_params(deep=False) | prompt | {"base_url": digest(value.base_url)})
    named = value if hasattr(value, "__qualname__") else type(value)
    name = f"{getattr(named, '__module__', '')}.{getattr(named, '__qualname__', '')}"
    if name.partition(".")[0] in _VERSIONED:
        if named is value:
            return name
        if hasattr(value, "get_params"):
            return {name: describe(value.get_params(deep=False))}
    return f"{name} {uuid.uuid4()}"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def files_digest(path: Path) -> str:
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return digest([(file.name, _version(file)) for file in files if file.is_file()])  # a pipe would never end


def collection_digest(collection: Collection) -> str:
    return digest([collection.documents, collection.queries, collection.judgements, collection.judged_only])


def method_digest(method: str | os.PathLike[str]) -> str:
    """Of its template and all that it extends, includes or imports."""
    return digest(Method("blend" if method == "auto" else method).sources)  # auto is blend, or what it extends


def versions() -> dict[str, str]:
    found = {name: next(iter(metadata.distributions(name=name)), None) for name in _LIBRARIES}
    return {"python": python_version()} | {name: package.version for name, package in found.items() if package}


def _version(file: Path) -> object:
    info = file.stat()
    if info.st_size > _HASHED_BYTES:
        return info.st_size, info.st_mtime_ns
    return hashlib.sha256(file.read_bytes()).hexdigest()
