"""The retrieval stage, on the example contract. The passages are spans that CUAD's experts marked in it."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from promptclf import AmbiguityDetector, parse_contract
from promptclf.models.specs import DEFAULT_REPO
from promptclf.retrieval.reader import REPO, REVISION, reader
from promptclf.review import Question
from promptclf.review.ambiguity.answers import check_answers
from promptclf.review.ambiguity.evidence import EvidenceFinder
from promptclf.review.ambiguity.probe import best_answer
from promptclf.review.ambiguity.sentences import Sentence
from promptclf.review.context import ReviewContext
from promptclf.review.passages import PASSAGE_WORDS, short_passages
from promptclf.review.spans import locate

SPANS = {
    "Which law governs this Agreement?": "shall be governed by and construed in accordance with the laws of the State",
    "When does the term of this Agreement end?": "shall remain in full force and effect until one (1) year subsequent",
    "Is consent needed to assign this Agreement?": "This Agreement may not be assigned by Tickets without",
}


def ask(text, sentence, question, model, phrase=""):
    contract = parse_contract(text)
    given = Sentence.given(contract, sentence)
    given.finding.questions = [Question(text=question, kind="missing", reason="", phrase=locate(contract, phrase))]
    check_answers(ReviewContext(contract, model=model, store=False), [given])
    return given.finding.questions[0]


@pytest.mark.parametrize("question", SPANS)
def test_a_question_is_set_aside_until_its_answer_is_removed(example, scripted, question):
    sentence = "The parties will deal with this as usual."
    text, model = f"{example.read_text(encoding='utf-8')}\n\n{sentence}", scripted(yes=0.5)
    span = locate(parse_contract(text), SPANS[question])
    (evidence,) = ask(text, sentence, question, model).evidence
    assert evidence.start <= span.start < span.end <= evidence.end
    assert text[evidence.start : evidence.end] == evidence.text
    assert not ask(text[: evidence.start] + text[evidence.end :], sentence, question, model).answered


@pytest.mark.parametrize(
    ("ending", "yes", "answered"),
    [
        ("within ten days", 0.5, True),
        ("promptly", 0.99, False),
        ("as set out in Section 4.2", 0.99, False),
        ("within fifteen days", 0.5, True),
        ("within ten days", 0, False),
    ],
)
def test_the_sentence_itself_answers_only_with_a_figure_and_the_model_can_object(scripted, ending, yes, answered):
    sentence = f"Supplier shall replace defective goods {ending}."
    assert ask(sentence, sentence, "How quickly must Supplier replace goods?", scripted(yes=yes)).answered is answered


@pytest.mark.parametrize(
    ("definition", "answered"),
    [
        ('"Promptly" means within two days.', True),
        ('"Promptly" has the meaning given in the charter.', False),
        ('"Goods" means apples.', False),
    ],
)
def test_a_definition_settles_a_vague_phrase(scripted, definition, answered):
    sentence = "Supplier shall promptly ship the Goods."
    question = ask(f"{sentence}\n\n{definition}", sentence, "How soon must it ship?", scripted(yes=0), "promptly")
    assert [span.text for span in question.evidence] == [definition] * answered


@pytest.mark.parametrize(
    ("other", "answered"),
    [
        ("Supplier must replace defective goods within ten days of the Buyer's notice.", True),
        ("Supplier must pay for defective goods within ten days of the Buyer's notice.", False),
    ],
)
def test_a_rule_s_question_is_answered_only_by_a_passage_on_the_same_act(scripted, other, answered):
    sentence, model = "Supplier shall promptly replace defective goods.", scripted(yes=0)
    model.identity = DEFAULT_REPO.partition("/")[2]
    [finding] = AmbiguityDetector(model).assess(parse_contract(f"1. {sentence}\n2. {other}"), [sentence])
    assert [span.text for question in finding.questions for span in question.evidence] == [f"2. {other}"] * answered
    assert (finding.label, model.asked) == ("answered" if answered else "ambiguous", [])


def test_definitions_and_cited_sections_are_searched():
    filler = "\n".join(f"{n}. Agent shall report on sales in the Zone to buyer number {n}." for n in range(4, 30))
    text = (
        f'1. "Zone" means Peru.\n2. A statement falls due each Friday.\n3. Agent shall act as Section 2 says.\n{filler}'
    )
    contract = parse_contract(text)
    sentence = Sentence.given(contract, "Agent shall act as Section 2 says.")
    found = EvidenceFinder(ReviewContext(contract)).candidates(
        "When shall Agent report on sales in the Zone?", sentence
    )
    assert found[0].own
    assert {'"Zone" means Peru.', "A statement falls due each Friday."} <= {c.passage.text for c in found}


def test_a_passage_loses_by_how_far_it_lags_behind_its_rivals():
    text = "1. The deposit is due in good time.\n2. The deposit is due on 1 May.\n3. The rent is due on 1 June."
    contract = parse_contract(text)
    sentence = Sentence.given(contract, "The deposit is due in good time.")
    _, deposit, rent = EvidenceFinder(ReviewContext(contract)).candidates("When is the deposit due?", sentence)
    assert deposit.lag == pytest.approx(0, abs=1e-6) and rent.lag > 0.1
    assert best_answer([deposit], "")[1] > best_answer([replace(deposit, lag=0.1)], "")[1] > 0
    assert best_answer([replace(deposit, lag=1)], "") == (None, 0)


def test_the_reader_matches_transformers():
    tokeniser = AutoTokenizer.from_pretrained(REPO, revision=REVISION)
    reference = AutoModelForQuestionAnswering.from_pretrained(REPO, revision=REVISION)
    question, passages = "When is rent due?", ["Rent is due on the first Monday.", "The café’s roof is red, or was."]
    inputs = [tokeniser(question, passage)["input_ids"] for passage in passages]
    for ids, (logits, _) in zip(inputs, reader().forward(inputs), strict=True):
        output = reference(torch.tensor([ids]))
        expected = torch.stack([output.start_logits[0], output.end_logits[0]], 1).detach().numpy()
        assert np.abs(logits - expected).max() < 0.1
    found, absent, too_long = reader().read(question, [("", text) for text in [*passages, "word " * 600]])
    assert "first Monday" in found.answer
    assert found.margin > 0 > absent.margin
    assert too_long is None


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(["shall pay", "the fees,", "when due;", "in\nfull"]), min_size=3, max_size=300))
def test_passages_are_short_and_lose_no_word(words):
    contract = parse_contract(f"Buyer shall {' '.join(words)} today.")
    passages = short_passages(contract)
    assert " ".join(contract.text[p.start : p.end] for p in passages).split() == contract.text.split()
    assert all(len(passage.text.split()) <= PASSAGE_WORDS for passage in passages)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.text("ab1(.*_\\$“", min_size=1, max_size=5), min_size=1, max_size=6), st.sampled_from([" ", "\n  "]))
def test_any_words_are_found_whatever_their_spacing(words, gap):
    span = locate(parse_contract(f"Start {gap.join(words)} end."), " ".join(words))
    assert set("".join(words)) <= set(span.text)
