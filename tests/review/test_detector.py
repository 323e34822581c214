import pytest

from promptclf import AmbiguityDetector, Review, parse_contract, read_contract, review_contract
from promptclf.errors import SettingError
from promptclf.models import Decision, Generation, Reply
from promptclf.review.ambiguity.sentences import reviewable

TEXT = """SUPPLY AGREEMENT ON REASONABLE AND APPROPRIATE TERMS

TABLE OF CONTENTS

1. Reasonable Efforts ........ 2
2. Prompt Payment ........ 3

1. Reasonable Efforts. Supplier shall use reasonable
efforts to deliver the goods promptly.

2. Prompt Payment. Buyer shall pay $4,000 on 1 March 2021 under Section 1.

3. Help. Buyer shall:

(a) give adequate assistance from time to time; and

(b) keep appropriate records as necessary.

IN WITNESS WHEREOF, the parties have signed this Agreement.

By: ____________________
Title: Duly qualified officer
"""
CONTRACT = parse_contract(TEXT)
POINTS = {
    "reasonable efforts to deliver": [
        {"vague": "reasonable efforts", "question": "What steps must Supplier take?"},
        {"vague": "reasonable efforts", "question": "Which steps must Supplier take?"},
        {"reference": "the cargo", "question": "Which goods are meant?"},
    ]
}


def check_offsets(review):
    for finding in review.findings:
        spans = [finding, *(span for q in finding.questions for span in [q.phrase, *q.evidence, *q.also_raised_by])]
        assert all(review.text[span.start : span.end] == span.text for span in spans if span)


def test_only_vague_sentences_are_flagged_best_first():
    findings = AmbiguityDetector(top=0).detect(CONTRACT)
    assert sorted(finding.section for finding in findings) == ["1", "3(a)", "3(b)"]
    assert [f.score for f in findings] == sorted((f.score for f in findings), reverse=True)
    assert {(f.stage, f.tier, f.ambiguous) for f in findings} == {("scorer", "high", True)}


def test_a_form_s_value_is_not_flagged_unless_it_has_a_cue():
    values = ["Joint development of diagnostic platform technology", "Reasonable support for the platform technology"]
    contract = parse_contract("\n\n".join(f"Buyer shall pay $5.\n\n{value}" for value in values))
    flagged = {finding.text for finding in AmbiguityDetector(top=0, recall=1).detect(contract)}
    assert flagged & set(values) == {values[1]}


def test_top_limits_what_the_model_reads(scripted):
    model = scripted()
    review = review_contract(CONTRACT, "ambiguity", model=model, top=1)
    assert (len(review.examined), len(review.unexamined)) == (1, 2)
    assert review.examined[0].score >= review.unexamined[0].score
    assert review.checks[0].read == {"scorer": len(reviewable(CONTRACT)), "attributes": 1, "retrieval": 1}
    assert sum(isinstance(request, Generation) for request in model.asked) == 1


def test_phrases_point_at_the_text_and_a_misquote_is_not_shown(scripted):
    review = review_contract(CONTRACT, "ambiguity", model=scripted(POINTS, yes=0))
    vague, reference = next(f for f in review.findings if f.section == "1").questions
    assert vague.phrase.text == "reasonable\nefforts"
    assert "how much must be done" in vague.reason
    assert reference.phrase is None and "cargo" not in reference.reason
    check_offsets(review)


def test_a_list_item_is_read_with_its_lead_in(scripted):
    model = scripted()
    AmbiguityDetector(model).detect(CONTRACT)
    assert any("Buyer shall:\nSentence: keep appropriate" in request.messages[-1].content for request in model.asked)


def test_a_repeated_question_is_asked_once(scripted):
    first, *others = AmbiguityDetector(scripted(yes=0)).detect(CONTRACT)
    assert [span.start for span in first.questions[0].also_raised_by] == [other.start for other in others]
    assert [(other.ambiguous, other.questions, other.merged_into) for other in others] == [
        (True, [], [first.start])
    ] * 2


def test_like_questions_about_different_parties_are_not_merged(scripted):
    points = {
        words: [{"missing": "the deadline", "question": f"Within how many days must {party} give the written notice?"}]
        for words, party in [("efforts to deliver", "Supplier"), ("assistance from", "Buyer")]
    }
    assert all(finding.questions for finding in AmbiguityDetector(scripted(points, yes=0)).detect(CONTRACT))


