"""Whatever a contract says, each report shows it and does nothing with it."""

import io
import re
import zipfile

import docx
import openpyxl
import pytest

from promptclf import parse_contract, write_review
from promptclf.cli.summary import summary
from promptclf.documents.tables import read_table
from promptclf.reports import portfolio, write_docx
from promptclf.review import CheckRun, Finding, Review
from promptclf.review.results import Attachment, Question, Span
from promptclf.review.spans import span_at

PRINTABLE = [
    "=cmd|'/c calc'!A1",
    "{{ 7 * 7 }} {% raw %} {# x",
    "</script></title><img src=x onerror=alert(1)><!-- \"'> &lt;",
    '</w:t><w:fldSimple w:instr="DDE"/>]]>',
    "[/bold] [link=x] _x0041_",
]
HOSTILE = " ".join(PRINTABLE) + " \x1b[2J\x07\x9b\x0b\uffff."


def review_of(contract, findings, **fields):
    checks = dict.fromkeys(finding.check for finding in findings)
    runs = [CheckRun(name=check, title=check, method="", read={}, seconds=0) for check in checks]
    about = {"name": contract.name, "text": contract.text, "markdown": contract.markdown, "sentences": 1}
    return Review(**about, model=None, checks=runs, seconds=0, findings=findings, **fields)


@pytest.fixture
def hostile():
    """The words stand wherever a contract's own may: as its name, a section, a party, a quotation and a question."""
    contract = parse_contract(HOSTILE, HOSTILE)
    span = Span(start=0, end=len(HOSTILE), text=HOSTILE, section=HOSTILE)
    attached = span.model_copy(update={"document": HOSTILE})
    questions = [
        Question(text=HOSTILE, kind="vague", reason=HOSTILE, phrase=span),
        Question(text=HOSTILE, kind="vague", reason=HOSTILE, answered=True, evidence=[attached]),
    ]
    said = {"stage": "verdict", "party": HOSTILE, "deadline": span, "reason": HOSTILE, "concern": True}
    findings = [
        Finding.at(span, check="ambiguity", label="ambiguous", ambiguous=True, questions=questions, **said),
        *(Finding.at(span, check=check, label=HOSTILE, **said) for check in ("obligations", "term", "topics", HOSTILE)),
    ]
    return contract, review_of(contract, findings, party=HOSTILE, attachments=[Attachment(name=HOSTILE, text=HOSTILE)])


def shows_all(text):
    return all(words in text for words in PRINTABLE)


def has_no_formula(workbook):
    cells = [cell for row in openpyxl.load_workbook(workbook).active for cell in row]
    return {cell.data_type for cell in cells if "calc" in str(cell.value)} == {"s"}


def test_the_page_and_its_workbook(hostile, visit, tmp_path):
    page = visit(hostile[1])
    for part in ("h1", "#contract .text", "blockquote", ".open strong", ".set-aside .note", "[name=party]"):
        assert shows_all(page.locator(part).first.text_content()), part
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert has_no_formula(tmp_path / "obligations.xlsx")
    [row] = read_table(tmp_path / "obligations.xlsx")
    assert row.values["Party"] == row.values["Section"] == HOSTILE


def test_word_comments(hostile, tmp_path):
    path = write_docx(hostile[1], hostile[0], tmp_path)
    document = docx.Document(path)
    assert shows_all(" ".join(paragraph.text for paragraph in document.paragraphs))
    assert len(document.comments) and all(shows_all(comment.text) for comment in document.comments)
    with zipfile.ZipFile(path) as archive:
        assert not any(b"<w:fldSimple" in archive.read(name) for name in archive.namelist())


def test_the_portfolio(hostile, visit, tmp_path):
    lines = [portfolio.Line(HOSTILE, portfolio.Row.of(hostile[1]), "javascript:a"), portfolio.Line("b", error=HOSTILE)]
    survey = portfolio.Survey.of(lines)
    with (tmp_path / "portfolio.html").open("wb") as file:
        portfolio.write_page(file, HOSTILE, survey, lambda: lines, "portfolio.xlsx")
    page = visit(tmp_path / "portfolio.html")
    assert all(shows_all(page.locator(part).first.text_content()) for part in ("h1", "tbody th", "dd"))
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    assert set(page.eval_on_selector_all("a", "all => all.map(a => a.protocol)")) == {"file:"}
    portfolio.write_workbook(workbook := io.BytesIO(), survey, lines)
    assert has_no_formula(workbook)


def test_the_terminal(hostile):
    shown = "\n".join(summary(hostile[1]))
    assert shows_all(shown) and not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", shown)


MARKDOWN = """# Cloud Terms
some words follow.

**1. Fees.** Buyer shall pay [***] for the [Service](https://a.example) **within 30 days** &amp; no later.

Seller shall act _promptly_.
"""


@pytest.mark.parametrize("markdown", [True, False])
def test_markup_is_hidden_in_markdown_only(markdown, visit, tmp_path):
    contract = parse_contract(MARKDOWN, markdown=markdown)

    def span(pattern):
        return span_at(contract, *re.search(pattern, MARKDOWN).span())

    question = Question(text="When?", kind="vague", reason="No date.", phrase=span("promptly"))
    duty = {"label": "Obligation", "deadline": span(r"30 days\*\* &amp; no later"), "concern": True}
    unclear = {"label": "ambiguous", "ambiguous": True, "concern": True, "questions": [question]}
    findings = [
        Finding.at(span("Buyer.*"), check="obligations", stage="rules", **duty),
        Finding.at(span("Seller.*"), check="ambiguity", stage="verdict", **unclear),
    ]
    review = review_of(contract, findings)
    page = visit(write_review(review, tmp_path))
    pay = "Buyer shall pay [***] for the Service within 30 days & no later." if markdown else findings[0].text
    plain = f"Cloud Terms some words follow. 1. Fees. {pay} Seller shall act promptly."
    assert page.inner_text("#contract .text").split() == (plain if markdown else MARKDOWN).split()
    assert [text.strip() for text in page.locator(".text .heading").all_inner_texts()] == ["Cloud Terms"] * markdown
    assert page.locator("#contract mark").first.inner_text() == page.locator("blockquote").first.inner_text() == pay
    deadline = "30 days & no later" if markdown else duty["deadline"].text
    assert page.locator("blockquote mark").all_inner_texts() == [deadline, "promptly"]
    assert [row.values["Text"] for row in read_table(tmp_path / "obligations.xlsx")] == [pay]
    assert any(deadline in comment.text for comment in docx.Document(write_docx(review, contract, tmp_path)).comments)
    assert Review.model_validate_json((tmp_path / "review.json").read_bytes()).text == MARKDOWN
