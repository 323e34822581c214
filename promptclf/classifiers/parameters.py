"""What each parameter may be. A name means the same in every classifier that has it."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, InstanceOf, Strict, TypeAdapter, ValidationError

from promptclf.errors import SettingError
from promptclf.models import Model

MAX_WIDTH = 4096  # of a layer
MAX_KERNEL = 32

_Count = Annotated[int, Strict(), Field(ge=1)]
_Kernels = Annotated[list[Annotated[_Count, Field(le=MAX_KERNEL)]], Field(min_length=1, max_length=MAX_KERNEL)]
_Positive = Annotated[float, Strict(), Field(gt=0, allow_inf_nan=False)]
_Switch = (Annotated[bool, Strict()], "true or false")
_COUNT = (_Count, "a whole number from 1")
_Share = Annotated[float, Strict(), Field(ge=0, le=1)]
_Target = Annotated[float, Strict(), Field(gt=0, lt=1)]


def _whole(least: int, most: int, optional: bool = False) -> tuple[Any, str]:
    kind: Any = Annotated[int, Strict(), Field(ge=least, le=most)]
    return kind | None if optional else kind, f"a whole number from {least} to {most:,}"


_RULES: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(("seed", "order"), _whole(0, 10**7)),
    **dict.fromkeys(("precision", "recall"), (_Target | None, "above 0 and below 1, such as 0.95")),
    **dict.fromkeys(("epochs", "patience", "batch_size", "adapt_epochs", "size"), _COUNT),
    **dict.fromkeys(("hidden", "dimensions"), _whole(1, MAX_WIDTH)),
    **dict.fromkeys(("characters", "frozen", "allow_pickle", "prefit", "abstain"), _Switch),
    "model": (InstanceOf[str] | InstanceOf[os.PathLike[str]] | InstanceOf[Model], "a model's spec or a Model"),
    "shots": _whole(0, 1000, optional=True),
    "selection": (Literal["auto", "fixed", "nearest"], "auto, fixed or nearest"),
    "shortlist": _whole(2, 1000, optional=True),
    "samples": _whole(1, 100, optional=True),
    "calibration_rows": _whole(0, 10**6),
    "max_cost": (Annotated[float, Strict()] | None, "a number of US dollars"),
    "budget": (_Share | None, "a share of the rows from 0 to 1, such as 0.1"),
    "C": (_Positive, "a number above 0"),
    "learning_rate": (_Positive | None, "a number above 0"),
    "negatives": (_Positive | None, "a number above 0"),
    "balance": (_Share, "a number from 0 to 1"),
    "dropout": (Annotated[float, Strict(), Field(ge=0, lt=1)], "a number from 0 to below 1"),
    "window": (Annotated[int, Strict(), Field(ge=16)] | None, "a whole number from 16"),
    "overlap": (Annotated[int, Strict(), Field(ge=0)], "a whole number from 0"),
    "kernels": (_Kernels, f"a list of widths, such as [3, 4, 5]: at most {MAX_KERNEL}, of at most {MAX_KERNEL}"),
    "head": (Literal["linear", "deep"], "linear or deep"),
    "encoder": (Path, "a hub name or a folder"),
    "vectors": (Path | None, "a hub name, a folder or None"),
    "adapt_on": (Path | list[Path] | None, "a folder, or a list of files"),
    "adapt_sentences": (tuple[_Count, _Count | None] | None, "a first and a last sentence, such as [31, 50]"),
}


def check_parameters(params: Mapping[str, Any]) -> None:
    for name, value in params.items():
        if name in _RULES:
            try:
                _adapter(name).validate_python(value.item() if isinstance(value, np.generic) else value)
            except ValidationError:
                raise SettingError(f"{name} must be {_RULES[name][1]}, not {value!r}.") from None


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(_RULES[name][0])
