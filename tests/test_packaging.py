import tomllib
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_told_of_every_file():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    for package, folder in settings["package-dir"].items():
        files = [path for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc"]
        assert files
        for path in files:
            assert ".".join([package, *path.parent.relative_to(ROOT / folder).parts]) in settings["packages"], path
            assert any(fnmatch(path.name, pattern) for pattern in ["*.py", *settings["package-data"]["*"]]), path
