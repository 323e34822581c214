import json
import os
import random
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import openpyxl
import psutil
import pytest

from promptclf import PromptclfError, read_contract, review_contract, write_review
from promptclf.batch import reviewer
from promptclf.batch.portfolio import review_portfolio
from promptclf.errors import CostLimitError
from promptclf.files import LEDGER
from promptclf.models import AnswerStore, Reply
from promptclf.review import Check, Outcome

REPLY = '{"points": [{"missing": "the colour", "question": "Which colour must the zebras be?"}]}'
ASKING = {"checks": "ambiguity", "method": "attribute"}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names, text=None):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text or f"Supplier shall promptly deliver the goods of {path.as_posix()!a} to Buyer.")


def run(paths="deals", output="out", checks="ambiguity", **options):
    """The portfolio, and the names of the files that were read."""
    results = []
    portfolio = review_portfolio(paths, output, checks, on_result=results.append, **{"top": 0} | options)
    return portfolio, [result.path.name for result in results]


def texts(output="out"):
    found = Path(output).rglob("review.json")
    return {path.parent.relative_to(output).as_posix(): json.loads(path.read_bytes())["text"] for path in found}


def sheet(output="out"):
    header, *rows = openpyxl.load_workbook(Path(output, "portfolio.xlsx")).active.values
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def test_a_folder_s_report_is_the_one_that_a_single_review_gives(example):
    Path("deals").mkdir()
    shutil.copy(example, "deals/a.txt")
    results = []
    review_portfolio("deals", "out", top=0, recall=0.9, checklist="nda", on_result=results.append)
    alone = review_contract(read_contract("deals/a.txt"), top=0, recall=0.9, checklist="nda")
    assert results[0].report == Path("out/a/review.html")
    assert results[0].review().findings == alone.findings
    assert [check.name for check in results[0].review().checks] == [check.name for check in alone.checks]
    risks = sum(finding.concern for finding in alone.of("risks"))
    assert sheet()["a.txt"]["Risks and key clauses: Need attention"] == risks > 0


