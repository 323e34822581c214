import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from promptclf import PromptClassifier, Review
from promptclf.cli import app
from promptclf.models.local import fetch

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_in(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if code_in(page)], ids=lambda page: page.name)
def test_the_code_runs_on_the_small_model(page, small_gguf, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for code in code_in(page):
        exec(code.replace('"local"', repr(str(small_gguf))), {"__name__": "__main__"})


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda script: script.name)
def test_the_examples_run_on_the_small_model(script, small_gguf, capsys):
    code = script.read_text(encoding="utf-8").replace('"local"', repr(str(small_gguf)))
    exec(code, {"__name__": "__main__", "__file__": str(script)})
    output = capsys.readouterr().out
    assert output and "nan" not in output.split()


def test_the_tutorial_runs_on_the_small_model(small_gguf, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fetch, "converted_gguf", lambda *_: small_gguf)
    page = ROOT / "docs" / "tutorial.md"
    for line in "".join(code_in(page, "console")).splitlines():
        assert not app(shlex.split(line)[1:], standalone_mode=False), line
    written = re.findall(r"`([\w/-]+\.(?:html|xlsx|docx))`", page.read_text("utf-8"))
    assert written and [name for name in written if not any(tmp_path.rglob(name))] == []


def options_by_command():
    commands = typer.main.get_command(app).commands
    return {
        name: {flag for option in command.params for flag in (*option.opts, *option.secondary_opts) if "-" in flag[0]}
        for name, command in commands.items()
    }


def test_each_command_in_the_manual_has_the_options_that_it_is_given():
    options, text = options_by_command(), "\n".join(page.read_text("utf-8") for page in PAGES)
    used = re.findall(r"(?m)(?:^|`)promptclf ([a-z][a-z-]+)([^`\n#]*)", text.replace("\npromptclf reviews", ""))
    assert len(used) > 30
    for name, rest in used:
        assert set(re.findall(r"(?<= )--?[a-z][a-z-]*", rest)) - {"--help"} <= options[name], (name, rest)


def test_the_reference_has_every_option():
    """`make reference` writes it."""
    sections = re.split(r"(?m)^## `promptclf (.+)`$", (ROOT / "docs" / "commands.md").read_text("utf-8"))
    listed = dict(zip(sections[1::2], sections[2::2], strict=True))
    for name, flags in options_by_command().items():
        assert {flag for flag in flags if flag not in listed[name]} == set(), name


def test_the_tasks_and_methods_in_the_manual_load(tmp_path):
    [task] = code_in(ROOT / "docs" / "tasks.md", "yaml")
    (tmp_path / "task.yaml").write_text(task)
    for method in code_in(ROOT / "docs" / "methods.md", "jinja"):
        (tmp_path / "method.j2").write_text(method)
        classifier = PromptClassifier(tmp_path / "task.yaml", tmp_path / "method.j2", "openai:unused")
        assert "Pay late." in classifier.render("Pay late.")[-1].content


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8"))]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_json_schema_is_current():
    published = json.loads((ROOT / "docs" / "review.schema.json").read_bytes())
    assert published == Review.model_json_schema(mode="serialization")
