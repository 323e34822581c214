import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promptclf.documents import Contract, parse_contract
from promptclf.documents.contract import contract_from
from promptclf.documents.extracted import Extracted, Heading
from promptclf.documents.pdf import read_pdf
from promptclf.documents.webpage import read_html

FRAGMENTS = [
    *[" ", " ", "    ", "\n", "\n\n", "\r\n", "\n" * 6, "\t", "\f", "\xa0", "\u200b", ".", ":", "; and", ","],
    *["1.", "2.1", "(a)", "(i)", "(ii)", "A.", "-", "•", "7", "- 2 -", "ARTICLE II", "Section 2.1", "Exhibit A"],
    *["Buyer shall pay", "Term", "Inc.", '"Fee" means', "By: /s/", "TABLE OF CONTENTS", "Page 1 of 2", "-----"],
    *[" between ", "Acme", '("Seller")'],
    *["# ", "**", "_", "> ", "[a](b)", "<br>", "&amp;", "&nbsp;", "&#10;", "`", "|", "\\"],
    *["ARTICLE THREE", "Section IV.2", "4(a)(i)", " and (b)", "§", "٣.", "²", "İ", "\x1b", "\x1c", "\x85", "\u2028"],
    *["[ x ]", "☐", "~~", "<!--", "-->", "IN WITNESS ", "....", "“", "”", "\U0001d443"],
]


TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)
TAGS = [
    "<p>",
    "</p>",
    "<br>",
    "<table><tr><td>",
    "<td>",
    "<tr>",
    "</table>",
    "<h2>",
    "</h2>",
    "<pre>",
    "<ol><li>",
    "<hr>",
]
RUNS = settings(max_examples=100, derandomize=True, deadline=None, database=None)


def check(contract: Contract) -> None:
    for part in (*contract.clauses, *contract.references):
        assert contract.text[part.start : part.end] == part.text != ""
    for first, second in pairwise(contract.clauses):
        assert first.end <= second.start
    assert "".join("".join(clause.text for clause in contract.clauses).split()) == "".join(contract.text.split())
    for clause in contract.clauses:
        assert clause.plain == " ".join(clause.plain.split())
        assert clause.plain or clause.kind != "sentence"
        assert all(lead.end <= clause.start for lead in clause.lead_in)
        around = [section for section in contract.sections if section.start <= clause.start < section.end]
        assert list(contract.sections_at(clause.start)) == around
        assert all(inner.end <= outer.end and inner.level > outer.level for outer, inner in pairwise(around))
    for span in (*contract.sections, *contract.definitions, *contract.parties):
        assert 0 <= span.start < span.end <= len(contract.text)


@settings(RUNS, max_examples=300)
@given(TEXTS | st.text(), st.booleans())
def test_clauses_match_their_offsets_and_cover_the_text(text: str, markdown: bool) -> None:
    check(parse_contract(text, markdown=markdown))


@RUNS
@given(st.lists(st.tuples(TEXTS, st.integers(0, 2)), max_size=5))
def test_any_paragraphs_and_headings(paragraphs: list[tuple[str, int]]) -> None:
    text, headings = "", []
    for words, level in paragraphs:
        headings += [Heading(len(text), len(text) + len(words), level)] if level and words else []
        text += words + "\n\n"
    contract = contract_from(Extracted(text, headings=tuple(headings)), "a")
    assert contract.text == text
    check(contract)


@RUNS
@given(st.lists(st.sampled_from(FRAGMENTS) | st.sampled_from(TAGS), max_size=40))
def test_html_loses_no_words(parts: list[str]) -> None:
    contract = contract_from(read_html("".join(parts), "a"), "a")
    check(contract)
    assert contract.text.count("Buyer shall pay") == parts.count("Buyer shall pay")


@RUNS
@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from([72, 90, 330]), st.sampled_from(FRAGMENTS)), max_size=12),
        min_size=1,
        max_size=3,
    )
)
def test_pdf_loses_no_lines_and_knows_their_pages(make_pdf, pages: list[list[tuple[int, str]]]) -> None:
    drawn = [
        [
            (
                x,
                100 + 12 * row,
                f"{words.strip() if words.isascii() else ''} shall keep word{page}x{'abcdefghijkl'[row]}.",
            )
            for row, (x, words) in enumerate(lines)
        ]
        for page, lines in enumerate(pages, 1)
    ]
    contract = contract_from(read_pdf(make_pdf(*drawn), "a.pdf"), "a")
    check(contract)
    assert len(set(re.findall(r"word\dx\w", contract.text))) == contract.text.count("word") == sum(map(len, pages))
    for clause in contract.clauses:
        assert all(clause.page <= int(page) for page in re.findall(r"word(\d)", clause.text))
        assert pages[clause.page - 1]


@pytest.mark.parametrize("unit", [".", " ", ". ", "a", "9", "*", "(", "(i) x:\n", "Sections 1, ", "(a)(b), ", ".)"])
def test_long_repetition(unit: str) -> None:
    check(parse_contract("Between A " + unit * (6000 // len(unit)) + " z", markdown=True))
