import textwrap

import pytest

from promptclf.documents import parse_contract


def sentences(text: str, markdown: bool = False) -> list[str]:
    return [clause.plain for clause in parse_contract(text, markdown=markdown).clauses if clause.kind == "sentence"]


def kinds(text: str) -> list[tuple[str, str]]:
    return [(clause.kind, clause.plain) for clause in parse_contract(text).clauses]


SENTENCES = [
    "Acme Inc. shall deliver Order No. 5 under Section 4.2(a) to Mr. J. Smith of U.S. Bank by 5 p.m. Eastern Time.",
    "The prices are listed in Exhibit A.",
    "Buyer shall pay within thirty (30) days, unless (a) the Goods are late; or (b) Seller waives Section 3.",
    "It may be paid in 2.5 equal parts each month.",
    "SELLER DISCLAIMS ALL WARRANTIES, EXPRESS OR IMPLIED, INCLUDING MERCHANTABILITY AND FITNESS FOR A PURPOSE.",
    "The Northern Regional Distribution Centre Manager keeps the records that Acme Holdings Limited asks for.",
]


def test_abbreviations_and_numbers_do_not_end_sentences() -> None:
    assert sentences(" ".join(SENTENCES)) == SENTENCES


@pytest.mark.parametrize("line_end", ["\n", "\n\n", "  ", "          "])
@pytest.mark.parametrize("width", range(56, 100, 4))
def test_wrapping_does_not_change_sentences(line_end: str, width: int) -> None:
    assert sentences(line_end.join(textwrap.wrap(" ".join(SENTENCES), width))) == SENTENCES


@pytest.mark.parametrize(
    "furniture",
    ["\n\n7\n\n", "\n   - 7 -\n", "\f", " Page 2 of 9 ", " 7\n\nSource: ACME, INC., 10-K, 3/1/2019\n\n\n\n\n\n"],
)
def test_page_furniture_does_not_split_a_sentence(furniture: str) -> None:
    first = "Seller shall ship. 6\n\n\n\n\n\n"
    assert sentences(f"{first}Buyer shall pay Acme{furniture}Holdings on time.") == [
        "Seller shall ship.",
        "Buyer shall pay Acme Holdings on time.",
    ]


def test_running_headers_go_but_repeated_sentences_stay() -> None:
    pages = [f"Fees cover all costs.\n\n{n}\n\nAcme Supply Agreement\n\n" for n in range(1, 5)]
    assert sentences("".join(pages)) == ["Fees cover all costs."] * 4
    assert not any(kind == "heading" for kind, _ in kinds("".join(pages)))


@pytest.mark.parametrize(
    "opening",
    ["3. Term of Agreement. ", "Section 3. Term of agreement. ", "3. TERM OF AGREEMENT ", "3.\tTerm of Agreement\n"],
)
def test_run_in_heading(opening: str) -> None:
    contract = parse_contract(opening + "This Agreement lasts a year.")
    assert [(clause.kind, clause.section) for clause in contract.clauses] == [("heading", "3"), ("sentence", "3")]
    assert contract.clauses[1].text == "This Agreement lasts a year."
    assert str(contract.sections[0].heading).lower() == "term of agreement"


@pytest.mark.parametrize(
    "text",
    [
        "NO REFUNDS.",
        "LICENSEE RELEASES LICENSOR FROM ALL CLAIMS.",
        "4. LICENSEE RELEASES LICENSOR FROM ALL CLAIMS.",
        "4. Payment due on receipt.",
        "Fee: $5,000 per month",
        "Title passes on delivery.",
        "Seller supports Buyer by:",
        "IN WITNESS WHEREOF, the parties sign below and shall each keep a copy.",
    ],
)
def test_terse_terms_are_sentences(text: str) -> None:
    assert kinds(text)[-1][0] == "sentence"


@pytest.mark.parametrize("gap", ["\n", "\n\n", "     "])
def test_lists_keep_their_lead_ins(gap: str) -> None:
    lines = ["4.2 Duties. Seller shall:", "(a) deliver:", "(i) the Goods; and", "(ii) Manuals;", "(b) insure them."]
    contract = parse_contract(gap.join([*lines, "4.3 Buyer shall pay."]))
    assert [(c.section, [lead.plain for lead in c.lead_in], c.plain) for c in contract.clauses[2:]] == [
        ("4.2(a)", ["Seller shall:"], "deliver:"),
        ("4.2(a)(i)", ["Seller shall:", "deliver:"], "the Goods; and"),
        ("4.2(a)(ii)", ["Seller shall:", "deliver:"], "Manuals;"),
        ("4.2(b)", ["Seller shall:"], "insure them."),
        ("4.3", [], "Buyer shall pay."),
    ]
    assert {clause.kind for clause in contract.clauses[1:]} == {"sentence"}
    section = contract.sections[0]
    assert contract.text[section.start : section.end] == gap.join(lines)


