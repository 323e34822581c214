import random

import pytest

from promptclf import Task
from promptclf.documents import parse_contract
from promptclf.errors import SettingError
from promptclf.models import Reply
from promptclf.review.context import ReviewContext
from promptclf.review.risks import RisksCheck, passages, settling
from promptclf.review.risks.catalogue import clause_types
from promptclf.review.risks.scorer import Scorer, shipped_scorer
from promptclf.review.risks.signals import CUES, _cue_file
from promptclf.review.risks.units import find_units
from promptclf.review.term import TermCheck

OPENING = (
    "WIDGET SUPPLY AGREEMENT\n\nThis Agreement is made as of March 3, 2021 by and between Acme Widgets, Inc., an Ohio "
    'corporation ("Supplier"), and Brill Stores LLC, a Texas limited liability company ("Buyer").'
)
CLAUSES = {
    "Uncapped Liability": "Except for breach of confidentiality, gross negligence or willful misconduct, neither party "
    "shall be liable for any indirect or consequential damages.",
    "Non-Compete": "During the Term and for two years thereafter, Buyer shall not, directly or indirectly, sell or "
    "distribute any product that competes with the Products in the Territory.",
    "Exclusivity": "Supplier appoints Buyer as its exclusive distributor of the Products in the Territory.",
    "Change Of Control": "Supplier may terminate this Agreement upon written notice if Buyer undergoes a change of "
    "control.",
    "Termination For Convenience": "Either party may terminate this Agreement without cause on 60 days' notice.",
    "Liquidated Damages": "If Buyer terminates early, Buyer shall pay Supplier $50,000 as liquidated damages and not "
    "as a penalty.",
    "Governing Law": "This Agreement is governed by the laws of the State of Ohio.",
    "Revenue/Profit Sharing": "Buyer shall pay Supplier a royalty of five percent (5%) of Net Sales.",
}
PLAIN = [f"Supplier shall pack each {thing} in a clean box and label it." for thing in "abcdefghijklmnop"]


def contract_with(*clauses):
    return parse_contract("\n\n".join([OPENING, *(f"{n}. {text}" for n, text in enumerate(clauses, 1))]))


def review(*clauses, model=None, **settings):
    return RisksCheck(**settings).run(ReviewContext(contract_with(*clauses), model=model, store=False))


def texts(outcome, label):
    return [finding.text for finding in outcome.findings if finding.label == label]


def test_each_type_is_found_at_its_clause_with_the_risks_first():
    outcome = review(*PLAIN, *reversed(CLAUSES.values()))
    for label, clause in CLAUSES.items():
        assert texts(outcome, label)[0].endswith(clause)
    concerns = [finding.concern for finding in outcome.findings]
    assert concerns == sorted(concerns, reverse=True) and concerns[0] and not concerns[-1]
    assert outcome.findings[0].label == "Uncapped Liability"


def test_the_title_and_the_date_are_short_spans():
    outcome = review(*PLAIN)
    assert texts(outcome, "Document Name") == ["WIDGET SUPPLY AGREEMENT"]
    assert texts(outcome, "Agreement Date") == ["March 3, 2021"]
    assert all(name in " ".join(texts(outcome, "Parties")) for name in ("Acme Widgets", "Brill Stores"))


@pytest.mark.parametrize(
    "date", ["3rd day of March, 2021", "3 March 2021", "Sept. 3, 2021", "03/03/21", "2021-03-03", "March __, 20__"]
)
def test_dates_are_units_but_section_numbers_are_not(date):
    contract = parse_contract(f"Under Section 1.2.10.4, Buyer may sign on {date} in Ohio.")
    assert [contract.text[unit.start : unit.end] for unit in find_units(contract) if unit.form == "date"] == [date]


@pytest.mark.parametrize(
    "clause",
    [
        PLAIN[0],
        "The courts of Ohio have exclusive jurisdiction over any dispute.",
        "Either party may terminate this Agreement if the other fails to cure a material breach within 30 days.",
        "The Recipient shall keep the Confidential Information secret and return it on request.",
        "Tenant shall keep the Premises in good repair and pay the rent on the first day of each month.",
    ],
)
def test_ordinary_clauses_are_no_risks(clause):
    assert [finding.label for finding in review(clause).findings if finding.concern] == []


def test_a_type_is_missing_only_where_it_is_expected():
    assert set(review(*PLAIN).missing) == {"Governing Law", "Anti-Assignment", "Expiration Date"}
    missing = review(*PLAIN, CLAUSES["Governing Law"], CLAUSES["Revenue/Profit Sharing"]).missing
    assert "Audit Rights" in missing and "Governing Law" not in missing
    extract = review(PLAIN[0])
    assert extract.missing == [] and "short" in extract.note


@pytest.mark.parametrize(
    ("clause", "concern"),
    [
        ("Neither party may terminate this Agreement for convenience.", False),
        ("Neither party may terminate this Agreement for convenience in the first year.", True),
        ("Nothing in this Agreement grants Buyer any exclusive right to sell the Products.", False),
        ("Buyer shall not be required to pay any termination fee or penalty.", False),
        ("Buyer is not obligated to purchase any minimum quantity of Products.", False),
        ("A change of control of Buyer shall not require Supplier's consent.", False),
        ("Buyer shall have no right of first refusal.", False),
        ("Supplier grants Buyer a revocable, non-perpetual license to use the Marks.", False),
    ],
)
def test_a_risk_that_is_ruled_out_is_no_concern(clause, concern):
    findings = review(clause, "Buyer shall not challenge or contest the validity of Supplier's trademarks.").findings
    risks = [f for f in findings if f.text.endswith(clause) and clause_types()[f.label].risk]
    assert {(f.concern, "rule this out" in f.reason) for f in risks} == {(concern, not concern)}
    assert findings[0].concern


