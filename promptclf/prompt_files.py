"""Finds and reads the files that define tasks and methods. Built-in ones are read as a user's are."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import yaml

from promptclf.errors import PromptError

MAX_BYTES = 1_000_000

_PACKAGE = Path(__file__).parent
# prompts/ lies inside an installed package, and beside the package in a checkout.
PROMPTS = _PACKAGE / "prompts" if (_PACKAGE / "prompts").is_dir() else _PACKAGE.parent / "prompts"

Kind = Literal["task", "method"]
Place = tuple[str | int, ...]
"""The keys and positions that lead to a value."""

_SUFFIXES = {"task": ".yaml", "method": ".j2"}


def built_in(kind: Kind) -> dict[str, Path]:
    return {path.stem: path for path in sorted((PROMPTS / f"{kind}s").glob(f"[!_]*{_SUFFIXES[kind]}"))}


def find(kind: Kind, name: str | os.PathLike[str]) -> Path:
    """The file for a built-in name or a path."""
    if not isinstance(name, str | os.PathLike):
        raise PromptError(f"A {kind} is a built-in name or the path of a {_SUFFIXES[kind]} file, not {name!r}.")
    known = built_in(kind)
    path = known.get(os.fspath(name).lower().replace("-", "_")) or Path(name).expanduser()
    if not path.is_file():
        raise PromptError(f"There is no {kind} {str(name)!r}. Name a {_SUFFIXES[kind]} file, or {', '.join(known)}.")
    return path


def read_source(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise PromptError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PromptError(f"{path}, line {line}: this is not UTF-8. Save the file as UTF-8.") from None


def read_yaml(path: Path) -> tuple[dict[str, Any], Callable[[Place], int]]:
    """The file's mapping, and a function that gives the line of a place in it.

    Every value stays a string, so that the labels Yes, No and 1.10 are what they seem.
    """
    lines: dict[Place, int] = {(): 1}
    seen: set[int] = set()

    def fail(line: int, problem: str) -> PromptError:
        return PromptError(f"{path}, line {line}: {problem}.")

    def convert(node: yaml.Node, place: Place) -> Any:
        if id(node) in seen:  # a few aliases can stand for gigabytes
            raise fail(lines[place], "aliases are not read: write the value out")
        seen.add(id(node))
        if isinstance(node, yaml.ScalarNode):
            return node.value
        values: dict[str | int, Any] = {}
        for position, item in enumerate(node.value):
            head, value = item if isinstance(node, yaml.MappingNode) else (item, item)
            key, line = position if head is value else head.value, head.start_mark.line + 1
            if not isinstance(key, str | int) or key in values:
                raise fail(line, f"{key!r} is there twice" if isinstance(key, str) else "a key must be plain text")
            lines[(*place, key)] = lines[(*place, position)] = line
            values[key] = convert(value, (*place, key))
        return values if isinstance(node, yaml.MappingNode) else list(values.values())

    source = read_source(path)
    try:
        root = yaml.compose(source, yaml.BaseLoader)
        if not isinstance(root, yaml.MappingNode):
            raise fail(1, "the file must hold lines such as `key: value`")
        fields = convert(root, ())
    except yaml.MarkedYAMLError as error:
        problem = "YAML takes spaces here, not a tab" if "'\\t'" in str(error.problem) else str(error.problem)
        if ":\xa0" in source:
            line = source.count("\n", 0, source.index(":\xa0")) + 1
            raise fail(line, "a no-break space follows the colon: type an ordinary one") from None
        raise fail(error.problem_mark.line + 1 if error.problem_mark else 1, problem) from None
    except yaml.reader.ReaderError as error:
        raise fail(source.count("\n", 0, error.position) + 1, error.reason) from None
    except RecursionError:
        raise fail(1, "the values are nested too deeply") from None
    return fields, lambda place: next(lines[place[:n]] for n in range(len(place), -1, -1) if place[:n] in lines)
