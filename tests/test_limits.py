"""docs/limits.md states the code's limits, and input past each is refused with little memory and CPU time."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import docx
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pypdfium2
import pytest

from promptclf import prompt_files, task
from promptclf.classifiers import labelled, rows
from promptclf.classifiers.distillation import distiller
from promptclf.documents import limits
from promptclf.documents.tables import xlsx
from promptclf.evaluation import config
from promptclf.evaluation.datasets import reading
from promptclf.models.local import model as local
from promptclf.prompting import sandbox
from promptclf.reports import workbooks
from promptclf.reports.benchmark import explorer
from promptclf.retrieval import ranking
from promptclf.retrieval.stored import index
from promptclf.review import lead_ins
from promptclf.review.checklist import statements
from promptclf.review.conflicts import citations
from promptclf.review.conflicts.norms import MAX_COMPARED
from promptclf.review.obligations import cast, check, norms

PAGE = Path(__file__).parents[1] / "docs" / "limits.md"

# Each row of the page, with the code's limit and calls that pass it.
REFUSED = {
    "A contract's file": (limits.MAX_BYTES, "read_contract('huge.pdf')"),
    "A text, Markdown or HTML file": (limits.MAX_TEXT_BYTES, "read_contract('large.txt')"),
    "A contract's text": (
        limits.MAX_CHARACTERS,
        "read_contract('long.csv')",
        "read_contract('numbers.docx')",
        "parse_contract('a. ' * 4_000_000)",
    ),
    "A PDF": (limits.MAX_PAGES, "read_contract('pages.pdf')"),
    "HTML": (limits.MAX_OPEN_BLOCKS, "read_contract('nested.html')"),
    "A Word file or a workbook": (limits.MAX_UNPACKED_BYTES, "read_contract('bomb.xlsx')", "read_table('bomb.xlsx')"),
    "A Word file's text and markup": (limits.MAX_XML_BYTES, "read_contract('markup.docx')"),
    "A table's line or cell": (
        limits.MAX_CHARACTERS,
        *(f"read_table('{name}')" for name in ("long.csv", "cell.csv", "long.jsonl", "cell.parquet")),
    ),
    "A table's width": (limits.MAX_COLUMNS, "read_table('wide.csv')", "read_table('wide.jsonl')"),
    "A sheet": (xlsx.MAX_ROWS, "read_table('tall.xlsx')"),
    "A cell that is written to a workbook": (xlsx.MAX_CELL, "write_cell('a' * 40_000)"),
    "A row to classify": (rows.MAX_CHARACTERS, "fault_in(('a' * 2_000_000,), Task(question='Q')).error"),
    "A table to distil from": (distiller.MAX_ROWS, "check_size(200_000)"),
    "A table to train on": (labelled.MAX_LABELLED, "read_training_table(Path('many.csv'), ['text'], None)"),
    "A task, method or benchmark file": (
        prompt_files.MAX_BYTES,
        *(f"{read}('huge.yaml')" for read in ("Task.load", "render", "Config.load")),
    ),
    "A benchmark's systems": (config.MAX_SYSTEMS, "configure(dict.fromkeys(map(str, range(10_000)), SVM))"),
    "A benchmark's folds": (config.MAX_FOLDS, "configure({'a': SVM}, folds=10**9)"),
    "A benchmark's runs": (config.MAX_RUNS, "configure({'a': SVM | {'repeat': {'seed': list(range(10_000))}}})"),
    "A data set's file, or a results.json": (reading.MAX_BYTES, "Results.load('huge.json')"),
    "A checklist's file": (statements.MAX_BYTES, "load_checklist('huge.yaml')"),
    "A task's labels": (task.MAX_LABELS, "Task.load('labels.yaml')"),
    "A task's inputs": (task.MAX_INPUTS, "Task(question='Q', inputs=[str(n) for n in range(100_000)])"),
    "A template's output": (sandbox.MAX_OUTPUT, "render('product.j2')"),
    "A template's work": (sandbox.MAX_STEPS, "render('loops.j2')"),
    "A checklist": (statements.MAX_STATEMENTS, "load_checklist(['Fees are due.'] * 10_000)"),
    "A checklist's statement": (statements.MAX_CHARACTERS, "load_checklist(['Fees are due. ' * 10_000])"),
    "A search query": (index.MAX_QUERY, "Index('index').search('a ' * 1_000_000)"),
    "A query for a reranker": (ranking.MAX_RERANKED_QUERY, "rerank('a ' * 1_000_000, [], len)"),
}
OTHERS = {
    "A prompt and its reply, on a local model": local.MAX_LENGTH,
    "A sentence or definition that is compared for conflicts": MAX_COMPARED,
    "A section whose cited items are checked": citations.LONGEST,
    "A lead-in, as its items are read with it": lead_ins.MAX_LEAD_IN,
    "What is read after one verb, for an obligation": norms.MAX_CLAUSE,
    "The parties that obligations are found for": cast.MAX_PARTIES,
    "The deadlines of one obligation": check.MAX_DEADLINES,
    "A cell of a report's workbook": workbooks.MAX_CHARACTERS,
    "The contracts in a benchmark's page": explorer.MOST_CHARACTERS,
}
ALIASES = ["Task.load('aliases.yaml')", "load_checklist('aliases.yaml')", "Config.load('aliases.yaml')"]
CALLS = [(call, limit) for limit, *calls in REFUSED.values() for call in calls]

CHILD = """
import json, resource, sys, time
from pathlib import Path
from promptclf import Index, Task, parse_contract, read_contract
from promptclf.classifiers.base import fault_in
from promptclf.classifiers.distillation.distiller import check_size
from promptclf.classifiers.labelled import read_training_table
from promptclf.documents import pdf, webpage, word
from promptclf.documents.tables import parquet, read_table, write_table, xlsx
from promptclf.errors import PromptclfError
from promptclf.evaluation import Config, Results
from promptclf.prompting.templates import Templates
from promptclf.retrieval.ranking import rerank
from promptclf.review.checklist.statements import load as load_checklist

