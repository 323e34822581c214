"""Runs the manual. Each page's fenced blocks are taken in order, in a folder of tiny files.

| A block marked | Is |
|---|---|
| `python` | Run |
| `console`, or not marked | Run a line at a time. A file that a line names, and that no block has made, is made up |
| `yaml` | Loaded as a task, a checklist or a benchmark. One that starts with `# NAME.yaml` is saved under that name |
| `jinja` | Rendered as a method |
| `text`, `json` | Left alone |

Python code and the tutorial run on the small model. Other commands, and `openai:NAME`, get a server on loopback. A line
that needs a cluster or a Chroma server is only parsed. So is one that installs or measures, and a synopsis has its
options looked up.
"""

import json
import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import docx
import pytest
import typer
import yaml
from reportlab.pdfgen.canvas import Canvas

from promptclf import PromptClassifier, Review, Task
from promptclf.cli import app
from promptclf.documents.tables import is_table, write_table
from promptclf.evaluation import Config, Runner
from promptclf.models import specs
from promptclf.prompt_files import built_in
from promptclf.review.checklist import statements

ROOT = Path(__file__).parents[1]
REFERENCE = runpy.run_path(str(ROOT / "docs" / "reference.py"))["PAGES"]
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = typer.main.get_command(app).commands
CONTRACT = [
    'This Agreement is between Acme Inc. ("Acme") and Brown LLC ("Tenant").',
    "1. Rent. Tenant shall promptly pay all reasonable costs.",
    "2. Audit. Acme may audit the books of Tenant.",
]
TASK = "question: What is this clause about?\nlabels: [Payment, Audit]\n"


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8"))


def simplest(schema, whole):
    """The smallest value that fits a JSON schema."""
    match schema:
        case {"$ref": name}:
            return simplest(whole["$defs"][name.rpartition("/")[2]], whole)
        case {"enum": [first, *_]}:
            return first
        case {"anyOf": [first, *_]}:
            return simplest(first, whole)
        case {"properties": properties}:
            return {name: simplest(part, whole) for name, part in properties.items()}
    return {"array": [], "string": "Yes", "boolean": True}.get(schema["type"], 1)


@pytest.fixture
def workspace(small_gguf, server, tmp_path, monkeypatch):
    """The examples are there, cut to a third."""

    def respond(body):
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        return json.dumps(simplest(schema, schema)) if schema else "It is so."

    server.respond = respond
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setattr(specs, "_gguf_path", lambda *_: small_gguf)
    monkeypatch.chdir(tmp_path)
    examples = Path(shutil.copytree(ROOT / "examples", "examples"))
    contract, table = examples / "sponsorship-agreement.txt", examples / "clauses.csv"
    contract.write_bytes(b"".join(contract.read_bytes().splitlines(keepends=True)[:17]))
    table.write_bytes(b"".join(table.read_bytes().splitlines(keepends=True)[::3]))
    return server.url


def make_up(name, labels):
    """Write a contract, a folder of them, a task or a labelled table, if that is what the name stands for."""
    path = Path(name)
    if path.exists():
        return
    if name.endswith("/"):
        path.mkdir(parents=True)
        for file in ("lease.txt", "order.docx"):
            make_up(name + file, labels)
    elif path.suffix in (".txt", ".md", ".html"):
        path.write_text("".join(f"{'<p>' * (path.suffix == '.html')}{line}\n\n" for line in CONTRACT), "utf-8")
    elif path.suffix == ".docx":
        document = docx.Document()
        for line in CONTRACT:
            document.add_paragraph(line)
        document.save(name)
    elif path.suffix == ".pdf":
        canvas = Canvas(name)
        for number, line in enumerate(CONTRACT):
            canvas.drawString(72, 720 - 30 * number, line)
        canvas.save()
    elif path.suffix == ".yaml":
        path.write_text(TASK, "utf-8")
    elif is_table(path):
        make_table(path, labels, size=120 if re.search("labelled|decisions|judged", name) else 4)
    elif name == "my_model":
        run_line("promptclf train labelled.csv --baseline tfidf_svm -o my_model", None)


def make_table(path, labels, size):
    """The first label goes with payments and the second with audits, so that any model can learn them."""
    acts = ["promptly pay the rent", "allow an audit of the books"]
    labels = ["ambiguous", "not ambiguous"] if "ambiguity" in path.name else labels
    rows = [
        {"text": f"Tenant {n} shall {acts[n % 2]}.", "label": labels[n % 2], "contract": f"lease {n // 2}"}
        | {"query": f"rent {n // 6}", "grade": str(1 - n % 2)}
        for n in range(size)
    ]
    with write_table(path, dict.fromkeys(rows[0], str)) as write:
        write(rows)


def run_line(line, url):
    match shlex.split(line, comments=True):
        case ["promptclf", *words] if any(re.fullmatch(r"\[.*|.*\.\.\.|[A-Z]{3,}", word) for word in words):
            check_options(line)
        case ["promptclf", name, *words] if {"--ray", "--chroma"} & set(words):
            COMMANDS[name].make_context(name, words)
        case ["promptclf", *words]:
            run_command(words, url)
        case ["python" | ".venv/bin/python", script, *_] if script != "-m":
            assert (ROOT / script).exists()
        case ["make", target, *_]:
            assert f"\n{target}:" in (ROOT / "Makefile").read_text("utf-8")
        case ["pip", "install", *words]:
            extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
            assert not any(re.fullmatch(r"promptclf(\[.*\])?", word) for word in words), "It is on no index."
            assert all(set(named.split(",")) <= extras.keys() for named in re.findall(r"\[(.*?)\]", line))
        case [] | ["python3.14" | "python", "-m", *_] | ["source" | "export" | "chroma", *_]:
            pass
        case _:
            pytest.fail("Mark a block that holds no commands as `text`.")


