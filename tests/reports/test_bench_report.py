import csv
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from promptclf import Task
from promptclf.errors import SettingError
from promptclf.evaluation import Protocol, Results
from promptclf.evaluation.results import Answer, Fit, GoldRow, Run
from promptclf.models import Usage
from promptclf.reports.benchmark import rescore, write_bench
from promptclf.reports.benchmark.sheets import Sheet, markdown

MARKUP = "</td><script>document.title='run'</script><img src=x.png>"
LABELS = ['"><i>Fee', "$Law^$"]
NAME = "=_<b>a</b>|$x^$"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rows = [GoldRow(fields=[f"Clause {n} {MARKUP}"], labels=LABELS[: n % 3], contract=f"<i>{n}") for n in range(30)]

    def run(system, kind, wrong, labels, size=None):
        answers = {
            n: Answer(
                labels=LABELS[1:] if n < wrong else row.labels,
                probabilities=[0.2, 0.9 if n else 0.99],
                reasoning=f"Because {MARKUP}",
                usage=Usage(seconds=1, price=0.01),
            )
            for n, row in enumerate(rows)
        }
        answers[29] = Answer(status="refused", error=MARKUP)
        history = [{"epoch": n, "train_loss": 1 / n, "validation_loss": 2 / n, "validation_score": 0.5} for n in (1, 2)]
        fits = {0: Fit(labels=labels, history=history * (kind == "trained"))}
        return Run(format_version=1, system=system, kind=kind, seed=0, curve_size=size, fits=fits, answers=answers)

    task = Task(question="?", labels=LABELS, multi_label=True)
    runs = [run(NAME, "trained", 1, 100), run(NAME, "trained", 20, 10, size=10), run("prompt", "prompted", 6, 0)]
    about = {"name": MARKUP, "dataset": MARKUP, "seed": 0, "folds": 1, "sampling": "random", "warnings": [MARKUP]}
    results = Results(format_version=1, task=task, protocol=Protocol.usual(task), rows=rows, runs=runs, **about)
    write_bench(results, folder := tmp_path_factory.mktemp("report"))
    return folder


@pytest.fixture(scope="module")
def page(program, folder):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.fetched = []
        page.on("request", lambda request: page.fetched.append(request.url))
        page.goto((folder / "report.html").as_uri())
        yield page


def test_the_page_has_every_part_and_loads_nothing(page):
    assert page.locator("h2").all_inner_texts() == [
        *("Leaderboard", "Paired tests", "Quality against cost", "Learning curves", "Class balance", "F1 by label"),
        *("Confusions", "Reliability", "Training curves", "Errors", "Settings and versions"),
    ]
    assert page.eval_on_selector_all("img", "all => all.map(image => image.naturalWidth > 0)") == [True] * 7
    assert all(page.eval_on_selector_all("a", "all => all.map(a => !!document.getElementById(a.hash.slice(1)))"))
    assert [url for url in page.fetched if not url.startswith("data:")] == [page.url]
    assert "is ahead of prompt (given no labels) from about" in page.inner_text("#learning li")


def test_a_users_text_stays_text(page):
    assert page.title() == f"Benchmark: {MARKUP}"
    assert (page.locator("script").count(), page.locator("i, b").count()) == (1, 0)
    assert page.inner_text("#leaderboard tbody td") == NAME


def test_errors_show_gold_beside_the_answer_and_can_be_filtered(page):
    errors = page.locator("#errors details").last
    errors.locator("summary").click()
    rows = errors.locator("tbody tr:visible")
    assert rows.count() == 7
    assert f"Failed (refused): {MARKUP}" in rows.first.inner_text()
    cells = [cell.strip() for cell in rows.nth(1).locator("td").all_inner_texts()]
    assert cells[1:] == ["None", f"{LABELS[1]} 0.99", f"Because {MARKUP}"]
    page.select_option("#label", LABELS[0])
    assert rows.count() == 5
    page.fill("#words", "clause 4")
    assert (rows.count(), errors.locator("output").inner_text()) == (1, "1 match")


def test_the_tables_as_markdown_and_csv(folder):
    text = Path(folder, "report.md").read_text("utf-8")
    assert r"| =\_\<b>a\</b>\|\$x^\$ | 0." in text
    assert "<script" not in text.replace(r"\<", "")
    first, _ = csv.DictReader(Path(folder, "leaderboard.csv").read_text("utf-8-sig").splitlines())
    assert first["System"] == f"'{NAME}"
    assert float(first["macro_f1 low"]) < float(first["macro_f1"]) < float(first["macro_f1 high"])


@pytest.mark.parametrize(
    "text",
    [MARKUP, NAME, "# a", "> a", "- a", "1. a", "~~a~~", "![a](b)", "`a` &amp; \\|", "__a__", "a\n\n---\x1b", "---"],
)
def test_any_text_is_shown_as_it_is_in_markdown(text):
    source = markdown(text, [text], [Sheet("Scores", text, [{text: text}])])
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(source)
    shown = [[(part.type, part.content) for part in token.children] for token in tokens if token.type == "inline"]
    words = " ".join(text.replace("\x1b", "").split())
    assert shown == [[("text", each)] for each in (words, words, "Scores", words, words, words)]


@pytest.mark.parametrize("name", ["labels.csv", "spread.csv", "report.md"])
def test_a_users_own_file_is_not_replaced(folder, tmp_path, name):
    shutil.copy(folder / "results.json", tmp_path)
    (tmp_path / name).write_text("mine")
    with pytest.raises(SettingError, match=name):
        rescore(tmp_path, tmp_path)
    assert (tmp_path / name).read_text() == "mine"