def test_only_what_has_changed_is_reviewed_again():
    write(*(f"deals/{name}.txt" for name in "abcdef"))
    run()
    os.utime("deals/a.txt", (1, 1))
    before = Path("deals/b.txt").stat()
    Path("deals/b.txt").write_text(Path("deals/b.txt").read_text().replace("Buyer", "Agent"))
    os.utime("deals/b.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    Path("out/c/review.html").unlink()
    os.truncate("out/d/review.json", 100)
    Path("deals/e.txt").unlink()
    write("deals/g.txt")
    portfolio, read = run()
    assert (read, portfolio.unchanged) == (["b.txt", "c.txt", "d.txt", "g.txt"], 2)
    assert list(sheet()) == [f"{name}.txt" for name in "abcdfg"]
    assert "Agent" in texts()["b"] and "e" in texts()
    assert run()[1] == []


def test_every_setting_counts(monkeypatch, scripted):
    write("deals/a.txt", "master.txt")
    Path("points.txt").write_text("Confidential Information may include verbally conveyed information.")
    options = {"checks": "ambiguity", "attachments": ["master.txt"]}
    other = scripted()
    other.identity = "another"
    changes = [{}, {"recall": 0.9}, {"docx": True}, {"party": "Supplier"}, {"checks": "ambiguity,obligations"}]
    for change in [*changes, {"model": scripted(), "method": "attribute", "recall": None}, {"model": other}]:
        options |= change
        assert (run(**options)[0].reviewed, run(**options)[0].reviewed) == (1, 0), change
    write("master.txt", text="The goods are zebras.")
    assert run(**options)[0].reviewed == 1
    monkeypatch.setattr(reviewer, "package_digest", lambda: "other weights")
    assert run(**options)[0].reviewed == 1

    before = reviewer.Reviewer(checklist="points.txt").settings
    assert reviewer.Reviewer(checklist="points.txt").settings == before
    Path("points.txt").write_text("Liability is capped.")
    assert reviewer.Reviewer(checklist="points.txt").settings != before


def test_a_report_with_a_failed_passage_is_made_again(scripted):
    write("deals/a.txt", "deals/b.txt")
    portfolio, _ = run(model=scripted({"a.txt": Reply(status="error", error="Busy.")}), **ASKING)
    assert [(result.path.name, bool(result.report)) for result in portfolio.failures] == [("a.txt", True)]
    assert sheet()["a.txt"]["Status"] == "Incomplete"
    portfolio, read = run(model=scripted(), **ASKING)
    assert (read, portfolio.failures, sheet()["a.txt"]["Problem"]) == (["a.txt"], [], None)


def test_one_bad_file_stops_no_other_and_each_report_is_there_before_the_next():
    class Fragile(Check):
        name = title = "fragile"

        def run(self, context):
            seen.append(list(texts()))
            if context.contract.name == "c":
                raise RecursionError("too deep")
            return Outcome([], "Nothing.", {})

    seen = []
    write("deals/a.txt", "deals/b.pdf", "deals/c.txt", "deals/d.txt", "deals/~$lock.docx", "deals/prices.xlsx")
    portfolio, _ = run(["deals", "gone.txt"], checks=Fragile())
    assert seen == [[], ["a"], ["a"]]
    assert (portfolio.reviewed, len(portfolio.failures)) == (2, 3)
    problems = {name: row["Problem"] for name, row in sheet().items() if row["Status"] == "Not reviewed"}
    assert list(problems) == ["b.pdf", "c.txt", "gone.txt"]
    assert all(words in problem for words, problem in zip(["PDF", "too deep", "exist"], problems.values(), strict=True))


def test_a_cost_cap_holds_over_all_contracts_and_the_run_goes_on_later(server):
    write(*(f"deals/{number}.txt" for number in range(6)))
    options = {"model": "openai:any", "base_url": server.url, "price": (0, 1e6), **ASKING}
    server.respond = lambda body: server.completion(REPLY, usage={"completion_tokens": body["max_tokens"]})
    run("deals/0.txt", "first", store=False, **options)
    each = server.requests.pop()["max_tokens"]
    with pytest.raises(CostLimitError):
        run(max_cost=3.5 * each, **options)
    assert [row["Status"] for row in sheet().values()] == ["Reviewed"] * 3 + ["Not reviewed"] * 3
    assert run(**options)[1] == ["3.txt", "4.txt", "5.txt"]
    assert len(server.requests) == 6
    assert {Path(source.path) for source in AnswerStore().sources()} == set(Path("deals").resolve().iterdir())


def test_files_of_one_name_keep_their_own_reports_over_any_runs():
    names = [f"{folder}/{name}" for folder in ("x", "x/sub", "y") for name in ("a.txt", "a.md", "A.txt", "sub.txt")]
    write(*names, "y/portfolio.html.txt")
    rng, reviewed = random.Random(0), set()
    for _ in range(12):
        paths = rng.sample([*names, "x", "y", "x/sub"], rng.randint(1, 3))
        results = []
        review_portfolio(paths, "out", "ambiguity", top=0, on_result=results.append)
        assert all(result.review().text == result.path.read_text() for result in results)
        if Path(paths[0]).is_file() and results[0].path == Path(paths[0]):
            assert texts()[Path(paths[0]).stem] == Path(paths[0]).read_text()
        reviewed |= {result.path.read_text() for result in results}
        assert sorted(texts().values()) == sorted(reviewed)
        assert len({folder.casefold() for folder in texts()}) == len(reviewed)
    assert {texts()[str(Path(row["Report"]).parent)] for row in sheet().values()} == reviewed


def test_several_folders_each_get_their_own_and_none_leads_outside(monkeypatch):
    write("here/a.txt", "there/a.txt")
    Path("there/loop.txt").symlink_to("loop.txt")
    monkeypatch.chdir("here")
    assert [result.path.name for result in run([".", "../there"])[0].failures] == ["loop.txt"]
    assert sorted(texts()) == ["here/a", "there/a"]


def test_a_folder_that_was_moved_is_still_done():
    write("deals/a.md", "deals/a.txt", "deals/sub/a.txt")
    run()
    Path("deals").rename("archive")
    assert run("archive")[0].unchanged == 3
    assert sorted(texts()) == ["a", "a.txt", "sub/a"]


@pytest.mark.parametrize("output", ["deals/out", "deals", "."])
def test_reports_are_never_taken_for_contracts(output):
    write("deals/a.txt", "deals/sub/review.html")
    run(output="deals/earlier", docx=True)
    assert run(output=output, docx=True)[1] == ["a.txt", "review.html"]
    write("deals/out/a/saved copy.html" if output == "deals/out" else "deals/.hidden.html")
    assert run(output=output, docx=True)[1] == []


def test_edited_files_and_the_user_s_own_are_kept():
    write("deals/a.txt", "deals/b.txt", "out/portfolio.xlsx", "out/b/review.html")
    run(docx=True)
    run(docx=True, recall=0.9)
    assert sorted(path.name for path in Path("out").rglob("*edited*")) == [
        "portfolio (edited 1).xlsx",
        "review (edited 1).html",
    ]
    for name in ("a/review.docx", "portfolio.xlsx"):
        Path("out", name).write_bytes(b"my notes")
    assert run(docx=True, recall=0.9)[1] == []
    run(docx=True)
    for name in ("a/review (edited 1).docx", "portfolio (edited 2).xlsx"):
        assert Path("out", name).read_bytes() == b"my notes"

    write("other/a.txt")
    run("other/a.txt")  # takes the folder, and the notes go with their own contract
    assert Path("out/a.txt/review (edited 1).docx").exists() and not list(Path("out/a").glob("*.docx"))


def test_an_input_is_never_replaced():
    write("out/portfolio.html", "a.txt")
    before = Path("out/portfolio.html").read_bytes()
    with pytest.raises(PromptclfError, match="would be replaced"):
        run(["a.txt", "out/portfolio.html"])
    assert Path("out/portfolio.html").read_bytes() == before


def test_a_report_from_write_review_is_replaced_as_before():
    write("a.txt")
    write_review(review_contract(read_contract("a.txt"), "ambiguity", top=0), "out/a")
    assert run("a.txt")[0].page is None
    assert sorted(path.name for path in Path("out").rglob("*")) == [LEDGER, "a", "review.html", "review.json"]


def test_deleting_a_contract_and_its_report_leaves_no_trace():
    write("deals/zanzibar.txt", "deals/b.txt")
    run()
    Path("deals/zanzibar.txt").unlink()
    shutil.rmtree("out/zanzibar")
    run()
    assert not [path for path in Path("out").iterdir() if path.is_file() and b"zanzibar" in path.read_bytes()]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_utf8():
    write(os.fsdecode(b"deals/caf\xe9/caf\xe9.txt"), os.fsdecode(b"deals/caf\xe9.pdf"))
    assert run()[0].reviewed == 1
    assert run()[0].unchanged == 1
    assert b'href="caf%E9/caf%E9/review.html"' in Path("out/portfolio.html").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"paths": "empty"}, "There is no PDF"),
        ({"checks": "riks"}, "Did you mean"),
        ({"recall": 2}, "recall must be"),
        ({"checks": "unfair_tos"}, "raise --top"),
        ({"ray": "ray://head:10001"}, "HOST:PORT"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(options, message):
    write("deals/a.txt")
    Path("empty").mkdir()
    with pytest.raises(PromptclfError, match=message):
        run(**options)
    assert not Path("out").exists()


def test_the_first_ledger_format_opens_and_a_later_one_is_refused():
    write("deals/a.txt")
    Path("out/lease").mkdir(parents=True)
    with closing(sqlite3.connect(Path("out", LEDGER))) as db:
        sample = Path(__file__).parents[1] / "formats" / "v1" / "ledger.sql"
        write("deals/lease.txt")
        db.executescript(sample.read_text().replace("/contracts", Path("deals").resolve().as_posix()))
        run("deals/a.txt")
        assert sheet()["lease.txt"]["Term and renewal: Term"] == "Renews automatically"
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(PromptclfError, match="upgrade"):
        run()


@pytest.mark.parametrize("folder", ["../elsewhere", "{}/elsewhere"])
def test_a_ledger_from_someone_else_leads_nowhere(folder):
    write("deals/a.txt")
    run()
    with closing(sqlite3.connect(Path("out", LEDGER))) as db, db:
        db.execute("UPDATE reports SET entry = json_set(entry, '$.folder', ?)", [folder.format(Path.cwd())])
    with pytest.raises(PromptclfError, match="entries is not valid"):
        run()
    assert not Path("elsewhere").exists()


def test_memory_does_not_grow_with_the_indexes():
    """Chroma keeps nearly 3 MB for each collection that it has had."""

    class Search(Check):
        name = title = "search"

        def run(self, context):
            context.index.dense(["Who delivers?"], 1)
            sizes.append(psutil.Process().memory_info().rss)
            return Outcome([], "A search.", {})

    sizes = []
    write(*(f"deals/{number}.txt" for number in range(50)))
    run(checks=Search())
    assert sizes[-1] - sizes[10] < 40_000_000
