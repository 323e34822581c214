"""A user's own task, model or classifier as a check."""

import pytest

from promptclf import PromptClassifier, Task, review_contract
from promptclf.classifiers.supervised import baseline
from promptclf.classifiers.windows import Windowed
from promptclf.documents import parse_contract
from promptclf.errors import ModelError, SettingError
from promptclf.models import Model, Reply
from promptclf.review.check import Check
from promptclf.review.context import ReviewContext
from promptclf.review.custom import CustomCheck

AUDIT = Task(name="audit_rights", question="may a party audit the other's books?")
CONTRACT = parse_contract(
    "1. The Seller shall deliver the goods.\n\n2. The Buyer may inspect:\n\n(a) the zebra ledgers; and\n\n"
    "(b) the warehouse.\n\n3. Fees are due monthly."
)
TEXTS = ["The buyer may inspect the zebra ledgers.", "The seller shall deliver goods.", "Fees are due monthly."] * 4


class Keyed(Model):
    """Says Yes to a text about zebras, and refuses one about a warehouse if it is `shy`."""

    identity = "keyed"

    def __init__(self, shy=False):
        self.shy, self.asked = shy, []

    def answer(self, requests):
        for position, request in enumerate(requests):
            self.asked.append(text := request.messages[-1].content)
            refused = self.shy and "the warehouse" in text
            reply = Reply(status="refused", error="No.") if refused else Reply(text="Yes" if "zebra" in text else "No")
            yield position, reply


def test_a_task_is_put_to_the_reviews_model_with_each_items_lead_in(tmp_path):
    (path := tmp_path / "audit_rights.yaml").write_text(f"question: {AUDIT.question}")
    model = Keyed(shy=True)
    review = review_contract(CONTRACT, str(path), model=model, store=False)
    found, failed = review.findings
    assert (found.check, found.label, found.text) == ("audit_rights", "Yes", "(a) the zebra ledgers; and")
    assert (found.reason, found.concern) == ("May a party audit the other's books?", True)
    assert (found.score, found.score_source, found.stage) == (1.0, "verdict", "verdict")
    assert (failed.status, failed.label, failed.concern, failed.section) == ("refused", None, False, "2(b)")
    assert any("The Buyer may inspect: the zebra ledgers" in text for text in model.asked)
    assert (review.model, review.checks[0].title, review.checks[0].read) == ("keyed", "Audit rights", {"verdict": 5})


@pytest.mark.parametrize("zebras", [1, 20])
def test_the_model_reads_the_likeliest_sentences_and_goes_on_while_it_finds_more(zebras):
    lines = [f"The Buyer may audit the Seller's zebra books of year {n}." for n in range(zebras)]
    lines += [f"The goods of lot {n} shall be shipped by rail." for n in range(40)]
    contract, model = parse_contract("\n\n".join(reversed(lines))), Keyed()
    outcome = CustomCheck(AUDIT).run(ReviewContext(contract, model=model, store=False, top=8))
    assert len(outcome.findings) == zebras
    assert outcome.read == {"scorer": len(lines), "verdict": len(model.asked)}
    assert len(model.asked) <= zebras + 12 and "--top all" in outcome.note
    whole = CustomCheck(AUDIT).run(ReviewContext(contract, model=Keyed(), store=False, top="all"))
    assert (whole.findings, whole.read, whole.note) == (outcome.findings, {"verdict": len(lines)}, None)


def test_what_a_task_lacks_is_refused_before_any_check_runs():
    class First(Check):
        name = title = "first"

        def run(self, context):
            pytest.fail("It ran.")

    with pytest.raises(SettingError, match="--top 0"):
        review_contract(CONTRACT, [First(), "lease_red_flags"], top=0)
    with pytest.raises(SettingError, match="--party"):
        review_contract(CONTRACT, [First(), "deontic"], model=Keyed())


def test_a_party_input_takes_the_users_side():
    task, model = Task(question="Does it favour the party?", inputs=["Party", "clause"]), Keyed()
    [finding] = CustomCheck(task).run(ReviewContext(CONTRACT, model=model, store=False, party="Acme")).findings
    assert finding.party == "Acme" and all("Acme" in text for text in model.asked)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("risk", "Did you mean 'risks'.*unfair, conflicts"),
        ("missing.yaml", "no check 'missing.yaml'"),
        ("contract_nli", "takes the inputs"),
        (baseline("tfidf_svm"), "Fit the TfidfSVM"),
        (Windowed(baseline("tfidf_svm")), "Fit the TfidfSVM"),
        (3, "not 3"),
    ],
)
def test_mistakes(choice, message):
    with pytest.raises(SettingError, match=message):
        CustomCheck(choice)


@pytest.mark.parametrize("labels", [("Audit", "Other"), ("Audit", "not audit"), (1, 0)])
def test_a_saved_model_needs_no_language_model_and_is_not_taken_for_a_built_in_check(tmp_path, labels):
    with pytest.raises(ModelError, match="not a saved model"):
        CustomCheck(tmp_path)
    baseline("tfidf_svm").fit(TEXTS, [labels[0], labels[1], labels[1]] * 4).save(tmp_path / "Risks")
    review = review_contract(CONTRACT, [tmp_path / "Risks"], top=0)
    assert {(f.check, f.label, f.reason, f.stage) for f in review.findings} == {
        ("custom_Risks", str(labels[0]), None, "scorer")
    }
    assert review.findings[0].section == "2(a)" and 0.5 < review.findings[0].score < 1


def test_with_no_label_for_nothing_every_sentence_is_described_in_order():
    classifier = baseline("tfidf_svm").fit(TEXTS, ["Audit", "Delivery", "Payment"] * 4)
    findings = CustomCheck(classifier).run(ReviewContext(CONTRACT)).findings
    assert [finding.label for finding in findings] == ["Delivery", "Audit", "Audit", "Audit", "Payment"]
    assert not any(finding.concern for finding in findings)


def test_a_prompt_classifier_keeps_its_own_model():
    review = review_contract(CONTRACT, PromptClassifier(AUDIT, model=Keyed(), store=False), top=0)
    assert (review.model, len(review.findings)) == ("keyed", 1)


def test_a_windowed_classifier_points_at_its_strongest_window():
    contract = parse_contract(
        "\n \n" + "Fees are due monthly. " * 9 + "It may inspect the zebra ledgers. " + "Pay. " * 9
    )
    inner = baseline("tfidf_svm").fit(TEXTS, [["Audit"], [], []] * 4)
    windowed = Windowed(inner, size=6, overlap=3)
    [finding] = CustomCheck(windowed).run(ReviewContext(contract)).findings
    assert finding.text == contract.text[finding.start : finding.end] == "It may inspect the zebra ledgers."
    assert finding.score == windowed.predict_proba([contract.text])[0, 0]

    shy = Windowed(PromptClassifier(AUDIT, model=Keyed(shy=True), store=False))
    [failed] = CustomCheck(shy).run(ReviewContext(CONTRACT)).findings
    assert (failed.status, failed.label) == ("refused", None)
