"""Jinja's sandbox, with limits on what one rendering may make and do."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from jinja2 import BaseLoader, StrictUndefined, nodes, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

MAX_OUTPUT = 10_000_000  # characters
MAX_STEPS = 1_000_000  # a turn of a loop is one
MAX_BITS = 10_000  # in a power
_STEPS_A_CALL, _CHARACTERS_A_STEP = 10, 100
_PADDING_FILTERS = ("batch", "center", "indent", "slice")

_steps = ContextVar[int]("steps")


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("+", "*", "**"))

    def __init__(self, loader: BaseLoader) -> None:
        layout: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True}
        super().__init__(loader=loader, undefined=StrictUndefined, finalize=_made, auto_reload=False, **layout)
        self.filters |= {"_made": _made, "_looped": _looped}
        self.filters |= {name: _unpadded(self.filters[name]) for name in _PADDING_FILTERS}

    def compile(self, source: Any, name: Any = None, filename: Any = None, *more: Any, **named: Any) -> Any:
        """Has each loop, and each value that is set, pay for itself."""
        tree = self.parse(source, name, filename)
        for loop in tree.find_all(nodes.For):
            loop.iter = _filtered(loop.iter, "_looped")
        for assignment in tree.find_all(nodes.Assign):
            assignment.node = _filtered(assignment.node, "_made")
        tree.set_environment(self)
        return super().compile(tree, name, filename, *more, **named)

    def concat(self, parts: Iterable[str]) -> str:
        check_output(sum(map(len, parts := list(parts))))
        return "".join(parts)

    def call(self, context: Context, function: Any, /, *arguments: Any, **named: Any) -> Any:
        _pay(_STEPS_A_CALL)
        _check_widths(*arguments)
        return super().call(context, function, *arguments, **named)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        for one, other in ((left, right), (right, left)):
            if isinstance(one, Sequence) and isinstance(other, int):
                check_output(len(one) * other)
        whole = isinstance(left, int) and isinstance(right, int)
        if whole and {"+": 0, "*": 1, "**": right}[operator] * left.bit_length() > MAX_BITS:
            raise ValueError("the power is too large")
        return _made(context, super().call_binop(context, operator, left, right))


@contextmanager
def one_rendering() -> Iterator[None]:
    token = _steps.set(0)
    try:
        yield
    finally:
        _steps.reset(token)


def check_output(characters: int) -> None:
    if characters > MAX_OUTPUT:
        raise ValueError(f"the prompt is over the limit of {MAX_OUTPUT:,} characters")


def _pay(steps: int) -> None:
    _steps.set(taken := _steps.get() + steps)
    if taken > MAX_STEPS:
        raise ValueError(f"the template is over the limit of {MAX_STEPS:,} steps")


@pass_context  # so that Jinja does not work it out while compiling
def _made(context: Context, value: Any) -> Any:
    if isinstance(value, str | list | tuple):
        check_output(len(value))
        _pay(len(value) // _CHARACTERS_A_STEP)
    return value


@pass_context
def _looped(context: Context, items: Iterable[Any]) -> list[Any]:
    _pay(len(items := list(items)))
    return items


def _filtered(value: nodes.Node, name: str) -> nodes.Filter:
    return nodes.Filter(value, name, [], [], None, None, lineno=value.lineno)


def _check_widths(*values: object) -> None:
    check_output(max((value for value in values if isinstance(value, int)), default=0))


def _unpadded(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def checked(*arguments: Any, **named: Any) -> Any:
        _check_widths(*arguments, *named.values())
        return function(*arguments, **named)

    return checked
