"""Writes commands.md and python.md from the code. `make reference` runs it."""

import ast
import inspect
import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import promptclf
from promptclf.cli import app

DOCS = Path(__file__).parent
NOTICE = "`make reference` writes this page from the code."
# What the other names return.
RESULTS = {
    "promptclf.documents": ["Clause", "Contract", "Definition", "Party", "Reference", "Section"],
    "promptclf.evaluation": ["Comparison"],
    "promptclf.models": ["Usage"],
    "promptclf.review": ["CheckRun", "Question", "ReviewContext", "Span"],
    "promptclf.retrieval.stored": ["Update"],
}


def commands_page() -> str:
    return "\n\n".join(["# Commands", NOTICE, *_commands(typer.main.get_command(app), "promptclf")]) + "\n"


def _commands(group: Any, prefix: str) -> Iterator[str]:
    for name, command in group.commands.items():
        yield from (f"## `{prefix} {name}`", inspect.cleandoc(command.help))
        if command.params:
            yield "\n".join(["| Argument or option | Meaning | Default |", "|---|---|---|", *map(_row, command.params)])
        if hasattr(command, "commands"):
            yield from _commands(command, f"{prefix} {name}")


def _row(parameter: Any) -> str:
    default, is_flag = parameter.default, getattr(parameter, "is_flag", False)
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        form = value.removesuffix("...") + "..." * (parameter.nargs == -1)
    else:
        form = ", ".join([*parameter.opts, *parameter.secondary_opts]) + f" {value}" * (not is_flag)
    if parameter.secondary_opts:
        default = (parameter.opts if default else parameter.secondary_opts)[0]
    shown = (
        "Required"
        if parameter.required
        else ""
        if default is None or default is False or default == ""
        else f"`{default}`"
    )
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{form}`", parameter.help or "", shown)) + " |"


def python_page() -> str:
    blocks, seen = ["# Python", f"{NOTICE} It has each name that the manual imports, and what those return."], set()
    for module, names in _public_names().items():
        things = {name: pkgutil.resolve_name(f"{module}:{name}") for name in sorted(names, key=str.lower)}
        things = {
            name: thing
            for name, thing in things.items()
            if (inspect.isclass(thing) or inspect.isroutine(thing)) and thing not in seen
        }
        seen.update(things.values())
        blocks += [f"## `{module}`"] * bool(things)
        for name, thing in things.items():
            blocks += [f"### `{name}`", *map(_as_markdown, _described(thing))]
    return "\n\n".join(blocks) + "\n"


def _public_names() -> dict[str, set[str]]:
    names = {"promptclf": set(promptclf.__all__)} | {module: set(some) for module, some in RESULTS.items()}
    for page in (*DOCS.glob("*.md"), *DOCS.parent.glob("examples/*.py")):
        for module, imported in re.findall(r"(?m)^from (promptclf\S*) import (.+)", page.read_text("utf-8")):
            names.setdefault(module, set()).update(imported.split(", "))
    return dict(sorted(names.items()))


def _described(thing: Any) -> Iterator[str]:
    node = _source(thing)
    if isinstance(node, ast.FunctionDef):
        yield from filter(None, [_signature(node, node.name), ast.get_docstring(node)])
        return
    members: dict[str, str] = {}
    for owner in thing.__mro__:
        if owner.__module__.startswith("promptclf"):
            for name, text in _members(_source(owner), node.name):
                members.setdefault(name, text)
    yield from filter(None, [members.pop("__init__", None), ast.get_docstring(node)])
    if listed := [f"- {text}" for name, text in members.items() if not name.startswith(("_", "model_config"))]:
        yield "\n".join(listed)


def _members(node: Any, owner: str) -> Iterator[tuple[str, str]]:
    for member, following in zip(node.body, [*node.body[1:], None], strict=True):
        match member, following:
            case ast.FunctionDef(name="__init__"), _:
                yield member.name, _signature(member, owner)
            case ast.FunctionDef(), _:
                is_field = any("property" in ast.unparse(decorator) for decorator in member.decorator_list)
                form = (
                    f"`{member.name}: {ast.unparse(member.returns)}`" if is_field else _signature(member, member.name)
                )
                yield member.name, _with_text(form, ast.get_docstring(member))
            case ast.AnnAssign(), ast.Expr(ast.Constant(str(text))):
                yield member.target.id, _with_text(_field(member), text)
            case ast.AnnAssign(), _:
                yield member.target.id, _field(member)


def _field(node: Any) -> str:
    default = f" = {ast.unparse(node.value)}" if isinstance(node.value, ast.Constant) else ""
    return f"`{node.target.id}: {ast.unparse(node.annotation)}{default}`"


def _signature(node: Any, name: str) -> str:
    arguments = re.sub(r"^(self|cls)\b,? ?", "", ast.unparse(node.args)).replace("os.PathLike[str]", "Path")
    arguments = arguments.removeprefix("/, ").replace("=", " = ")
    return f"`{name}({arguments})" + (f" -> {ast.unparse(node.returns)}`" if node.name != "__init__" else "`")


def _with_text(form: str, text: str | None) -> str:
    return f"{form}: {' '.join(text.split())}" if text else form


def _source(thing: Any) -> Any:
    """Its syntax tree, with each default that is a named number written out."""
    tree, known = ast.parse(inspect.getsource(thing)), vars(inspect.getmodule(thing))

    def spelt(default: Any) -> Any:
        value = known.get(default.id) if isinstance(default, ast.Name) else None
        return ast.Constant(value) if isinstance(value, int | float) else default

    for node in ast.walk(tree):
        if isinstance(node, ast.arguments):
            node.defaults, node.kw_defaults = list(map(spelt, node.defaults)), list(map(spelt, node.kw_defaults))
    return tree.body[0]


def _as_markdown(text: str) -> str:
    text = re.sub(r"(?m)^    (\w+): ", r"- `\1`: ", text.replace("Args:\n", ""))
    return re.sub(r"\bdocs/([\w-]+\.md)", r"[\1](\1)", text)


PAGES = {"commands.md": commands_page, "python.md": python_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (DOCS / file).write_text(page(), "utf-8", newline="\n")
