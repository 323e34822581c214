"""The topics check, with its shipped weights."""

from itertools import pairwise
from random import Random

import pytest

from promptclf import Task
from promptclf.documents import parse_contract
from promptclf.review.context import ReviewContext
from promptclf.review.topics import TopicsCheck
from promptclf.review.topics.headings import hinted, named

LAW = "This Agreement shall be governed by and construed in accordance with the laws of the State of Ohio."
COPIES = "This Agreement may be executed in counterparts, each of which is an original. Together they are one document."
DELIVERY = "Supplier shall ship the Products to the Buyer's warehouse by the delivery date in each purchase order."
VAGUE = "Each party shall do what this section requires within thirty days after it is asked by the other party."


def findings(text):
    return TopicsCheck().run(ReviewContext(parse_contract(text))).findings


def test_a_finding_is_a_whole_provision_with_its_heading():
    parts = [
        '1. Definitions\n\n1.1 Term. "Term" means the first year.\n\n1.2 "Products" means the listed goods.',
        f"2. Delivery. {DELIVERY} It shall pack:\n\n(a) the bolts; and\n\n(b) the nuts.",
        f"3. Insurance. {VAGUE}",
        "4. Miscellaneous",
        f"4.1 {COPIES}",
        f"4.2 Choice of Law. {LAW}",
    ]
    found = findings("\n\n".join(parts))
    assert [(f.label, f.reason, f.stage) for f in found] == [
        ("Definitions", "Definitions", "rules"),
        ("General", "Delivery", "scorer"),
        ("Insurances", "Insurance", "rules"),
        ("Counterparts", None, "scorer"),
        ("Governing Laws", "Choice of Law", "scorer"),
    ]
    assert [f.text for f in found] == [parts[0].partition("\n\n")[2], *parts[1:3], *parts[4:]]
    assert not any(f.concern or f.statement for f in found)


def test_a_heading_above_hints_at_the_topic_but_the_contracts_title_does_not():
    [under] = findings(f"7. Books and Records\n\n7.1 {VAGUE}")
    assert under.label in ("Records", "Books")
    found = findings(f"INSURANCE AGREEMENT\n\n{DELIVERY}\n\n{COPIES}\n\n{LAW}")
    assert [(f.label, f.text) for f in found] == [
        ("General", DELIVERY),
        ("Counterparts", COPIES),
        ("Governing Laws", LAW),
    ]


@pytest.mark.parametrize(
    ("heading", "name", "hints"),
    [
        ("TAX", "Taxes", ["Taxes"]),
        ("Change of Control", "Change In Control", ["Change In Control"]),
        ("Term", "Terms", ["Terms"]),
        ("Terms", None, []),
        ("Payment Terms", None, ["Payments"]),
        ("Non-Disclosure", None, ["Confidentiality", "Disclosures"]),
        ("General", None, []),
        ("Supply Agreement", None, []),
        ("4.2", None, []),
    ],
)
def test_headings(heading, name, hints):
    assert (named(heading), hinted(heading)) == (name, hints)


@pytest.mark.parametrize("seed", range(10))
def test_provisions_are_in_order_and_hold_each_sentence_once(seed):
    random = Random(seed)
    openings = ["", "", "1. ", "2. Fees. ", "2.1 ", "(a) ", "(b) Notices. ", "ARTICLE 3\n\n", "Definitions\n\n"]
    bodies = [LAW, COPIES, DELIVERY, " ".join([VAGUE] * 15), "The Supplier shall do the following:"]
    contract = parse_contract("\n\n".join(random.choice(openings) + random.choice(bodies) for _ in range(25)))
    context = ReviewContext(contract)
    found = TopicsCheck().run(context).findings
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert all(contract.text[f.start : f.end] == f.text and 0 < f.score <= 1 for f in found)
    assert {f.label for f in found} <= set(Task.load("ledgar").labels)
    assert all(any(f.start <= s.start and s.end <= f.end for f in found) for s in context.sentences)
