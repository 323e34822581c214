"""The baselines by name. A class with a `name`, in one of the modules below, is one."""

from typing import Any

from promptclf.classifiers.supervised import linear, neural, stack, transformer
from promptclf.classifiers.supervised.base import Supervised
from promptclf.errors import SettingError
from promptclf.task import listed

KINDS: dict[str, type[Supervised]] = {
    kind.name: kind
    for module in (linear, stack, neural, transformer)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Supervised) and hasattr(kind, "name")
}
BASELINES = tuple(KINDS)


def baseline(name: str, /, **params: Any) -> Supervised:
    """An unfitted classifier. See docs/train.md for the parameters."""
    if name not in KINDS:
        raise SettingError(f"There is no baseline {name!r}. The baselines are {listed(BASELINES)}.")
    known = KINDS[name]().get_params()
    if unknown := [param for param in params if param not in known]:
        raise SettingError(f"{name} has no parameter {unknown[0]!r}. It has {listed(known, len(known))}.")
    return KINDS[name](**params)