def test_a_type_whose_wording_is_there_is_not_called_missing():
    terms = (
        "You may not transfer your rights under these Terms.",
        "Your subscription automatically renews each month.",
        "You grant us a worldwide license to use your content.",
    )
    assert set(review(*PLAIN, *terms).missing) == {"Governing Law", "Cap On Liability"}
    assert review(*PLAIN, *terms, "We aren't liable for lost profits.").missing == ["Governing Law"]


def test_nothing_is_missing_from_a_text_in_another_language():
    text = "\n\n".join(f"Der Mieter zahlt die Miete für Raum {n}. Es gilt deutsches Recht." for n in range(20))
    outcome = RisksCheck().run(ReviewContext(parse_contract(text)))
    assert outcome.missing == [] and "English" in outcome.note


def test_a_list_is_one_passage():
    lead_in = "During the Term and for two years thereafter, Buyer shall not, directly or indirectly:"
    items = "(a) sell any product that competes with the Products; or\n\n(b) engage in any competing business."
    [text] = texts(review(f"{lead_in}\n\n{items}", *PLAIN), "Non-Compete")
    assert lead_in in text and items in text


def test_findings_point_at_the_text_whatever_it_is():
    draw = random.Random(0)
    pieces = [OPENING, *CLAUSES.values(), "AGREEMENT", "1 May 2020", "(a)", "4.2", "契約", "***", "shall not:", "____"]
    for size in range(30):
        text = "".join(draw.choice(pieces) + draw.choice([" ", "\n", "\n\n", "\f"]) for _ in range(size))
        context = ReviewContext(parse_contract(text))
        for finding in (*RisksCheck().run(context).findings, *TermCheck().run(context).findings):
            assert finding.text and context.contract.text[finding.start : finding.end] == finding.text
            assert passages.LEAST <= finding.score <= 1 and finding.reason


def test_the_data_files_and_the_weights_agree_with_the_task():
    labels = Task.load("cuad").labels
    assert shipped_scorer().labels == labels and sorted(clause_types()) == sorted(labels)
    assert all(set(kind.expected) <= set(labels) for kind in clause_types().values() if type(kind.expected) is list)
    for label, cues in _cue_file().items():
        assert label in labels and all(len(patterns) <= CUES[side] for side, patterns in cues.items())


def test_a_contract_is_scored_once_for_both_checks(monkeypatch):
    calls, score = [], Scorer.score
    monkeypatch.setattr(Scorer, "score", lambda self, contract: calls.append(1) or score(self, contract))
    context = ReviewContext(contract_with(*CLAUSES.values()))
    RisksCheck().run(context)
    TermCheck().run(context)
    assert len(calls) == 1


class TestSettling:
    @pytest.fixture(autouse=True)
    def doubt_what_is_found(self, monkeypatch):
        monkeypatch.setattr(settling, "DOUBT", (0.5, 1))

    def test_the_cross_encoder_moves_a_doubtful_score_and_the_model_is_not_asked(self, scripted, monkeypatch):
        monkeypatch.setattr(settling, "DOUBT", (0, 1))
        model, clause = scripted(), "Buyer shall not sell goods that compete with Supplier's."
        alone, weighed = review(clause), review(clause, model=model)
        assert [f.label for f in weighed.findings if f.concern] == ["Non-Compete"] and not model.asked
        assert weighed.findings[0].score > alone.findings[0].score
        assert "second model" in weighed.method and "second model" not in alone.method

    def test_a_passage_that_denies_the_type_lowers_it(self):
        context = ReviewContext(parse_contract("Buyer is free to compete with Supplier."))
        found, doubt = passages.found_in(context)["Non-Compete"], clause_types()["Non-Compete"].doubt
        assert settling.shifted(found, doubt, settling.entailment_odds(found, doubt)).evidence < found.evidence

    def test_the_setting(self):
        assert texts(review(CLAUSES["Exclusivity"], settle=True), "Exclusivity")
        with pytest.raises(SettingError, match="true or false"):
            RisksCheck(settle="yes")

    def test_the_model_decides(self, scripted):
        model = scripted(yes=0.8)
        outcome = review(CLAUSES["Exclusivity"], model=model, settle=True)
        first = outcome.findings[0]
        assert (first.label, first.stage, first.score) == ("Exclusivity", "verdict", pytest.approx(0.8))
        assert outcome.read["verdict"] == 1 and CLAUSES["Exclusivity"] in model.asked[0].messages[-1].content
        assert not texts(review(CLAUSES["Exclusivity"], model=scripted(yes=0.2), settle=True), "Exclusivity")

    def test_a_failed_request_is_a_failed_finding(self, scripted):
        model = scripted()
        model.reply = lambda request: Reply(status="refused", error="No.")
        first = review(CLAUSES["Exclusivity"], model=model, settle=True).findings[0]
        assert (first.status, first.label, first.concern) == ("refused", None, False)

    def test_what_it_reads_is_capped(self, scripted, monkeypatch):
        monkeypatch.setattr(settling, "WORDS", 14)
        model = scripted()
        review(*CLAUSES.values(), model=model, settle=True)
        asked = " ".join(request.messages[-1].content for request in model.asked)
        assert CLAUSES["Exclusivity"] in asked and CLAUSES["Non-Compete"] not in asked
