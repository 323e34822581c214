import pytest

from promptclf.documents import parse_contract
from promptclf.review.context import ReviewContext
from promptclf.review.term import TermCheck

FIRST = "The initial term of this Agreement shall commence on the Effective Date and continue for three (3) years."
OTHERS = "1. Goods. Supplier shall deliver the goods to Buyer.\n\n2. Payment. Buyer shall pay within 30 days."


def term(clause):
    return TermCheck().run(ReviewContext(parse_contract(f"{OTHERS}\n\n3. Term. {clause}")))


@pytest.mark.parametrize(
    ("clause", "label"),
    [
        (FIRST, "Fixed"),
        ("This Agreement shall expire on December 31, 2030, unless terminated earlier.", "Fixed"),
        (f"{FIRST} Buyer may renew this Agreement for an additional term of one year.", "Fixed"),
        (f"{FIRST} This Agreement shall not automatically renew.", "Fixed"),
        (f"{FIRST} It shall be renewed for additional one-year terms if the parties mutually agree.", "Fixed"),
        (f"{FIRST} Thereafter this Agreement renews automatically for successive one-year terms.", "Auto-renewing"),
        (
            f"{FIRST} The term shall be extended for successive one-year periods unless a party gives notice that it "
            "shall not be extended.",
            "Auto-renewing",
        ),
        (f"{FIRST} Thereafter, this Agreement shall continue from year to year.", "Auto-renewing"),
        ("This Agreement shall continue in effect until terminated by either party on 3 months' notice.", "Open-ended"),
        (f"{FIRST} This Agreement shall renew annually unless either party gives notice.", "Auto-renewing"),
        (
            f"{FIRST} If a party says that it shall not renew, it ends; otherwise it renews automatically.",
            "Auto-renewing",
        ),
        (f"{FIRST} If notice is not given this Agreement shall automatically renew for one year.", "Auto-renewing"),
        ("This Agreement shall continue indefinitely and shall not expire.", "Open-ended"),
        ("The term of this Agreement begins on the Effective Date and is perpetual.", "Open-ended"),
    ],
)
def test_the_label(clause, label):
    [finding] = term(clause).findings
    assert (finding.label, finding.concern) == (label, label == "Auto-renewing")
    assert finding.text in clause


@pytest.mark.parametrize(
    "clause",
    [
        "This Agreement won't auto-renew.",
        "This Agreement shall in no event be automatically renewed.",
        "This Agreement may not be automatically extended.",
        "This Agreement shall not be deemed to renew automatically.",
        "This Agreement shall not continue from year to year.",
        "This Agreement is not an evergreen contract.",
        "Neither this Agreement nor any Order shall automatically renew.",
        "Automatic renewal does not apply.",
        "This Agreement automatically expires unless extended by the parties.",
        "This Agreement renews only if both parties sign a renewal.",
    ],
)
def test_a_renewal_that_is_ruled_out_leaves_the_term_fixed(clause):
    assert [finding.label for finding in term(f"{FIRST} {clause}").findings] == ["Fixed"]


@pytest.mark.parametrize(
    ("notice", "period"),
    [
        ("gives notice at least ninety (90)\ndays before the end of the term", "at least ninety (90)\ndays before"),
        ("gives 60 days' written notice of non-renewal", "60 days' written notice"),
        ("gives notice of non-renewal at least [***] prior to the end of the term", "at least [***]"),
    ],
)
def test_the_notice_period_is_quoted_and_the_first_term_is_related(notice, period):
    renewal = f"This Agreement shall automatically renew for successive one (1) year terms unless a party {notice}."
    [finding] = term(f"{FIRST} {renewal}").findings
    assert finding.text == renewal and finding.deadline.text.startswith(period)
    assert [span.text for span in finding.related] == [FIRST]


@pytest.mark.parametrize("clause", ["Time is of the essence.", "This Agreement takes effect on the Effective Date."])
def test_no_term_is_no_finding(clause):
    outcome = term(clause)
    assert outcome.findings == [] and "No clause" in outcome.note
