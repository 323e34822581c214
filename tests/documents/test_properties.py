from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promptclf.documents import parse_contract

FRAGMENTS = [
    *[" ", " ", "    ", "\n", "\n\n", "\r\n", "\n" * 6, "\t", "\f", "\xa0", "\u200b", ".", ":", "; and", ","],
    *["1.", "2.1", "(a)", "(i)", "(ii)", "A.", "-", "•", "7", "- 2 -", "ARTICLE II", "Section 2.1", "Exhibit A"],
    *["Buyer shall pay", "Term", "Inc.", '"Fee" means', "By: /s/", "TABLE OF CONTENTS", "Page 1 of 2", "-----"],
    *["# ", "**", "_", "> ", "[a](b)", "<br>", "&amp;", "&nbsp;", "&#10;", "`", "|", "\\"],
]


def check(text: str, markdown: bool) -> None:
    contract = parse_contract(text, markdown=markdown)
    for part in (*contract.clauses, *contract.references):
        assert contract.text[part.start : part.end] == part.text != ""
    for first, second in pairwise(contract.clauses):
        assert first.end <= second.start
    assert "".join("".join(clause.text for clause in contract.clauses).split()) == "".join(contract.text.split())
    for clause in contract.clauses:
        assert clause.plain == " ".join(clause.plain.split())
        assert clause.plain or clause.kind != "sentence"
        assert all(lead.end <= clause.start for lead in clause.lead_in)
    for span in (*contract.sections, *contract.definitions):
        assert 0 <= span.start < span.end <= len(contract.text)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join) | st.text(), st.booleans())
def test_clauses_match_their_offsets_and_cover_the_text(text: str, markdown: bool) -> None:
    check(text, markdown)


@pytest.mark.parametrize("unit", [".", " ", ". ", "a", "9", "*", "(", "(i) x:\n", "Sections 1, "])
def test_long_repetition(unit: str) -> None:
    check("A " + unit * (6000 // len(unit)) + " z", markdown=True)
