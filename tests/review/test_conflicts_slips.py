import pytest

from promptclf.documents import parse_contract
from promptclf.review.conflicts import ConflictsCheck
from promptclf.review.conflicts.citations import broken_references
from promptclf.review.conflicts.terms import defined_twice
from promptclf.review.context import ReviewContext

CONTRACT = """This Agreement is between Acme, Inc. ("Seller") and Birch LLC ("Buyer").

1. Definitions
1.1 "Territory" means Canada and Mexico.
1.2 "Warranty Period" means the 12 months after delivery.
2. Sale
2.1 Seller shall: (a) pack the goods; and (b) ship them.
2.2 Buyer shall collect the goods, and then 2.3 Storage is at Buyer's risk.
3. General
3.1 {}
"""


@pytest.mark.parametrize(
    ("sentence", "broken"),
    [
        ("Section 2.7 survives.", ["Section 2.7"]),
        ("Fees are set by Section 9 of this Agreement.", ["Section 9"]),
        ("Sections 1.1, 1.4 and 2 survive.", ["1.4"]),
        ("Disputes are settled under Article VI.", ["Article VI"]),
        ("Seller must obey Section 2.1(d).", ["Section 2.1(d)"]),
        ("Seller must obey Section 2.1(b) and Article II.", []),
        ("Buyer must obey Section 2.3.", []),  # a number that the splitter missed
        ("Prices are in Exhibit C and in Section 7 of Schedule 2.", []),
        ("Seller must obey Section 8.1 or Section 8.2 of the Loan Agreement.", []),
        ("Section 7 (Obligations Net of Insurance Proceeds and of Any Other Amounts Due) to 9 of the Deed apply.", []),
        ("Seller must obey section 12 Pensions Act 2004 and Section 365(n).", []),
        ("Seller must obey Section 2.1.4.", []),  # no section is numbered so deep
        ("The lease is hereby amended by deleting Section 7.", []),
        ("Sections 7, 8 and 9 stay in force.", []),  # all absent, so another document's
    ],
)
def test_broken_references(sentence, broken):
    assert [found.text for found, _ in broken_references(parse_contract(CONTRACT.format(sentence)))] == broken


@pytest.mark.parametrize(
    ("sentence", "terms"),
    [
        ('"Territory" means Japan.', ["Territory"]),
        ('"Territory" means Canada, Mexico and Japan.', ["Territory"]),
        ('"Warranty Period" shall mean the 24 months after delivery.', ["Warranty Period"]),
        ('Seller repairs faults for two years (the "Warranty Period").', ["Warranty Period"]),
        ('Buyer may resell in Spain and Italy (the "Territory").', ["Territory"]),
        ('"Territory" means Canada and Mexico.', []),
        ('Buyer may resell in Mexico and Canada (the "Territory").', []),
        ('"Territory" has the meaning given in Section 1.1.', []),
        ('When used as a verb, "Territory" means to divide a market.', []),
        ('Prices are in Exhibit 4 ("Territory").', []),
        ('"Territory" means the lands listed in Section 1.1.', []),
        ('"Territory" includes any offshore platform.', []),
        ('For the purposes of this Section, "Territory" means Japan.', []),
        ('Seller ships.\n\nEXHIBIT A\n\n"Territory" means Japan.', []),
    ],
)
def test_terms_defined_twice(sentence, terms):
    assert [later.term for later, _ in defined_twice(parse_contract(CONTRACT.format(sentence)))] == terms


def test_slips_are_findings_by_rule():
    contract = parse_contract(CONTRACT.format('Section 2.7 survives. "Territory" means Japan.'))
    broken, twice = ConflictsCheck().run(ReviewContext(contract)).findings
    assert (broken.label, broken.text, broken.section) == ("Broken reference", "Section 2.7", "3.1")
    assert (twice.label, twice.section, twice.related[0].section) == ("Defined twice", "3.1", "1.1")
    assert {(f.score, f.score_source, f.stage, f.concern) for f in (broken, twice)} == {(1, "verdict", "rules", True)}
