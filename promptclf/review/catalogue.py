"""The built-in checks, and what a user's choice of checks means."""

import os
from collections import Counter
from collections.abc import Sequence
from importlib import import_module

from promptclf.classifiers import Classifier
from promptclf.errors import SettingError
from promptclf.review.check import Check
from promptclf.task import Task

Choice = str | os.PathLike[str] | Task | Classifier | Check

CHECKS = ("risks", "unfair", "conflicts", "checklist", "ambiguity", "term", "obligations", "topics")
"""In a report's order. Each is a module here, whose class is named like `RisksCheck`."""
GROUPS = {"all": CHECKS, "default": tuple(name for name in CHECKS if name not in ("unfair", "checklist"))}


def built_in(name: str, **settings: object) -> Check:
    check: Check = getattr(import_module(f"promptclf.review.{name}"), f"{name.title()}Check")(**settings)
    return check


def choose_checks(
    chosen: Choice | Sequence[Choice], ambiguity: Check, checklist: str | os.PathLike[str] | Sequence[str] | None = None
) -> list[Check]:
    """Built-in checks come first, in their own order. Giving a checklist adds its check."""
    if isinstance(chosen, str):
        chosen = [part.strip() for part in chosen.split(",") if part.strip()]
    elif isinstance(chosen, os.PathLike | Task | Classifier | Check):
        chosen = [chosen]
    names, others = set[str](), []
    for choice in chosen:
        if isinstance(choice, str) and (name := choice.strip().lower()) in (*CHECKS, *GROUPS):
            names |= set(GROUPS.get(name, [name]))
        else:
            others.append(choice if isinstance(choice, Check) else _own(choice))
    if checklist is not None:
        names.add("checklist")
    settings = {"checklist": {} if checklist is None else {"statements": checklist}}
    checks = [ambiguity if n == "ambiguity" else built_in(n, **settings.get(n, {})) for n in CHECKS if n in names]
    if not (checks := checks + others):
        raise SettingError(f"Name a check: {', '.join([*CHECKS, *GROUPS])}.")
    if twice := [name for name, count in Counter(check.name for check in checks).items() if count > 1]:
        raise SettingError(f"Two checks are named {twice[0]!r}: rename yours.")
    return checks


def _own(choice: str | os.PathLike[str] | Task | Classifier) -> Check:
    from promptclf.review.custom import CustomCheck

    return CustomCheck(choice)