def test_i_is_a_letter_after_h_unless_ii_follows() -> None:
    start = "1. Seller shall:\n" + "".join(f"({letter}) ship;\n" for letter in "abcdefg")
    assert parse_contract(start + "(h) pack;\n(i) insure.").clauses[-1].section == "1(i)"
    assert parse_contract(start + "(h) pack:\n(i) boxes;\n(ii) crates.").clauses[-1].section == "1(h)(ii)"


def test_sections_that_start_in_mid_line() -> None:
    contract = parse_contract("ARTICLE I SALE 1.1 Goods. Seller shall ship. 1.2 Buyer shall pay under Sec. 1.1 Goods.")
    assert [(section.number, section.heading, section.level) for section in contract.sections] == [
        ("Article I", "SALE", 1),
        ("1.1", "Goods", 2),
        ("1.2", None, 2),
    ]


def test_headings_label_sections_that_have_no_numbers() -> None:
    contract = parse_contract("Payment\nBuyer shall pay.\nGoverning law\nOhio law applies.")
    assert [clause.section for clause in contract.clauses] == ["Payment"] * 2 + ["Governing law"] * 2


def test_a_whole_contract() -> None:
    text = """Exhibit 10.4
SUPPLY AGREEMENT
TABLE OF CONTENTS
1. Sale ........ 1
2. Order, delivery and acceptance ........ 2
The parties agree as follows:
1. Sale
Seller shall sell.
IN WITNESS WHEREOF, the parties have signed this Agreement.
ACME, INC.
By: /s/ ________
Title: President
EXHIBIT A
Prices
3. Prices rise each year."""
    clauses = parse_contract(text).clauses
    assert [clause.kind for clause in clauses] == [
        *["other", "heading", "contents", "contents", "contents", "sentence", "heading", "sentence"],
        *["signature"] * 4,
        *["heading", "sentence"],
    ]
    assert [(clause.section, clause.lead_in) for clause in (clauses[7], clauses[-1])] == [
        ("1", ()),
        ("Exhibit A 3", ()),
    ]


def test_markdown() -> None:
    text = """# Terms
## 2. Fees
**2.1.** Late Fees. Buyer shall pay *all* [fees](https://example.com/a.b) &amp; costs.

Seller will:
- ship the <b>Goods</b>
- bill [***] monthly

## What you may do
> You may copy it.
"""
    clauses = parse_contract(text, markdown=True).clauses
    assert [(clause.kind, clause.section, clause.plain) for clause in clauses] == [
        ("heading", "Terms", "Terms"),
        ("heading", "2", "Fees"),
        ("heading", "2.1", "Late Fees."),
        ("sentence", "2.1", "Buyer shall pay all fees & costs."),
        ("sentence", "2.1", "Seller will:"),
        ("sentence", "2.1", "ship the Goods"),
        ("sentence", "2.1", "bill [***] monthly"),
        ("heading", "What you may do", "What you may do"),
        ("sentence", "What you may do", "You may copy it."),
    ]
    assert clauses[6].lead_in == (clauses[4],)


def test_markdown_lists_nest_by_indent() -> None:
    text = "1. Service\n    1. Access. Customer may log in.\n2. Fees\n    1. Customer will pay.\n"
    assert [section.number for section in parse_contract(text, markdown=True).sections] == ["1", "1.1", "2", "2.1"]


def test_clauses_in() -> None:
    contract = parse_contract("Buyer shall pay. Seller shall ship.")
    first, second = contract.clauses
    assert contract.clauses_in(0, second.start) == [first]
    assert contract.clauses_in(first.end - 1, second.start + 1) == [first, second]
    assert contract.clauses_in(first.end, second.start) == contract.clauses_in(3, 3) == []


def test_a_first_item_on_the_lead_ins_line_introduces_the_rest() -> None:
    first, *rest = parse_contract("Seller shall: (a) ship;\n\n(b) pack; and\n\n(c) insure.").clauses
    assert [clause.lead_in for clause in rest] == [(first,), (first,)]


def test_stranded_numbers_do_not_split_a_sentence() -> None:
    assert sentences("No party is required\n\n2.\n\n3.\n\n4.\n\nto pay.") == ["No party is required to pay."]


def test_a_paragraph_with_no_full_stop_ends_at_the_next_number() -> None:
    text = "1.1\tSupplier will use reasonable efforts to provide the Services\n1.2\tCustomer may cancel."
    assert [clause.section for clause in parse_contract(text).clauses] == ["1.1", "1.2"]


def test_a_street_number_opens_no_section() -> None:
    contract = parse_contract("4. Notices go to:\nAcme Ltd.\n1 High Street\nSigned for and on behalf of Acme Ltd.")
    assert [section.number for section in contract.sections] == ["4"]
    assert contract.clauses[-1].kind == "signature"


def test_a_notice_of_redaction_run_into_the_text_is_not_a_sentence():
    notice = (
        "Certain identified information has been excluded because it is both not material and would likely cause "
        "competitive harm if publicly disclosed."
    )
    contract = parse_contract(f"Client shall pay the fees. {notice} Client may end the work on notice.")
    sentences = [clause.plain for clause in contract.clauses if clause.kind == "sentence"]
    assert sentences == ["Client shall pay the fees.", "Client may end the work on notice."]
