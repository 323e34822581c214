"""A check's small shipped weights, which its script in eval/ writes. A name is like "checklist/heads"."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from promptclf.errors import ModelError

FORMAT_VERSION = "1"  # covers the features too

Array = NDArray[np.float64]


def write(name: str, arrays: dict[str, NDArray[Any]], **values: object) -> None:
    arrays = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
    _path(name).write_bytes(save(arrays, {"format_version": FORMAT_VERSION, "values": json.dumps(values)}))


def read(name: str) -> tuple[dict[str, Array], dict[str, Any]]:
    with safe_open(_path(name), "numpy") as file:
        if (version := file.metadata()["format_version"]) != FORMAT_VERSION:
            raise ModelError(f"{_path(name)} has format {version}, not {FORMAT_VERSION}: reinstall promptclf.")
        arrays = {key: file.get_tensor(key).astype(np.float64) for key in file.keys()}  # noqa: SIM118
        return arrays, json.loads(file.metadata()["values"])


def _path(name: str) -> Path:
    return Path(__file__).parent / f"{name}.safetensors"