def run_command(words, url):
    options = dict(zip(words, words[1:], strict=False))  # noqa: RUF007
    task, labels = options.get("--task"), ["No", "Yes"] if "--question" in options else ["Payment", "Audit"]
    if task:
        make_up(task, labels)
        labels = Task.load(task).labels
    if words[0] in ("classify", "train"):  # each command's tables have its own task's labels
        for made in {options.get("--train"), options.get("train")} & {"labelled.csv"}:
            Path(made).unlink(missing_ok=True)
    for option, word in zip(words, words[1:], strict=False):  # noqa: RUF007
        if option not in ("-o", "--output", "--index", "--question"):
            for name in word.split(","):
                make_up(name, labels)
    words = [url if word == options.get("--base-url") else word for word in words]
    assert not app(words, standalone_mode=False)


def check_options(line):
    name = line.split()[1]
    commands = COMMANDS.values() if name == "..." else [COMMANDS[name]]
    flags = {flag for command in commands for option in command.params for flag in option.opts + option.secondary_opts}
    assert set(re.findall(r"(?<=[ \[])--?[a-z][a-z-]*", line)) - {"--help"} <= flags, line


def load_yaml(text):
    named, fields = re.match(r"# (\S+\.yaml)\n", text), yaml.safe_load(text)
    (path := Path(named[1] if named else "block.yaml")).write_text(text, "utf-8")
    if "question" in fields:
        Task.load(path)
    elif "systems" not in fields:
        assert statements.load(path)
    else:
        if "data" not in fields:
            path.write_text(f"data: labelled.csv\n{text}", "utf-8")
        files = re.findall(
            r"[\w/]+\.(?:csv|xlsx|yaml)\b", path.read_text("utf-8").partition("\n" if named else "data")[2]
        )
        tasks = [name for name in files if name.endswith(".yaml")]
        for name in [*tasks, *files]:
            make_up(name, Task.load(tasks[0]).labels if name not in tasks and tasks else ["Payment", "Audit"])
        config = Config.load(path)
        if files:  # and not a public data set
            assert Runner(config).trials  # it checks every system's settings


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_a_page_runs(page, workspace, monkeypatch):
    for language, text in blocks(page):
        match language:
            case "python":
                exec(compile(text, page.name, "exec"), {"__name__": "__main__"})
            case "console" | "":
                with monkeypatch.context() as patch:
                    if page.name != "tutorial.md":
                        patch.setattr(specs, "_local_model", lambda *_: specs.load_model("openai:any"))
                    for line in text.replace("\\\n", "").splitlines():
                        print("$", line)
                        run_line(line, workspace)
            case "yaml":
                load_yaml(text)
            case "jinja":
                named = re.match(r"\{# (\S+\.j2) #\}", text)
                (path := Path(named[1] if named else "block.j2")).write_text(text, "utf-8")
                classifier = PromptClassifier(Task(question="Is it late?"), path, "openai:unused")
                assert any("Pay late." in message.content for message in classifier.render("Pay late."))
            case _:
                assert language in ("text", "json")
    if page.name in ("tutorial.md", "experiment.md", "own-benchmark.md"):
        written = re.findall(r"`([\w/-]+\.(?:html|xlsx|docx))`", page.read_text("utf-8"))
        assert written and [name for name in written if not any(Path().rglob(name))] == []


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda script: script.name)
def test_an_example_runs(script, workspace, capsys):
    runpy.run_path(str(Path("examples", script.name).absolute()), run_name="__main__")
    output = capsys.readouterr().out
    assert output and "nan" not in output.split()


def test_each_command_in_the_prose_has_the_options_that_it_is_given():
    used = [line for page in PAGES for line in re.findall(r"`(promptclf [a-z][^`]*)`", page.read_text("utf-8"))]
    assert len(used) > 10
    for line in used:
        check_options(line)


@pytest.mark.parametrize("name", REFERENCE)
def test_the_reference_is_current(name):
    assert (ROOT / "docs" / name).read_text("utf-8") == REFERENCE[name](), "Run `make reference`."


@pytest.mark.parametrize("kind", ["task", "method"])
def test_each_built_in_task_and_method_is_listed(kind):
    page = (ROOT / "docs" / f"{kind}s.md").read_text("utf-8")
    assert [name for name in built_in(kind) if f"| `{name}` |" not in page] == []


def test_links_lead_somewhere():
    def leads(page, file, anchor):
        target = page.parent / file if file else page
        if not (anchor and target.is_file()):
            return target.exists()
        headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8"))
        return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

    links = [
        (page, *link) for page in PAGES for link in re.findall(r"\]\(([^):#]*)#?([\w-]*)\)", page.read_text("utf-8"))
    ]
    assert links and [(page.name, *link) for page, *link in links if not leads(page, *link)] == []


def test_the_index_has_every_page():
    index = (ROOT / "docs" / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES if page.name != "README.md" and f"({page.name})" not in index] == []


def test_the_json_schema_is_current():
    published = json.loads((ROOT / "docs" / "review.schema.json").read_bytes())
    assert published == Review.model_json_schema(mode="serialization")
