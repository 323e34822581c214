"""What can be told without installing. `.ci/installs` does the rest."""

import ast
import ntpath
import re
import shlex
import sys
import tomllib
from fnmatch import fnmatch
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from promptclf.extras import how_to_install
from promptclf.files import write_private

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
EXTRAS = {name: SETTINGS["project"]["optional-dependencies"][name] for name in ("ocr", "ray", "train")}


def name_of(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_the_wheel_is_told_of_every_file():
    settings = SETTINGS["tool"]["setuptools"]
    for package, folder in settings["package-dir"].items():
        files = [path for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc"]
        assert files
        for path in files:
            assert ".".join([package, *path.parent.relative_to(ROOT / folder).parts]) in settings["packages"], path
            assert any(fnmatch(path.name, pattern) for pattern in ["*.py", *settings["package-data"]["*"]]), path


def test_the_dependencies_are_the_packages_that_are_imported():
    modules = set()
    for path in (ROOT / "promptclf").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                modules |= {name.partition(".")[0] for name in names}
    owners = packages_distributions()
    imported = {name_of(owners[module][0]) for module in modules - sys.stdlib_module_names - {"promptclf"}}
    declared = {name_of(line) for lines in (SETTINGS["project"]["dependencies"], *EXTRAS.values()) for line in lines}
    assert imported == declared - {"accelerate"}  # transformers' Trainer needs it


@pytest.mark.parametrize("extra", EXTRAS)
def test_an_extra_s_command_names_this_python_and_the_extra_s_own_packages(extra):
    words = shlex.split(how_to_install(extra).partition("run: ")[2], posix=False)
    packages = [word.strip('"') for word in words if word.startswith('"') and ">=" in word]
    assert sys.executable in how_to_install(extra) and "install" in words
    assert sorted(map(name_of, packages)) == sorted(map(name_of, EXTRAS[extra]))


def test_windows_and_macos_can_hold_every_file_s_name():
    paths = [path.relative_to(ROOT) for folder in ("promptclf", "prompts") for path in (ROOT / folder).rglob("*")]
    assert not list(filter(ntpath.isreserved, paths))
    assert len({str(path).casefold() for path in paths}) == len(paths)


def test_a_name_may_be_as_long_as_the_disk_allows(tmp_path):
    write_private(path := tmp_path / ("a" * 255), b"whole")
    assert path.read_bytes() == b"whole"


def test_a_file_that_another_program_holds_is_named_and_kept(tmp_path, monkeypatch):
    def refuse(draft, target):  # as Windows does
        raise PermissionError(13, "Access is denied", str(draft))

    (path := tmp_path / "out.xlsx").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError, match="open in another program") as raised:
        write_private(path, b"new")
    assert raised.value.filename == str(path) and [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
