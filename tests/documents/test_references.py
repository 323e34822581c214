import pytest

from promptclf.documents import parse_contract

TEXT = """ARTICLE IV SALE
Section 4.1 Seller shall under this Supply Agreement:
(a) ship; and
(b) insure what clause (a) covers.
Section 4.2 Buyer shall pay, subject to Section 409A of the Code and Section 9.
EXHIBIT A
4.1 Prices are fixed.
4.3 Section 4.1 binds Seller, as does Section 4.1 of the Agreement.
"""


@pytest.mark.parametrize(
    ("citation", "numbers"),
    [
        ("Sections 4.1 and 4.2", ["4.1", "4.2"]),
        ("Section 4.1 (Sale), 4.2", ["4.1", "4.2"]),
        ("clause 4.1(a) or (b)", ["4.1(a)", "4.1(b)"]),
        ("Section 4.1(a)(ii) and (b)", ["4.1(a)", "4.1(b)"]),
        ("Section 4.1(a)(i), (b)(ii)", ["4.1(a)", "4.1(b)"]),
        ("Section 4.1(a)(i) and (ii)", ["4.1(a)"]),
        ("Section 4.2(c)", ["4.2"]),
        ("Article IV", ["Article IV"]),
        ("Article 4 and 30 days", ["Article IV"]),
        ("Exhibit A", ["Exhibit A"]),
        ("Section 4.1 of Exhibit A", ["Exhibit A 4.1", "Exhibit A"]),
        ("Section 4.2 of the Supply Agreement", ["4.2"]),
        ("Section 4.2 of the Loan Agreement", []),
        ("15 U.S.C. § 4.2", []),
        ("Schedule Delays", []),
    ],
)
def test_cited_by(citation: str, numbers: list[str]) -> None:
    assert [section.number for section in parse_contract(TEXT).cited_by(f"See {citation}.")] == numbers


def test_references_resolve_from_where_they_stand() -> None:
    contract = parse_contract(TEXT)
    assert [(r.text, r.target and r.target.number, r.external) for r in contract.references] == [
        ("clause (a)", "4.1(a)", False),
        ("Section 409A", None, True),
        ("Section 9", None, False),
        ("Section 4.1", "Exhibit A 4.1", False),
        ("Section 4.1", "4.1", False),
    ]
    assert contract.references_in(TEXT.index("Buyer"), TEXT.index("EXHIBIT")) == list(contract.references[1:3])
