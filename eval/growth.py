"""Measure how CPU time grows when an input is ten times as large, for ordinary and for odd inputs.

python eval/growth.py [WORD...]

Only the cases whose name holds a WORD are run. The exit status is 1 if any takes over 20 times as long.
"""

import gc
import io
import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import docx
from reportlab.pdfgen.canvas import Canvas

from promptclf import Task, parse_contract, read_contract
from promptclf.documents.tables import read_table, write_table
from promptclf.evaluation import Protocol, Results
from promptclf.evaluation.results import Answer, Fit, GoldRow, Run
from promptclf.reports import obligations, portfolio, review_html, word
from promptclf.reports.benchmark import write_bench
from promptclf.review import CheckRun, Finding, Review
from promptclf.review.results import Question, Span

LEAST_SECONDS = 0.02  # the smaller input is doubled until it takes this long
WORST = 20
CLAUSE = 'Supplier shall deliver lot {n} (the "Lot {n}") within 30 days, subject to Section 2.1.'
FOLDER = tempfile.TemporaryDirectory()

type Job = Callable[[], object]
type Case = Callable[[int], Job]

# What is repeated, with {n} counting up.
TEXTS = {
    "clauses": f"{{n}}. Delivery. {CLAUSE}\n\n",
    "one paragraph": f"{CLAUSE} ",
    "one sentence": "Buyer shall pay {n} and ",
    "tiny clauses": "(a) Pay.\n",
    "deep numbering": "1.1.1.1.1.{n} To:\n(a) to:\n(i) to:\n(A) to:\n1) to:\n",
    "one term defined again and again": '"Fee" means a Fee, a Fee or a Fee of {n}. ',
    "quoted terms": '"Lot {n}" and ',
    "cited items": "(a)(b), ",
    "headings": "TITLE {n}\n\nExhibit A\n",
    **{f"runs of {unit!r}": unit for unit in [*'. \n\faA9(_-*"§', ". ", "a.", "1.", "A ", "a-", "? ", " \n", ".)"]},
}
MARKDOWN = {
    "clauses": f"## Part {{n}}\n\n1. **Delivery.** {CLAUSE} See [this](a).\n\n",
    **{f"runs of {unit!r}": unit for unit in ["*a ", "_a ", "**", "[", "[a](", "> ", "<b ", "`", "~~a", "<!--"]},
}
HTML = {
    "clauses": f"<p>{{n}}. {CLAUSE}</p>",
    "pages": f"<p>Acme</p><p>{CLAUSE}</p><p>{{n}}</p><hr>",
    "table": "<table><tr><td>(a)<td>Pay {n}.</table>",
    "unclosed fonts": "<font>Pay {n}. ",
    "unclosed blocks": "<div>Pay {n}.",
    "unclosed lists": "<ol><li>Pay {n}.",
}


def repeated(unit: str, n: int) -> str:
    return "".join(unit.format(n=number) for number in range(n)) if "{" in unit else unit * n


def saved(name: str, content: str | bytes) -> Path:
    path = Path(FOLDER.name, name)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read_all(path: Path) -> None:
    contract = read_contract(path)
    _ = contract.references, contract.terms_in(contract.text)


def text(suffix: str, unit: str, n: int) -> Job:
    return partial(read_all, saved(f"a.{suffix}", f"See Section 1(a), {repeated(unit, n)} end."))


def pdf(lines_a_page: int, n: int) -> Job:
    canvas = Canvas(file := io.BytesIO(), pagesize=(612, 12 * min(lines_a_page, n) + 200))
    for number in range(n):
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, 12 * (min(lines_a_page, n) - number % lines_a_page) + 100, CLAUSE.format(n=number))
        if (number + 1) % lines_a_page == 0:
            canvas.showPage()
    canvas.save()
    return partial(read_all, saved("a.pdf", file.getvalue()))


def word_file(paragraphs: bool, n: int) -> Job:
    document = docx.Document()
    last = document.add_paragraph()
    for number in range(n):
        (last.insert_paragraph_before if paragraphs else last.add_run)(CLAUSE.format(n=number) + " ")
    document.save(file := io.BytesIO())
    return partial(read_all, saved("a.docx", file.getvalue()))


def table(suffix: str, n: int) -> Job:
    def copy() -> None:
        with write_table(path := Path(FOLDER.name, f"a.{suffix}"), {"id": int, "text": str}) as write:
            write({"id": number, "text": CLAUSE.format(n=number)} for number in range(n))
        list(read_table(path))

    return copy


def odd_table(name: str, content: Callable[[int], str], n: int) -> Job:
    path = saved(name, content(n))
    return lambda: list(read_table(path))


def task(n: int) -> Job:
    examples = repeated("- {{inputs: {{text: Pay {n}.}}, labels: [L7]}}\n", n)
    return partial(
        Task.load, saved("a.yaml", f"question: Q\nlabels: [{repeated('L{n}, ', 999)}]\nexamples:\n{examples}")
    )


