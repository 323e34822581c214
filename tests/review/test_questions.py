"""The rules that write questions, and what is left to the default model."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promptclf import parse_contract
from promptclf.models.specs import DEFAULT_REPO
from promptclf.progress import no_progress
from promptclf.review.ambiguity.asking import MOST_QUESTIONS, ask_by_rule
from promptclf.review.ambiguity.merging import distinct
from promptclf.review.ambiguity.questions import write_questions
from promptclf.review.ambiguity.sentences import reviewable
from promptclf.review.results import Question


@pytest.mark.parametrize(
    ("sentence", "questions"),
    [
        (
            "If a Unit fails, the Supplier shall promptly replace it, at no charge.",
            ["Within how many days must the Supplier replace it?"],
        ),
        (
            "Agent shall keep accounts and shall periodically send them to Owner.",
            ["How often must Agent send them to Owner?"],
        ),
        (
            "Owner may in its sole discretion reject any sample.",
            ["On what grounds may Owner reject any sample?"],
        ),
        (
            "Agent (the “Seller”) will use best efforts to sell the Flats.",
            ["Which steps must Agent take to sell the Flats, to meet the standard of “best efforts”?"],
        ),
        (
            "Goods that are not promptly collected are forfeit.",
            ["In “Goods that are not promptly collected are forfeit”, what is the deadline in days?"],
        ),
        ("Tenant shall reimburse Owner for the repairs.", ["By when must Tenant reimburse Owner for the repairs?"]),
        ("Tenant shall reimburse Owner within ten days.", []),
        ("Supplier shall promptly, and in no event later than ten (10) days after the order, ship it.", []),
        (
            "Owner, in its sole discretion, may refuse any tenant.",
            ["On what grounds may Owner refuse any tenant?"],
        ),
        (
            "Agent shall promptly send Owner all letters, notes and files relating to the Flats or to any of their "
            "present or former tenants.",
            ["Within how many days must Agent send Owner all letters, notes and files relating to the Flats?"],
        ),
        ("It recovers reasonable legal fees.", []),
        ("Each party shall do such further acts as may be reasonably necessary to effect this Agreement.", []),
        ("Promptly after closing, Buyer shall pay the broker.", ["Within how many days must Buyer pay the broker?"]),
        ("Acme, Inc. will promptly notify Owner.", ["Within how many days must Acme, Inc. notify Owner?"]),
        ("Owner may audit the books.", ["How often, and on how many days' notice, may Owner audit the books?"]),
        (
            "The loser shall promptly pay reasonable attorneys' fees.",
            ["Within how many days must the loser pay reasonable attorneys' fees?"],
        ),
        ("Damages are no adequate remedy, and this Agreement shall terminate immediately.", []),
        ("WHEREAS Supplier promptly delivers goods of high quality;", []),
    ],
)
def test_rules_ask_for_the_missing_detail_and_pass_over_terms_of_art(sentence, questions):
    assert [asked.question for asked in ask_by_rule(sentence)] == questions


@pytest.mark.parametrize(
    ("sentence", "quote"),
    [
        ("Leave, which shall be promptly granted and not unreasonably withheld, except so.", "unreasonably withheld"),
        (
            "Leave, which shall be promptly granted for any known or likely flaw or fault in any one of the Goods.",
            "fault …",
        ),
    ],
)
def test_a_quote_does_not_end_in_mid_phrase(sentence, quote):
    assert f"{quote}”" in ask_by_rule(sentence)[0].question


def test_a_list_item_takes_its_subject_from_its_lead_in():
    [asked] = ask_by_rule("Promptly obtain training on the Product;", "Licensee must:")
    assert (asked.question, asked.phrase) == (
        "Within how many days must Licensee obtain training on the Product?",
        "Promptly",
    )


WORDS = "Buyer shall|may|not|promptly|use best efforts|to pay|,|(|)|and|{it}|reasonable notice|materially|etc.|assist"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split("|")), min_size=1, max_size=30))
def test_every_question_quotes_only_the_sentence(words):
    sentence = " ".join(words)
    questions = ask_by_rule(sentence)
    assert len(questions) <= MOST_QUESTIONS
    for asked in questions:
        assert sentence[asked.start :].startswith(asked.phrase) and asked.question.endswith("?")
        assert all(quote.strip("… ") in sentence for quote in re.findall("“(.*?)”", asked.question))


def written(text, model):
    contract = parse_contract(text)
    sentences = reviewable(contract)
    write_questions(contract, sentences, model, True, no_progress)
    return [sentence.finding.questions for sentence in sentences]


def test_the_default_model_is_asked_only_about_a_task_that_no_rule_covers(scripted):
    text = "Agent shall promptly notify Owner. Agent shall advertise the Flats. The laws of Peru shall govern the sale."
    model = scripted()
    model.identity = f"{DEFAULT_REPO.partition('/')[2]}-Q4_K_M.gguf"
    (by_rule,), (by_model,), none = written(text, model)
    assert (by_rule.phrase.text, by_rule.reason) == ("promptly", "“promptly” sets no time limit.")
    assert (by_model.kind, none) == ("missing", [])
    assert ["advertise" in request.messages[-1].content for request in model.asked] == [True]

    written(text, other := scripted())
    assert len(other.asked) == 3


def test_a_phrase_is_marked_where_the_rule_found_it(scripted):
    text = "All rights promptly revert to Owner, and Agent shall promptly sign the deed."
    points = {"revert": [{"vague": "promptly", "question": "How soon must the Grower sign?"}]}
    [[question]] = written(text, scripted(points))
    assert question.phrase.start == text.rindex("promptly")


def test_like_questions_on_different_phrases_are_not_merged():
    texts = [f"Which items count as “reasonable {cost}”, and up to what amount?" for cost in ("costs", "fees", "costs")]
    assert [q.text for q in distinct([Question(text=text, kind="vague", reason="") for text in texts])] == texts[:2]
