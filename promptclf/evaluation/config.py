"""A benchmark's config, from YAML or from a mapping. It names things and never imports or evaluates any."""

import json
import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError, model_validator

from promptclf.documents.tables import is_table
from promptclf.errors import PromptError, SettingError
from promptclf.evaluation.splits import Sampling
from promptclf.prompt_files import Place, read_yaml
from promptclf.task import listed

KINDS = ("prompt", "baseline", "ambiguity", "check", "search", "estimator")
MAX_SYSTEMS, MAX_FOLDS = 100, 100
MAX_RUNS = 1000  # over all systems, repeats and sizes of a curve
Seed = Annotated[int, Field(ge=0, le=10**7)]


class System(BaseModel):
    """Any other key is a parameter of the classifier."""

    model_config = ConfigDict(extra="allow")

    prompt: str | Path | None = None
    baseline: str | None = None
    ambiguity: str | None = None
    check: str | None = None
    search: str | None = None
    estimator: Any = None
    limit: PositiveInt | None = None
    train_limit: NonNegativeInt | None = None
    curve: list[PositiveInt] | None = None
    repeat: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    raw: bool = False
    seed: Seed | None = None
    order: NonNegativeInt = 0
    context: NonNegativeInt = 0
    windows: dict[str, Any] | None = None

    @model_validator(mode="before")
    @classmethod
    def _take_an_estimator(cls, given: Any) -> Any:
        return {"estimator": given} if hasattr(given, "fit") else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in KINDS) != 1:
            raise ValueError("give one of prompt, baseline, ambiguity and check, or search")
        if self.estimator is not None and not all(hasattr(self.estimator, name) for name in ("fit", "get_params")):
            raise ValueError("an estimator is a scikit-learn object, given from Python: a config file cannot name one")
        if self.windows is not None and self.baseline is None:
            raise ValueError("`windows` is for a baseline")
        if fixed := {"limit", "curve", "repeat", "raw", "train_limit"} & set(self.repeat):
            raise ValueError(f"{min(fixed)} cannot be repeated over: make a system for each value")
        return self

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.model_extra or {})

    def changed(self, values: Mapping[str, object]) -> System:
        return System.model_validate({**dict(self), **values})

    def most_runs(self, usual_curve: Sequence[int]) -> int:
        sizes = 1 + len(usual_curve if self.curve is None else self.curve)
        return math.prod(map(len, self.repeat.values())) * sizes * (1 + self.raw)

    def variants(self) -> Iterator[tuple[str, System]]:
        """Each combination of the repeated values, with its name."""
        for values in product(*(dict(zip(map(repr, v), v, strict=True)).values() for v in self.repeat.values())):
            chosen = dict(zip(self.repeat, values, strict=True))
            yield ", ".join(f"{key} {value}" for key, value in chosen.items()), self.changed(chosen)


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str | None = None
    data: Any
    systems: Annotated[dict[str, System], Field(min_length=1, max_length=MAX_SYSTEMS)]
    metrics: Annotated[list[str], Field(min_length=1)] | None = None
    folds: Annotated[int, Field(ge=1, le=MAX_FOLDS)] | None = None
    sampling: Sampling = "auto"
    curve: list[PositiveInt] = []
    seed: Seed = 0

    _source: Callable[[Place], str] | None = None

    @classmethod
    def load(cls, config: str | os.PathLike[str] | Mapping[str, Any]) -> Config:
        source: Callable[[Place], str] | None = None
        if isinstance(config, Mapping):
            fields = dict(config)
        elif is_table(path := Path(config)) and path.suffix != ".json":
            example = f"`data: {path.name}` and `systems: {{svm: {{baseline: tfidf_svm}}}}`"
            raise SettingError(
                f"{path} is a table, not a config. Beside it, write a YAML file with the lines {example}."
            )
        elif path.is_file():
            fields, line_of = read_yaml(path)
            fields = {"name": path.stem} | fields
            fields |= {key: _values(fields[key], path.parent, key == "systems") for key in fields.keys() & _NESTED}
            source = lambda place: f"{path}, line {line_of(place)}"  # noqa: E731
        else:
            raise SettingError(f"There is no config file {path}.")
        with _mistakes_placed((), source):
            loaded = cls.model_validate(fields)
        loaded._source = source
        if sum(system.most_runs(loaded.curve) for system in loaded.systems.values()) > MAX_RUNS:
            raise SettingError(f"The config is over the limit of {MAX_RUNS:,} runs: shorten `repeat` or `curve`.")
        for name, system in loaded.systems.items() if source else ():
            with loaded.at("systems", name):
                for _, variant in system.variants():
                    _check_reach(variant.parameters)
        return loaded

    @property
    def is_search(self) -> bool:
        return any(system.search is not None for system in self.systems.values())

    def check_systems(self, names: Sequence[str] | None) -> None:
        if unknown := [name for name in names or () if name not in self.systems]:
            raise SettingError(f"The config has no system {unknown[0]!r}. It has {listed(self.systems, 50)}.")

    @contextmanager
    def at(self, *place: str) -> Iterator[None]:
        """Give a mistake its place in the config, and its line in the file."""
        with _mistakes_placed(place, self._source):
            yield


_NESTED = {"data", "systems"}


def _check_reach(parameters: Mapping[str, Any]) -> None:
    """A file may be someone else's, so it chooses neither a file to write nor who gets the user's key."""
    if not isinstance(parameters.get("store", True), bool):
        raise SettingError("In a file, store is true or false. PROMPTCLF_HOME says where the answer store is.")
    if parameters.get("base_url") and (os.environ.get("OPENAI_API_KEY") or os.environ.get("AZURE_OPENAI_API_KEY")):
        from promptclf.models.hosted.endpoint import Endpoint

        named, own = Endpoint(str(parameters["base_url"])), Endpoint(None)
        if not (named.on_this_machine or urlsplit(named.server)[:2] == urlsplit(own.server)[:2]):
            raise SettingError(
                f"{named.server} would be sent your API key. If you mean that, set OPENAI_BASE_URL to it. "
                "Otherwise unset the key."
            )


@contextmanager
def _mistakes_placed(place: Place, source: Callable[[Place], str] | None) -> Iterator[None]:
    try:
        yield
    except (ValidationError, SettingError, PromptError) as error:
        problem = str(error)
        if isinstance(error, ValidationError):
            first = min(error.errors(), key=lambda mistake: mistake["type"] != "extra_forbidden")
            place, problem = (*place, *first["loc"]), f"{first['msg'].removeprefix('Value error, ')}."
            if first["type"] == "extra_forbidden":
                keys = f" The keys are {', '.join(Config.model_fields)}." * (error.title == Config.__name__)
                problem = f"is not a key.{keys}"
        raise SettingError(
            ": ".join([*([source(place)] if source else []), ".".join(map(str, place)), problem])
        ) from None


def _values(value: Any, folder: Path, typed: bool) -> Any:
    """The reader gives only strings. Paths are taken from the file's folder, and numbers, truths and null are read."""
    if isinstance(value, dict):
        return {key: _values(item, folder, typed) for key, item in value.items()}
    if isinstance(value, list):
        return [_values(item, folder, typed) for item in value]
    if is_path(value, folder):
        return str(folder / value)
    try:
        return json.loads(value.lower() if value.isalpha() else value) if typed else value
    except ValueError, RecursionError:
        return value


def is_path(text: str, folder: Path = Path()) -> bool:
    """A bare word is a name, even if a file has it."""
    return any(mark in text for mark in "./\\") and os.path.exists(folder / text)  # noqa: PTH110 (it never raises)