SVM = {"baseline": "tfidf_svm"}

def configure(systems, **more):
    Config.load({"data": "unfair_tos", "systems": systems, **more})

def render(name):
    Templates(Path(name)).render(name)

def write_cell(text):
    with write_table("written.xlsx", {"text": str}) as write:
        write([{"text": text}])

def cap(kind, amount):
    resource.setrlimit(kind, (int(amount), resource.getrlimit(kind)[1]))

for call in sys.argv[1:]:
    in_use = int(Path("/proc/self/status").read_text().split("VmData:")[1].split()[0]) * 1024
    cap(resource.RLIMIT_DATA, in_use + 300e6)
    cap(resource.RLIMIT_CPU, time.process_time() + 20)
    try:
        outcome = eval(call)
    except PromptclfError as error:
        outcome = error
    print(json.dumps([call, str(outcome)[:500]]), flush=True)
"""


def repacked(source, changes):
    """Each change turns a part's bytes into the pieces of its new content."""
    source.save(original := io.BytesIO())
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(file := io.BytesIO(), "w", 8, compresslevel=1) as new:
        for name in old.namelist():
            with new.open(name, "w") as part:
                for piece in changes.get(name, lambda data: [data])(old.read(name)):
                    part.write(piece)
    return file.getvalue()


def office_files():
    def spaces(limit):
        return lambda data: [data, *[b" " * 1_000_000] * (limit // 1_000_000)]

    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append(["Pay."])
    sheet, body = "xl/worksheets/sheet1.xml", "word/document.xml"
    item = b'<w:p><w:pPr><w:pStyle w:val="ListNumber"/></w:pPr></w:p>'
    long_numbers = {  # each paragraph's number takes 19,000 characters
        body: lambda data: [data.replace(b"<w:body>", b"<w:body>" + item * 2900)],
        "word/numbering.xml": lambda data: [
            data.replace(b"%1.", b"%1" * 127)
            .replace(b"decimal", b"lowerLetter")
            .replace(b'start w:val="1"', b'start w:val="1000"')
        ],
    }
    return {
        "bomb.xlsx": repacked(book, {sheet: spaces(limits.MAX_UNPACKED_BYTES)}),
        "tall.xlsx": repacked(book, {sheet: lambda data: [data.replace(b'<row r="2"', b'<row r="9999999999"')]}),
        "markup.docx": repacked(docx.Document(), {body: spaces(limits.MAX_XML_BYTES)}),
        "numbers.docx": repacked(docx.Document(), long_numbers),
    }


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("the cap on memory needs Linux")
    folder, long = tmp_path_factory.mktemp("limits"), "a. " * (limits.MAX_CHARACTERS // 3 + 1)
    texts = {
        "long.csv": long,
        "cell.csv": 'id,text\n1,"' + f"{long[:100_000]}\n" * 101 + '"\n',
        "long.jsonl": json.dumps({"text": long}),
        "wide.csv": "a," * 2_000_000,
        "wide.jsonl": "".join(f'{{"{n}": 1}}\n' for n in range(50_000)),
        "many.csv": "text\n" + "a\n" * (labelled.MAX_LABELLED + 1),
        "nested.html": "<ol><li>Pay." * 500_000,
        "labels.yaml": f"question: Q\nlabels: {list(range(2000))}",
        "aliases.yaml": "a0: &a0 [Fees are due.]\n"
        + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50)),
        "product.j2": "{{ 'a' * 10 ** 12 }}",
        "loops.j2": "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
    }
    for name, content in ({name: text.encode() for name, text in texts.items()} | office_files()).items():
        (folder / name).write_bytes(content)
    sizes = dict.fromkeys(["huge.pdf", "huge.yaml", "huge.json"], 2 * 10**9) | {"large.txt": limits.MAX_TEXT_BYTES + 1}
    for name, size in sizes.items():
        with (folder / name).open("wb") as file:
            file.truncate(size)
    pq.write_table(pa.table({"text": [long]}), folder / "cell.parquet")
    with pypdfium2.PdfDocument.new() as document:
        for _ in range(limits.MAX_PAGES + 1):
            document.new_page(612, 792).close()
        document.save(folder / "pages.pdf")

    command = [sys.executable, "-c", CHILD, *(call for call, _ in CALLS), *ALIASES]
    settings = {"ARROW_DEFAULT_MEMORY_POOL": "system", "PROMPTCLF_HOME": str(folder)}  # its own pool reserves gigabytes
    child = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True)
    found = dict(map(json.loads, child.stdout.splitlines()))
    assert child.returncode == 0, f"after {list(found)[-1:]}: {child.stderr}"
    return found


def number(amount):
    return int(re.sub(r"\D", "", amount)) * {"kB": 10**3, "MB": 10**6, "GB": 10**9}.get(amount[-2:], 1)


def test_the_page_states_the_limits_of_the_code():
    tables = PAGE.read_text("utf-8").partition("## Growth")[0]
    stated = {name: number(amount) for name, amount in re.findall(r"(?m)^\| (.+?) \| ([\d,]+(?: [kMG]B)?)", tables)}
    assert stated == {name: limit for name, (limit, *_) in REFUSED.items()} | OTHERS


@pytest.mark.parametrize(("call", "limit"), CALLS)
def test_a_refusal_names_its_limit(outcomes, call, limit):
    assert limit in map(number, re.findall(r"\d[\d,]*(?: [kMG]B)?", outcomes[call])), outcomes[call]


@pytest.mark.parametrize("call", ALIASES)
def test_aliases_are_not_expanded(outcomes, call):
    assert "aliases are not read" in outcomes[call]
