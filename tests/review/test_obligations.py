import random

import pytest
import yaml

from promptclf import Task, review_contract
from promptclf.documents import parse_contract, read_contract
from promptclf.errors import SettingError
from promptclf.review.context import ReviewContext
from promptclf.review.obligations import EACH, ObligationsCheck, find_party
from promptclf.review.obligations.kinds import CUES, OTHER

OPENING = (
    'This Lease is between Acme Holdings, Inc., an Ohio corporation ("Landlord"), and Acme Bakery LLC ("Tenant").\n\n'
)
MUST, MUST_NOT, MAY = "Obligation", "Prohibition", "Permission"
RIGHT, NEED_NOT, NO_RIGHT = "Entitlement", "No obligation", "No entitlement"
MODALITIES = {
    "Tenant shall pay the rent.": {("Tenant", MUST)},
    "TENANT SHALL NOT KEEP ANIMALS IN THE SHOP.": {("Tenant", MUST_NOT)},
    "The Lessee agrees not to sublet.": {("Tenant", MUST_NOT)},
    "Tenant, its successors and assigns, shall keep the shop clean.": {("Tenant", MUST)},
    "Tenant, at its own cost, will promptly repair the door.": {("Tenant", MUST)},
    "Tenant shall, if Landlord asks, remove the sign.": {("Tenant", MUST)},
    "Tenant shall make no alterations.": {("Tenant", MUST_NOT)},
    "Tenant shall no longer use the yard.": {("Tenant", MUST_NOT)},
    "Tenant shall, without consent, not assign, sublet or share the shop.": {("Tenant", MUST_NOT)},
    "Tenant shall, not later than noon, open the shop.": {("Tenant", MUST)},
    "Tenant shall not later than noon open the shop.": {("Tenant", MUST)},
    "Tenant shall ensure no animal enters.": {("Tenant", MUST)},
    "Tenant shall burn No. 2 oil.": {("Tenant", MUST)},
    "Tenant shall receive no refund.": {("Tenant", NO_RIGHT)},
    "Tenant shall be entitled to no refund.": {("Tenant", NO_RIGHT)},
    "Tenant shall pay no fee for parking.": {("Tenant", NEED_NOT)},
    "Tenant shall not be charged for water.": {("Tenant", NEED_NOT)},
    "Landlord cannot guarantee a parking space.": {("Landlord", NEED_NOT)},
    "Tenant shall lock the doors and not copy the keys.": {("Tenant", MUST), ("Tenant", MUST_NOT)},
    "Tenant shall pay the rent, and Landlord may enter.": {("Tenant", MUST), ("Landlord", MAY)},
    "Tenant shall not drill the walls but may paint them.": {("Tenant", MUST_NOT), ("Tenant", MAY)},
    "Landlord and Tenant shall meet.": {("Landlord", MUST), ("Tenant", MUST)},
    "Neither Landlord nor Tenant shall record this Lease.": {("Landlord", MUST_NOT), ("Tenant", MUST_NOT)},
    "Neither party may assign this Lease.": {(EACH, MUST_NOT)},
    "The Receiving Party shall keep the plans secret.": {(EACH, MUST)},
    "Landlord shall have the right, but not the obligation, to enter.": {("Landlord", RIGHT)},
    "Landlord hereby grants to Tenant a licence to use the yard.": {("Tenant", RIGHT)},
    "Landlord is not required to heat the yard.": {("Landlord", NEED_NOT)},
    "In no event shall Landlord be liable for lost profits.": {("Landlord", NEED_NOT)},
    "In no event shall Landlord's liability exceed the rent.": {("Landlord", NEED_NOT)},
    "Tenant shall not be entitled to a refund.": {("Tenant", NO_RIGHT)},
    "Tenant waives trial by jury.": {("Tenant", NO_RIGHT)},
    "Rent shall be paid by Tenant.": {("Tenant", MUST)},
    "Rent shall be paid to Landlord at the rate set by Landlord.": {("Tenant", MUST)},
    "This Lease may not be assigned by Tenant.": {("Tenant", MUST_NOT)},
    "Repairs to the roof shall be at Landlord's sole expense.": {("Landlord", MUST)},
    "The keys shall be returned.": {(None, MUST)},
    "Nothing in this Lease shall prevent Landlord from selling.": {("Landlord", MAY)},
    "Tenant needs the consent of Landlord, which shall not be unreasonably withheld.": {("Landlord", MUST_NOT)},
    "If Tenant shall leave early, it shall pay a fee.": {("Tenant", MUST)},
    "If Tenant shall leave, Landlord may relet.": {("Landlord", MAY)},
    "Tenant shall obey such rules as Landlord may make.": {("Tenant", MUST)},
    "Tenant shall obey any rules Landlord may make.": {("Tenant", MUST)},
    "Landlord may end this Lease if: (a) Tenant shall leave; or (b) Tenant shall sublet.": {("Landlord", MAY)},
    "Tenant agrees that Landlord may enter.": {("Landlord", MAY)},
    '"Rent" shall mean all that Tenant must pay.': set(),
    "This Lease shall be governed by the laws of Ohio.": set(),
    "This Lease may be executed by the parties in counterparts.": set(),
    "Tenant shall be deemed to have accepted the shop.": set(),
    "The duties of Landlord and Tenant shall survive.": set(),
    "Tenant's option shall expire on May 1.": set(),
    "A third party may inspect the shop.": set(),
}


