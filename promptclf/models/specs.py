"""Turns a model spec into a model."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from promptclf.errors import ModelError
from promptclf.models.base import Answers, Groups, Model, Request, Usage
from promptclf.models.budget import MeteredModel
from promptclf.models.damage import check_seal
from promptclf.progress import Progress, no_progress

SPECS = "local, PATH.gguf, hf:OWNER/REPO[/FILE.gguf], transformers:OWNER/REPO or openai:NAME"
DEFAULT_REPO = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
DEFAULT_REVISION = "31b70e2e869a7173562077fd711b654946d38674"


def load_model(
    spec: str | os.PathLike[str] = "local",
    *,
    base_url: str | None = None,
    thinking: bool = False,
    decisions: bool = False,
    price: tuple[float, float] | None = None,
    concurrency: int | None = None,
    reasoning_effort: str | None = None,
    progress: Progress = no_progress,
) -> Model:
    """The model that `spec` names, fetched if need be. Naming the same local model again reuses it.

    `thinking` is for a GGUF model, and the other options for a hosted one. `price` is in US dollars a million
    tokens, in and out.
    """
    spec = os.fspath(spec)
    if spec.startswith("openai:") and (name := spec.removeprefix("openai:")):
        if thinking:
            raise ModelError("Thinking can be switched on for a local model only; a hosted one takes reasoning effort.")
        from promptclf.models.hosted import HostedModel

        return HostedModel(name, base_url, decisions, price, concurrency, reasoning_effort)
    hosted_options = {
        "A base URL": base_url,
        "The decisions endpoint": decisions,
        "A price": price is not None,
        "Concurrency": concurrency is not None,
        "A reasoning effort": reasoning_effort,
    }
    for option, given in hosted_options.items():
        if given:
            raise ModelError(f"{option} needs a model named as openai:NAME, not {spec!r}.")

    if spec.startswith("transformers:") and (repo := spec.removeprefix("transformers:")):
        if thinking:
            raise ModelError("Thinking can be switched on for a GGUF model only.")
        from promptclf.models.transformer import transformers_model

        return transformers_model(repo)

    path = _gguf_path(spec, progress).absolute()
    if not path.is_file():
        raise ModelError(f"There is no model file at {path}.")
    return _local_model(path, (path.stat().st_size, path.stat().st_mtime_ns), thinking)


class LazyModel(Model):
    """Calls `load` when it is first needed, so that work which asks no model downloads none."""

    def __init__(self, load: Callable[[], Model]) -> None:
        self._load = load

    @cached_property
    def loaded(self) -> Model:
        return self._load()

    @cached_property
    def identity(self) -> str:  # type: ignore[override]
        return self.loaded.identity

    @cached_property
    def remembers(self) -> int | None:  # type: ignore[override]
        return self.loaded.remembers

    def answer(self, requests: Sequence[Request]) -> Answers:
        return self.loaded.answer(requests)

    def answer_in_groups(self, requests: Sequence[Request]) -> Groups:
        return self.loaded.answer_in_groups(requests)

    def fits(self, request: Request) -> bool:
        return self.loaded.fits(request)

    def estimate(self, request: Request) -> Usage:
        return self.loaded.estimate(request)


def is_hosted(model: object) -> bool:
    """Of a spec, which is not loaded, or of a model inside any store or cost cap."""
    if isinstance(model, str):
        return model.startswith("openai:")
    return isinstance(model, MeteredModel) or (isinstance(model, Model) and is_hosted(getattr(model, "model", None)))


@lru_cache(maxsize=1)
def _local_model(path: Path, version: tuple[int, int], thinking: bool) -> Model:
    """The latest stays in memory, until its file changes or another is named."""
    from promptclf.models.local.model import LocalModel

    check_seal(path)
    return LocalModel(path, thinking)


def _gguf_path(spec: str, progress: Progress) -> Path:
    from promptclf.models.local.fetch import converted_gguf, hub_gguf

    if spec == "local":
        return converted_gguf(DEFAULT_REPO, DEFAULT_REVISION, progress)
    if spec.startswith("hf:"):
        return hub_gguf(spec.removeprefix("hf:"), progress)
    if spec.lower().endswith(".gguf"):
        return Path(spec).expanduser()
    raise ModelError(f"Unknown model {spec!r}. Use {SPECS}.")
