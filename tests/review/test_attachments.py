from dataclasses import replace

import pytest

from promptclf import AmbiguityDetector, Review, parse_contract, review_contract
from promptclf.errors import SettingError
from promptclf.models import AnswerStore
from promptclf.reports import review_html
from promptclf.review import ReviewContext
from promptclf.review.ambiguity.evidence import EvidenceFinder
from promptclf.review.ambiguity.sentences import Sentence

SENTENCE = "Supplier shall promptly deliver reasonable goods."
LAW = "This Agreement is governed by the laws of the State of Zanzibar."
POINTS = {"promptly deliver": [{"missing": "the law", "question": "Which law governs this agreement?"}]}


def on_page(page, text, name):
    contract = parse_contract(text, name)
    return replace(contract, clauses=tuple(replace(clause, page=page) for clause in contract.clauses))


@pytest.fixture
def contract():
    return on_page(2, f"1. {SENTENCE}", "order")


@pytest.fixture
def master():
    return on_page(7, f"1. Buyer shall use reasonable efforts to pay promptly.\n2. {LAW}", "master")


@pytest.mark.parametrize("method", ["staged", "conrap"])
def test_only_an_attached_document_answers_and_it_gets_no_findings(contract, master, scripted, method):
    review = review_contract(contract, "ambiguity", model=scripted(POINTS), method=method, attachments=[master])
    review = Review.model_validate_json(review.model_dump_json())
    [finding], [attachment] = review.findings, review.attachments
    [evidence] = [span for span in finding.questions[0].evidence if span.document]
    assert (finding.label, finding.page, evidence.document, evidence.page) == ("answered", 2, "master", 7)
    assert LAW in evidence.text == attachment.text[evidence.start : evidence.end]
    assert "§ 1, page 2" in review_html(review) and f"master, § {evidence.section}, page 7" in review_html(review)

    alone = scripted(POINTS)
    review_contract(contract, "ambiguity", model=alone, method=method, store=False)
    assert "Zanzibar" not in str(alone.asked)


def test_removing_an_attachment_takes_its_text_and_leaves_the_questions(contract, master, scripted):
    review_contract(contract, "ambiguity", model=scripted(POINTS), attachments=[master])
    store = AnswerStore()
    assert b"Zanzibar" in store.path.read_bytes()
    store.remove([source for source in store.sources() if source.name == "master"])
    assert b"Zanzibar" not in store.path.read_bytes()
    assert {source.name: count for source, count in store.sources().items()} == {"order": 1}


def test_names_are_unique_and_repeats_are_left_out(contract, master):
    other = parse_contract("Buyer pays in euros.", "master")
    review = review_contract(contract, "ambiguity", top=0, attachments=[master, contract, other, master])
    assert [(a.name, a.text) for a in review.attachments] == [("master", master.text), ("master (2)", other.text)]


@pytest.mark.parametrize("wrong", ["master.pdf", ["master.pdf"], parse_contract(LAW)])
def test_attachments_must_be_a_list_of_contracts(contract, wrong):
    with pytest.raises(SettingError, match="list of contracts"):
        AmbiguityDetector(top=0).assess(contract, [SENTENCE], wrong)


def test_an_attachment_s_definitions_and_cited_schedules_are_searched():
    sentence = "Agent shall act as Schedule B says."
    filler = "\n".join(f"{n}. Agent shall report on sales in the Zone to buyer number {n}." for n in range(2, 30))
    contract = parse_contract(f"1. {sentence}\n{filler}")
    attached = parse_contract('1. "Zone" means Peru.\n\nSchedule B\n\nA statement falls due each Friday.', "terms")
    finder = EvidenceFinder(ReviewContext(contract, [attached]))
    found = finder.candidates("When shall Agent report on sales in the Zone?", Sentence.given(contract, sentence))
    assert {(c.passage.text, c.defines, c.own) for c in found if c.passage.document == "terms"} == {
        ('"Zone" means Peru.', True, False),
        ("A statement falls due each Friday.", False, False),
    }