def review(text, party=None, opening=OPENING):
    context = ReviewContext(parse_contract(opening + text), party=party)
    return ObligationsCheck().run(context).findings, context


@pytest.mark.parametrize(("sentence", "expected"), MODALITIES.items())
def test_party_and_modality(sentence, expected):
    assert {(finding.party, finding.label) for finding in review(sentence)[0]} == expected


@pytest.mark.parametrize(
    ("sentence", "deadline"),
    [
        ("Tenant shall pay within thirty (30) days of receipt, in cash.", "within thirty (30) days of receipt"),
        ("Tenant shall leave no later than 1 May.", "no later than 1 May"),
        ("Rent is due on or before the first day of each month.", "on or before the first day of each month"),
        ("Within 5 business\ndays after a fire, Tenant shall report it.", "Within 5 business\ndays after a fire"),
        ("Tenant may leave on 60 days' prior written notice.", "60 days' prior written notice"),
        ("Tenant shall vacate by March 31, 2030 and return the keys.", "by March 31, 2030"),
        ("If Tenant does not pay within 10 days, Landlord may enter.", None),
        ("Landlord may enter if Tenant does not pay within 10 days.", None),
        ("Tenant shall keep its books for three years.", None),
    ],
)
def test_deadlines(sentence, deadline):
    [finding], _ = review(sentence)
    assert (finding.deadline and finding.deadline.text) == deadline


@pytest.mark.parametrize(
    ("sentence", "label", "gist"),
    [
        ("We’ll notify you.", MUST, "We will notify you."),
        ("You're responsible for your data.", MUST, "You're responsible for your data."),
        ("We aren't liable for loss.", NEED_NOT, "We aren't liable for loss."),
        ("You don't have to pay.", NEED_NOT, "You do not have to pay."),
        ("You can't resell it.", MUST_NOT, "You cannot resell it."),
        ("You shall not only pay but also report.", MUST, "You shall not only pay but also report."),
    ],
)
def test_contractions_and_the_gist(sentence, label, gist):
    findings, _ = review(sentence, opening="You must not use robots. We may terminate your account.\n\n")
    assert [(f.label, f.reason) for f in findings if f.text == sentence] == [(label, gist)]


def test_each_party_keeps_its_own_deadline():
    findings, _ = review("Tenant shall report leaks within 2 days, and Landlord shall fix them within 9 days.")
    assert {f.party: f.deadline.text for f in findings} == {"Tenant": "within 2 days", "Landlord": "within 9 days"}


def test_list_items_take_their_lead_ins_party_modality_and_deadline():
    findings, _ = review(
        "1. Tenant shall not:\n\n(a) keep animals; or\n\n(b) sublet the shop.\n\n"
        "2. Landlord shall, within 7 days:\n\n(a) insure the shop; and\n\n(b) not enter at night.\n\n"
        "3. Landlord may terminate this Lease if:\n\n(a) Tenant is late; or\n\n(b) the shop burns down."
    )
    assert [(f.section, f.party, f.label) for f in findings] == [
        ("2(a)", "Landlord", MUST),
        ("2(b)", "Landlord", MUST_NOT),
        ("3", "Landlord", MAY),
        ("1(a)", "Tenant", MUST_NOT),
        ("1(b)", "Tenant", MUST_NOT),
    ]
    assert (findings[0].deadline.text, findings[0].kind) == ("within 7 days", "Insurance")
    assert findings[-1].reason == "Tenant shall not sublet the shop."