def test_a_question_about_a_party_that_is_not_in_the_contract_is_replaced(scripted):
    points = {"efforts to deliver": [{"vague": "promptly", "question": "How soon must the Grower deliver?"}]}
    finding = next(f for f in AmbiguityDetector(scripted(points, yes=0)).detect(CONTRACT) if f.section == "1")
    assert finding.ambiguous
    assert [" ".join(q.phrase.text.split()) for q in finding.questions] == ["reasonable efforts", "promptly"]
    assert all("Supplier" in q.text and "Grower" not in q.text for q in finding.questions)


def test_a_failed_sentence_has_no_label_and_stops_no_other(scripted):
    review = review_contract(
        CONTRACT, "ambiguity", model=scripted({"efforts to deliver": Reply(status="refused", error="No")})
    )
    assert [(f.section, f.status, f.label, f.ambiguous) for f in review.failed] == [("1", "refused", None, None)]
    assert len(review.examined) == 2


def test_assess_gives_one_finding_for_each_string_in_order(scripted):
    sentences = [
        "Buyer shall pay $4,000 on 1 March 2021 under Section 1.",
        "Buyer shall: (b) keep appropriate records as necessary.",
        "Tenant shall promptly make reasonable and adequate repairs to the roof, as necessary on 1 March 2021 under",
        "Supplier shall use reasonable efforts to deliver the goods promptly.",
    ]
    clear, joined, absent, wrapped = AmbiguityDetector(scripted(yes=0), top=1).assess(CONTRACT, sentences)
    assert (clear.ambiguous, clear.questions) == (False, [])
    assert TEXT[joined.start : joined.end] == "(b) keep appropriate records as necessary."
    assert (absent.start, absent.text) == (None, sentences[2])
    assert TEXT[wrapped.start : wrapped.end].split() == sentences[3].split()
    assert all(finding.ambiguous and finding.questions for finding in (joined, absent, wrapped))


def test_conrap_reads_every_sentence_and_asks_about_every_question(scripted):
    model = scripted()
    review = review_contract(CONTRACT, "ambiguity", model=model, method="conrap", store=False)
    assert review.checks[0].read == {"attributes": len(reviewable(CONTRACT)), "retrieval": len(reviewable(CONTRACT))}
    assert (
        sum(isinstance(request, Decision) for request in model.asked)
        == len(reviewable(CONTRACT))
        == len(review.answered)
    )
    check_offsets(review)


@pytest.mark.parametrize(
    ("method", "stage"),
    [("staged", "retrieval"), ("conrap", "retrieval"), ("attribute", "attributes")]
    + [(method, "verdict") for method in ("direct", "cot", "modified_cot")],
)
def test_every_method_runs_on_a_real_model(small_gguf, method, stage):
    contract = parse_contract("Supplier shall use reasonable efforts to deliver the goods promptly.")
    detector = AmbiguityDetector(small_gguf, method=method)
    (finding,) = detector.assess(contract, [contract.text])
    assert (finding.status, finding.stage) == ("ok", stage)
    assert 0 <= finding.score <= 1
    assert bool(finding.questions) == (stage != "verdict")
    assert bool(finding.reasoning) == method.endswith("cot")


def test_a_real_contract_on_a_real_model(small_gguf, example):
    review = review_contract(read_contract(example), "ambiguity", model=small_gguf, top=4)
    assert not review.failed
    assert any(question.phrase for finding in review.examined for question in finding.questions)
    assert Review.model_validate_json(review.model_dump_json()) == review
    check_offsets(review)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"method": "magic"}, "Unknown method"), ({"top": -1}, "top must be"), ({"checks": ["x"]}, "There is no check")],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(SettingError, match=message):
        review_contract(CONTRACT, **options)


def test_short_list_items_are_reviewed():
    contract = parse_contract("The Supplier shall:\n\n(a) use reasonable efforts; and\n\n(b) respond promptly.")
    flagged = [finding.text for finding in AmbiguityDetector(top=0).detect(contract)]
    assert {"(a) use reasonable efforts; and", "(b) respond promptly."} <= set(flagged)
