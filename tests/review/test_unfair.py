"""The unfair check, with its shipped weights."""

import pytest

from promptclf import Task
from promptclf.documents import parse_contract
from promptclf.review.context import ReviewContext
from promptclf.review.unfair import UnfairCheck
from promptclf.review.unfair.check import REASONS

TERMS = {
    "Limitation of liability": "We won’t be liable for any indirect or consequential damages that you suffer.",
    "Unilateral termination": "We may suspend or terminate your account at any time, for any reason.",
    "Unilateral change": "We reserve the right to modify these Terms at any time.",
    "Content removal": "We may remove or delete any content that you post, in our sole discretion.",
    "Contract by using": "By using the App, you agree to be bound by these Terms.",
    "Choice of law": "These Terms are governed by the laws of Narnia.",
    "Jurisdiction": "You submit to the exclusive jurisdiction of the courts located in Cair Paravel.",
    "Arbitration": "Any dispute between you and us shall be resolved by binding arbitration.",
}
FAIR = "You can cancel your subscription in the settings.\n\nWe will answer a complaint within ten days."


def findings(text):
    return UnfairCheck().run(ReviewContext(parse_contract(text))).findings


def test_it_finds_each_kind_with_its_reason_and_leaves_fair_terms():
    found = findings("\n\n".join([FAIR, *TERMS.values()]))
    assert {finding.label: finding.text for finding in found} == TERMS and len(found) == len(TERMS)
    assert list(REASONS) == Task.load("unfair_tos").labels
    assert all(finding.concern and finding.reason == REASONS[finding.label] for finding in found)
    assert [finding.score for finding in found] == sorted((finding.score for finding in found), reverse=True)


def test_tokenised_text_scores_as_real_text_does():
    real = findings(f"{FAIR}\n\nWe CANNOT be, and won’t be, liable for “any” damages.\n\nWe're glad to help you.")
    [same] = findings(
        "you can cancel your subscription .\n\nwe can not be , and wo n't be , liable for `` any '' damages .\n\n"
        "we 're glad to help you ."
    )
    assert [finding.score for finding in real] == [pytest.approx(same.score)] and same.text.endswith("damages .")


def test_a_list_under_an_unfair_lead_in_is_one_finding():
    term = "1. We may suspend or terminate your account at any time if:\n\n(a) you are rude; or\n\n(b) you are idle."
    again = "2. " + TERMS["Unilateral termination"]
    assert sorted(finding.text for finding in findings(f"{term}\n\n{again}")) == [term, again]


def test_a_contract_with_no_sentence_has_no_findings():
    assert findings("TERMS OF SERVICE") == []