def test_an_unnamed_payer_is_the_party_that_pays_elsewhere():
    fee = "The late fee shall be paid in cash."
    [alone], _ = review(fee)
    inferred = review(f"Tenant shall pay the rent. Tenant shall pay the taxes. {fee}")[0][-1]
    assert (alone.party, inferred.party) == (None, "Tenant")
    assert "inferred" in inferred.reason and "inferred" not in alone.reason


def test_kinds():
    findings, _ = review(
        "1. Tenant shall, at its own expense, carry fire insurance.\n\n2. Tenant shall reimburse the repair costs.\n\n"
        "3. Confidentiality. Tenant shall return the plans.\n\n4. Tenant shall whistle.\n\n"
        "5. Tenant shall not work for a shop that competes."
    )
    kinds = ["Insurance", "Payment", "Confidentiality", OTHER, "Exclusivity and competition"]
    assert [finding.kind for finding in findings] == kinds
    assert [*yaml.safe_load(CUES.read_text("utf-8")), OTHER] == Task.load("commercial_obligation").labels


@pytest.mark.parametrize(
    ("text", "parties"),
    [
        ("Provider will host the site. Customer will pay the fees. The Board may meet.", ["Provider", "Customer"]),
        ("You must not use robots. We may terminate your account.", ["You", "We"]),
        (
            'This is between Zed Tools, Inc. ("Zed" or "Supplier") and Orb Foods Ltd. ("Buyer"). '
            "Supplier shall deliver. ZED shall provide parts. Supplier shall ship. Orb shall pay. Buyer shall pay.",
            ["Supplier"] * 3 + ["Buyer"] * 2,
        ),
        (
            "Recipient shall keep the plans safe. Recipient may use them. Discloser may ask Recipient for them.",
            ["Recipient", "Recipient", EACH],
        ),
        (
            "Each party may disclose plans. Recipient shall keep them. Recipient may use them. Recipient must ask.",
            [EACH] * 4,
        ),
    ],
)
def test_each_party_has_one_spelling(text, parties):
    assert [finding.party for finding in review(text, opening="")[0]] == parties


def test_the_users_side_comes_first():
    text = "Each party shall sign. Tenant shall pay. Landlord shall repair. Tenant may park."
    assert [finding.party for finding in review(text)[0]] == ["Landlord", "Tenant", "Tenant", EACH]
    findings, _ = review(text, party="acme bakery, l.l.c.")
    assert [finding.text.split()[-1] for finding in findings] == ["pay.", "park.", "sign.", "repair."]


def test_a_misspelt_party_fails_before_any_check_runs(scripted):
    model, contract = scripted(), parse_contract(OPENING + "Tenant shall use reasonable efforts to pay promptly.")
    with pytest.raises(SettingError, match="not a party"):
        review_contract(contract, "ambiguity,obligations", party="Tennant", model=model, method="direct", store=False)
    assert not model.asked


def test_find_party():
    contract = parse_contract(OPENING + "Tenant shall pay.")
    names = ["LANDLORD", "the Lessor", "Acme Holdings Inc", "acme holdings"]
    assert {find_party(contract, name) for name in names} == {"Landlord"}
    for name, problem in [("Acme", "more than one"), ("Zed", "not a party"), (" ", "not a party")]:
        with pytest.raises(SettingError, match=rf"{problem}.*Landlord \(Acme Holdings, Inc.\); Tenant \(Acme Bakery"):
            find_party(contract, name)
    with pytest.raises(SettingError, match="No parties"):
        find_party(parse_contract("The sky is blue."), "Acme")


def test_a_real_contract(example):
    findings = ObligationsCheck().run(ReviewContext(read_contract(example))).findings
    assert {finding.party for finding in findings} == {"Tickets", "MP3.com", EACH}
    leaving = next(f for f in findings if (f.party, f.label, f.kind) == ("Tickets", MAY, "Term and termination"))
    assert " ".join(leaving.deadline.text.split()) == "thirty (30) days' notice"


def test_any_words_give_findings_that_point_at_the_text():
    generator, labels = random.Random(0), Task.load("deontic").labels
    phrases = [*" ".join(MODALITIES).split(), *"():;,@#İ", "within 5 days", "by May 1", "\n\n(a)", ":\n\n(a)", "[**]"]
    findings, context = review("\n\n".join(" ".join(generator.choices(phrases, k=25)) for _ in range(300)))
    assert len(findings) > 50
    assert len({(f.start, f.party, f.label) for f in findings}) == len(findings)
    for finding in findings:
        assert finding.label in labels and finding.reason and not finding.concern
        for span in filter(None, [finding, finding.deadline, *finding.related]):
            assert context.contract.text[span.start : span.end] == span.text