def report(write: Callable[..., object], gap: str, n: int) -> Job:
    """Each sentence has an obligation, a risk and a question that was merged into the next sentence's."""
    contract = parse_contract(repeated(CLAUSE + gap, n))
    spans = [Span(start=clause.start, end=clause.end, text=clause.text) for clause in contract.clauses]
    findings = []
    for before, span, after in zip(spans[-1:] + spans, spans, spans[1:] + spans[:1], strict=False):
        at = partial(Finding.at, span, stage="verdict")
        question = Question(text="Which?", kind="vague", reason="Unclear.", phrase=span, also_raised_by=[before])
        findings += [
            at(check="obligations", label="Obligation", party="Supplier"),
            at(check="risks", label="Insurance", concern=True),
            at(check="ambiguity", label="ambiguous", ambiguous=True, questions=[question], merged_into=[after.start]),
        ]
    runs = [CheckRun(name=found.check, title="A", method="", read={}, seconds=0) for found in findings[:3]]
    review = Review(name="a", model=None, sentences=n, checks=runs, seconds=0, findings=findings, text=contract.text)
    return partial(write, review, contract)


def many_contracts(n: int) -> Job:
    row = report(lambda review, _: portfolio.Row.of(review), "\n\n", 3)()
    lines = [portfolio.Line(f"a{number}", row, f"a{number}/review.html") for number in range(n)]

    def write() -> None:
        survey = portfolio.Survey.of(lines)
        portfolio.write_page(io.BytesIO(), "a", survey, lambda: lines, "a.xlsx")
        portfolio.write_workbook(io.BytesIO(), survey, lines)

    return write


def benchmark(n: int) -> Job:
    own, numbers = Task(question="?"), range(100 * n)
    rows = [GoldRow(fields=[CLAUSE.format(n=i)], labels=[own.labels[i % 2]], contract=str(i // 50)) for i in numbers]
    answers = {i: Answer(labels=[own.labels[i % 3 > 0]], probabilities=[0.4, 0.6]) for i in numbers}
    run = Run(format_version=1, system="a", kind="trained", seed=0, fits={0: Fit(labels=0)}, answers=answers)
    about = {"format_version": 1, "name": "a", "dataset": "a", "seed": 0, "folds": 1, "sampling": "random"}
    results = Results(task=own, protocol=Protocol.usual(own), rows=rows, runs=[run], **about)
    return partial(write_bench, results, Path(FOLDER.name, "benchmark"))


def cases() -> Iterator[tuple[str, Case]]:
    for suffix, units in {"txt": TEXTS, "md": MARKDOWN, "html": HTML}.items():
        yield from ((f"{suffix}: {name}", partial(text, suffix, unit)) for name, unit in units.items())
    yield "pdf: pages", partial(pdf, 50)
    yield "pdf: one long page", partial(pdf, 10**9)
    yield "docx: paragraphs", partial(word_file, True)
    yield "docx: one paragraph", partial(word_file, False)
    yield from ((f"table: {suffix}", partial(table, suffix)) for suffix in ("csv", "jsonl", "parquet", "xlsx"))
    yield "table: one long cell", partial(odd_table, "a.csv", lambda n: f'id,text\n1,"{"a, " * n}"\n')
    yield "table: long JSON", partial(odd_table, "a.jsonl", lambda n: json.dumps({"text": [{}] * n}))
    yield "task: examples", task
    writers = {
        "page": lambda review, _: review_html(review),
        "workbook": lambda review, _: obligations.obligations_workbook(review),
        "Word comments": word.commented,
    }
    for name, write in writers.items():
        yield f"report: {name}", partial(report, write, "\n\n")
        yield f"report: {name}, one paragraph", partial(report, write, " ")
    yield "report: portfolio", many_contracts
    yield "report: benchmark", benchmark


def seconds(job: Job) -> float:
    gc.collect()
    start = time.process_time()
    job()
    return time.process_time() - start


def growth(case: Case) -> tuple[int, float, float]:
    """The smaller size, and the time that each size takes beyond that of the smallest input."""
    least = case(1)
    least()  # imports and models are loaded
    n, fixed = 2, seconds(least)
    enough = max(LEAST_SECONDS, fixed / 4)
    # A second timing keeps one slow run from ending the search.
    while (small := seconds(job := case(n)) - fixed) < enough or (small := seconds(job) - fixed) < enough:
        n *= 2 if small > enough / 8 else 8
    return n, small, seconds(case(10 * n)) - fixed


if __name__ == "__main__":
    ratios = []
    parse_contract("This loads. The tokenizer.")
    gc.freeze()
    print("case | n | ms | ms for 10 n | ratio")
    for name, case in cases():
        if not sys.argv[1:] or any(wanted in name for wanted in sys.argv[1:]):
            n, small, large = growth(case)
            ratios.append(large / small)
            print(f"{name} | {n:,} | {small * 1000:.0f} | {large * 1000:.0f} | {ratios[-1]:.1f}", flush=True)
    sys.exit(max(ratios) > WORST)
