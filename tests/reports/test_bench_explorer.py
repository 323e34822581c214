import pytest
from playwright.sync_api import sync_playwright

from promptclf import Task
from promptclf.evaluation import Comparison, Protocol, Results
from promptclf.evaluation.results import Answer, Fit, GoldRow, Run
from promptclf.reports.benchmark import bench_html
from promptclf.reports.benchmark.explorer import Explorer

MARKUP = "</script><!--<img src=x onerror=\"document.title='run'\">"
CAP, LAW, FEE = "Liability is capped.", "Ohio law governs.", "The fee is due."
TEXT = f"𝔸 {MARKUP}\r\n{CAP} " + "The parties meet.\n" * 200 + f"{LAW} {FEE}"


def at(words, *rest):
    return (TEXT.index(words), TEXT.index(words) + len(words), *rest)


def compare(rows, answers, **task):
    task = Task(question="?", **{"labels": ["Cap", "Law"], "multi_label": True} | task)
    about = {"format_version": 1, "seed": 0}
    run = Run(system=MARKUP, kind="check", fits={0: Fit(labels=0)}, answers=dict(enumerate(answers)), **about)
    about |= {"name": "x", "dataset": "x", "folds": 1, "sampling": "random", "protocol": Protocol.usual(task)}
    return Comparison(Results(task=task, rows=rows, runs=[run], **about))


@pytest.fixture(scope="module")
def page(program, tmp_path_factory):
    marked = {"labels": ["Cap", "Law"], "marks": [at(CAP, "Cap"), at(LAW, "Law")]}
    rows = [GoldRow(fields=[TEXT], contract=name, **marked) for name in (MARKUP, "second")]
    spans = [at("is capped.", "Cap", 0.9), at(FEE, "Cap", 0.6), at(LAW, "Law", 0.1, False)]
    answers = [Answer(labels=["Cap"], spans=spans), Answer(status="error", error="It is down.")]
    (path := tmp_path_factory.mktemp("explorer") / "report.html").write_text(
        bench_html(compare(rows, answers)), "utf-8"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.goto(path.as_uri())
        yield page


def test_marks_and_flags_stand_on_the_contracts_own_text(page):
    assert page.text_content("#explore-text") == TEXT
    assert (page.title(), page.locator("#contracts img").count()) == ("Benchmark: x", 0)
    assert page.locator("#explore-text .marked").all_text_contents() == ["Liability ", "is capped.", LAW]
    assert page.locator("#explore-text .flagged").all_text_contents() == ["is capped.", FEE]
    assert page.locator("#explore-items strong").all_inner_texts() == ["✓ Hit", "✗ Miss", "! False alarm"]


def test_the_keyboard_picks_a_label_a_passage_and_a_contract(page):
    page.focus("#explore-topic")
    for key in ("End", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#explore-status") == "0 hit, 1 missed, 0 false."
    tag, pane = (page.locator(name).bounding_box() for name in (".tag.miss.current", "#explore-text"))
    assert pane["y"] < tag["y"] < pane["y"] + pane["height"]
    page.press("#explore-contract", "ArrowDown")
    assert page.inner_text("#explore-status") == "0 hit, 1 missed, 0 false. A row failed (error): It is down."


def items(comparison):
    explorer = Explorer(comparison)
    [document], [run] = explorer.documents, explorer.runs
    view = explorer.view(document, run)
    return [(i.state, i.topic, [document.text[a:b] for a, b in i.marked + i.flagged]) for i in view.items]


def test_hypotheses_share_one_copy_of_their_contract():
    rows = [GoldRow(fields=[TEXT, h], labels=["Yes"], contract="nda", marks=[at(LAW, "Yes")]) for h in ("A", "B")]
    answers = [Answer(labels=["No"], spans=[at(words, "No", 1)]) for words in (LAW, FEE)]
    comparison = compare(rows, answers, labels=["No", "Yes"], multi_label=False, inputs=["text", "hypothesis"])
    assert items(comparison) == [("hit", "A", [LAW, LAW]), ("miss", "B", [LAW]), ("alarm", "B", [FEE])]
    assert bench_html(comparison).count(LAW) == 1


def test_a_pair_is_a_hit_only_with_both_sides():
    conflicts = [([at(CAP)], [at(LAW)], "Cap"), ([at(LAW)], [at(FEE)], "Law")]
    spans = [at(LAW, "Law", 1, True, at(CAP)), at(CAP, "Law", 1, True, at(FEE))]
    row = GoldRow(fields=[TEXT], labels=["Cap"], contract="a", conflicts=conflicts)
    assert items(compare([row], [Answer(labels=[], spans=spans)])) == [
        ("hit", "Cap", [CAP, LAW, LAW, CAP]),
        ("alarm", "Law", [CAP, FEE]),
        ("miss", "Law", [LAW, FEE]),
    ]


def test_rows_of_one_contract_are_joined():
    rows = [GoldRow(fields=[text], labels=labels, contract="a") for text, labels in ((FEE, []), (LAW, ["Law"]))]
    found = items(compare(rows, [Answer(labels=["Cap"]), Answer(labels=["Law"])]))
    assert found == [("alarm", "Cap", [FEE]), ("hit", "Law", [LAW, LAW])]
