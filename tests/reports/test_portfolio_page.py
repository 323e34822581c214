import zipfile

import openpyxl
import pytest

from promptclf import write_review
from promptclf.reports.portfolio import Line, Row, Survey, write_page, write_workbook
from promptclf.reports.portfolio.rows import TOTAL, Cell

HOSTILE = '=HYPERLINK("x") <img src=x onerror=alert(1)> #1 50%?\x07.txt'


@pytest.fixture
def lines(full_review, tmp_path):
    """The full review, 250 rows with a count of their own, one that had other checks, and a failure."""
    write_review(full_review, tmp_path / "#1 50%")
    row = Row.of(full_review)

    def counted(number):
        return row.model_copy(update={"failed": 0, "cells": {"Risks": {TOTAL: Cell(value=number, concern=number > 0)}}})

    return [
        Line(HOSTILE, row, "#1 50%/review.html", "1 passage failed"),
        *(Line(f"deal {number}.txt", counted(number * 7 % 250), f"deal {number}/review.html") for number in range(250)),
        Line("other.txt", row.model_copy(update={"failed": 0, "cells": {}}), "other/review.html"),
        Line("-cut.pdf", error="@<b>damaged</b>"),
    ]


@pytest.fixture
def portfolio(lines, tmp_path):
    with (tmp_path / "portfolio.html").open("wb") as file:
        write_page(file, "<i>Deals", Survey.of(lines), lambda: lines, "portfolio.xlsx")
    return tmp_path / "portfolio.html"


def names(page):
    return page.locator("tbody th a").all_text_contents()


def test_the_page_sorts_filters_and_leads_to_a_finding(visit, portfolio):
    page = visit(portfolio)
    assert names(page)[:4] == [HOSTILE, "deal 0.txt", "deal 1.txt", "deal 2.txt"]
    assert page.locator("img, b, i").count() == 0
    assert page.locator("#problems dd").all_text_contents() == ["1 passage failed", "@<b>damaged</b>"]

    total = page.locator(".headings .total button").first
    total.click()
    assert page.locator("tbody td:nth-child(2)").all_text_contents() == [str(n) for n in range(249, 149, -1)]
    total.click()
    for _ in range(2):
        page.click("#next")
    assert page.locator("tbody td:nth-child(2)").all_text_contents()[-2:] == ["249", "–"]
    assert page.inner_text("#status") == "201 to 252 of 252"

    page.fill("#name", "DEAL 24")
    assert len(names(page)) == 11
    page.fill("#name", "")
    page.select_option("#concern", label="Cap on liability (1)")
    assert names(page) == [HOSTILE]
    page.get_by_title("Conflicts: Broken reference").last.click()
    assert "Broken reference" in page.inner_text("article[data-current] h4")


def test_without_scripts_every_row_shows(visit, portfolio):
    assert visit(portfolio, java_script_enabled=False).locator("tbody tr:visible").count() == 252


def test_the_workbook_has_numbers_and_links_and_no_formula(lines, tmp_path):
    with (path := tmp_path / "portfolio.xlsx").open("wb") as file:
        write_workbook(file, Survey.of(lines), lines)
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    sheet = openpyxl.load_workbook(path).active
    header, *values = sheet.values
    first, counted, *_, other, failed = (dict(zip(header, row, strict=True)) for row in values)
    assert first["Contract"] == HOSTILE.replace("\x07", "_x0007_")
    assert [first[f"Risks: {heading}"] for heading in (TOTAL, "Governing law", "Cap on liability")] == [4, 1, "absent"]
    assert (first["Term: Notice period"], first["Checklist: A law is chosen."]) == ("60 days' notice", "Confirmed")
    assert (first["Status"], first["Obligations: Must"]) == ("Incomplete", 31)
    assert (counted["Risks: Exclusivity"], other["Risks: Exclusivity"]) == (0, None)
    assert (failed["Status"], failed["Problem"]) == ("Not reviewed", "@<b>damaged</b>")
    assert [cell.hyperlink and cell.hyperlink.target for cell in sheet["A"][-2:]] == ["other/review.html", None]
