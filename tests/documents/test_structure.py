import pytest

from promptclf.documents import parse_contract
from promptclf.documents.contract import contract_from
from promptclf.documents.extracted import Extracted, Heading


@pytest.mark.parametrize(
    ("opening", "parties"),
    [
        (
            'This Agreement (the "Agreement") is between Acme, Inc., an Ohio corporation ("Seller"), and Jo Bloggs '
            '("Buyer"), as of May 1 (the "Effective Date"). Seller and Zed Ltd. ("Agent") shall ship.',
            [("Acme, Inc.", "Seller"), ("Jo Bloggs", "Buyer")],
        ),
        (
            "BETWEEN:\n\n(1) ACME (UK) LIMITED of 1 High Street, formed in England and Wales (the Supplier); and\n\n"
            "(2) Bank of Utopia plc (the 'Bank').",
            [("ACME (UK) LIMITED", "Supplier"), ("Bank of Utopia plc", "Bank")],
        ),
        (
            'This is made among Alpha LLC ("A"), Beta GmbH ("B") and [Name], hereinafter called "Guarantor".',
            [("Alpha LLC", "A"), ("Beta GmbH", "B"), ("[Name]", "Guarantor")],
        ),
        (
            'Acme Corp., a Texas corporation (the "Company"), hires Zed, L.P. ("Agent").',
            [("Acme Corp.", "Company"), ("Zed, L.P.", "Agent")],
        ),
        (
            'LEASE BETWEEN ACME LLC AND ZED LTD\n\nThis is between Acme LLC, of Halle (Saale) ("Owner"), and Zed Ltd '
            '(each a "Recipient").',
            [("Acme LLC", "Owner"), ("Zed Ltd", None)],
        ),
        ("Landlord: Acme, Inc.\n\nTenant: Zed Foods LLC", [("Acme, Inc.", "Landlord"), ("Zed Foods LLC", "Tenant")]),
        ("In a conflict between the Cover Page and the Standard Terms, the first wins.", []),
        ("Disputes between the parties go to the courts of Ohio.", []),
    ],
)
def test_parties(opening, parties):
    contract = parse_contract(opening)
    assert [(party.name, party.alias) for party in contract.parties] == parties
    assert all(contract.text[party.start : party.end] == party.name for party in contract.parties)


def test_a_list_of_exhibits_is_not_the_exhibits():
    text = """1. These are attached.
Exhibit A - Prices
Exhibit B - Sites
2. Buyer shall pay as in Exhibit A.
EXHIBIT A
Prices
1. Prices rise each year.
EXHIBIT A
2. They never fall.
Schedule 2.1: Staff
Seller employs two people."""
    contract = parse_contract(text)
    assert [(exhibit.number, exhibit.heading) for exhibit in contract.exhibits] == [
        ("Exhibit A", "Prices"),
        ("Schedule 2.1", "Staff"),
    ]
    assert contract.references[0].target == contract.exhibits[0]
    assert [section.number for section in contract.sections[:5]] == [
        "1",
        "2",
        "Exhibit A",
        "Exhibit A 1",
        "Exhibit A 2",
    ]


def test_a_heading_style_on_a_whole_paragraph_hides_no_sentence():
    text = "How we bill you\n\n1.1 Buyer shall pay. Seller shall ship."
    contract = contract_from(Extracted(text, headings=(Heading(0, 15, 1), Heading(17, len(text), 2))), "a")
    assert [clause.kind for clause in contract.clauses] == ["heading", "sentence", "sentence"]


def test_the_name_of_a_statute_ends_no_sentence():
    text = "Minn. Stat. 80C.21 and 18 C.F.R. Part 358 apply under 15 U.S.C. 78 et seq. Buyer shall comply."
    assert [clause.text[-7:] for clause in parse_contract(text).clauses] == ["et seq.", "comply."]


@pytest.mark.parametrize(
    ("heading", "label", "cited"),
    [
        ("ARTICLE TWO\n\nPAYMENT", "Article Two", "Article 2"),
        ("ARTICLE II\n\nPAYMENT", "Article II", "Article Two"),
        ("Section II.01 Payment.", "II.01", "Section 2.1"),
        ("2 - PAYMENT", "2", "Section 2"),
    ],
)
def test_other_ways_to_number(heading, label, cited):
    contract = parse_contract(f"1. Seller shall ship.\n\n{heading}\n\nBuyer shall pay.")
    assert contract.clauses[-1].section == label
    assert [section.number for section in contract.cited_by(cited)] == [label]


def test_a_bare_citation_opens_no_section():
    contract = parse_contract("1. Fees. See Section 2.\n2. Buyer shall pay.")
    assert [section.number for section in contract.sections] == ["1", "2"]


@pytest.mark.parametrize("box", ["[ x ]", "[    ]", "( x )", "☒"])
def test_a_check_box_stays_with_its_words_and_names_no_section(box):
    options = [f"{box}\tPay by Invoice", f"{box}\tBuyer shall pay within [  ] days."]
    contract = parse_contract("\n\n".join(["Seller shall ship.", "Payment", *options]))
    assert [(clause.section, clause.text) for clause in contract.clauses[2:]] == [("Payment", text) for text in options]


def test_markdown_lists_are_numbered_as_they_are_shown():
    text = "1. Buyer shall pay ~~ten~~ five.\n1. Seller shall:\n   1. ship; and\n   1. insure.\n1. It shall end."
    contract = parse_contract(text, markdown=True)
    assert [clause.section for clause in contract.clauses] == ["1", "2", "2.1", "2.2", "3"]
    assert contract.clauses[0].plain == "Buyer shall pay five."


def test_a_long_heading_is_not_repeated_whole_under_it():
    contract = parse_contract("# " + "Fees " * 1000 + "\n\nBuyer shall pay.", markdown=True)
    assert [len(clause.section) for clause in contract.clauses] == [300, 300]
    assert contract.clauses[0].plain.count("Fees") == 1000


def test_a_lone_asterisk_in_markdown_pairs_with_no_later_one():
    text = "Fees *net of tax are due *at once*.\n\nPrices *may change.\n\nBuyer shall pay the price*."
    assert [clause.plain for clause in parse_contract(text, markdown=True).clauses] == [
        *("Fees *net of tax are due at once.", "Prices *may change.", "Buyer shall pay the price*."),
    ]
