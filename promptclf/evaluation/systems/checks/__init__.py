"""A review's checks in a benchmark. Each has a module here, whose class is named like `RisksChecking`."""

from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules

from promptclf.errors import SettingError
from promptclf.evaluation.config import System
from promptclf.evaluation.datasets import Dataset, Row
from promptclf.evaluation.systems.checks.base import Checking
from promptclf.review.catalogue import CHECKS


def checking(system: System, dataset: Dataset, tested: Sequence[Row], seed: int) -> Checking:
    name, known = system.check or "", [module.name for module in iter_modules(__path__) if module.name in CHECKS]
    if name not in known:
        hint = "For ambiguity, give `ambiguity: staged`." if name == "ambiguity" else f"Choose from {', '.join(known)}."
        raise SettingError(f"There is no check {name!r} to score. {hint}")
    adapter: type[Checking] = getattr(import_module(f"{__name__}.{name}"), f"{name.title()}Checking")
    return adapter(system, dataset, tested, seed)
