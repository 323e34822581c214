import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from promptclf import Task
from promptclf.documents import parse_contract
from promptclf.errors import ModelError
from promptclf.review import weights
from promptclf.review.conflicts import ConflictsCheck, scorer
from promptclf.review.conflicts.acts import find_acts
from promptclf.review.conflicts.candidates import NEIGHBOURS, candidates
from promptclf.review.conflicts.details import find_details
from promptclf.review.conflicts.features import features
from promptclf.review.conflicts.norms import read_norms
from promptclf.review.conflicts.pairs import differing_pairs
from promptclf.review.context import ReviewContext

CONTRACT = """SUPPLY AGREEMENT

This Agreement is between Acme, Inc. ("Supplier") and Birch LLC ("Customer").

1. Goods. Supplier shall manufacture the goods described in each order.
2. First. {}
3. Insurance. Each party shall keep insurance that suits its business.
4. Notices. Notices must be sent to the addresses above.
5. Second. {}
"""
PAY = "Customer shall pay each invoice within {} days of receipt."


def check(text, attachments=()):
    return ConflictsCheck().run(ReviewContext(parse_contract(text), attachments)).findings


@pytest.mark.parametrize(
    ("first", "second", "kind", "quoted"),
    [
        (PAY.format(30), "All invoices are payable within sixty (60) days.", "Object", '"30 days" against "sixty (60)'),
        (
            "This Agreement is governed by the laws of New York.",
            "The laws of the State of Delaware shall govern this Agreement.",
            "Object",
            '"New York" against "Delaware"',
        ),
        ("All fees are non-refundable.", "The fees are refundable.", "Object", '"non-refundable" against "refundable"'),
        ("Supplier shall own the moulds.", "Customer shall own the moulds.", "Object", '"Supplier" against "Customer"'),
        (
            "Supplier shall label every crate.",
            "Supplier shall not label every crate.",
            "Modality",
            '"shall" against "shall not"',
        ),
        (
            "Customer is free to audit the books and records of Supplier.",
            "The records of Supplier may not be inspected.",
            "Structure",
            '"is free to" against "may not"',
        ),
        (
            "Customer may audit the records of Supplier.",
            "If an invoice is overdue, Customer shall not audit the records of Supplier.",
            "Conditional",
            '"may" against "shall not"',
        ),
    ],
)
def test_a_conflict_is_reported_once_with_its_kind_and_what_differs(first, second, kind, quoted):
    text = CONTRACT.format(first, second)
    [finding] = check(text)
    [other] = finding.related
    assert (text[finding.start : finding.end], text[other.start : other.end]) == (first, second)
    assert (finding.label, finding.section, other.section, finding.concern) == (kind, "2", "5", True)
    assert quoted in finding.reason and kind in Task.load("norm_conflict").labels


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (PAY.format(30), PAY.format("thirty (30)")),
        ("Supplier may terminate on 30 days' notice.", "Customer may terminate on 60 days' notice."),
        ("Customer shall pay the setup fee within 10 days.", "Customer shall pay the licence fee within 30 days."),
        ("Customer shall not resell the goods.", "Notwithstanding Section 2, Customer may resell the goods."),
        ("Customer shall not resell the goods without consent.", "Customer may resell the goods with written consent."),
        ("Supplier shall bear its own legal costs.", "Customer shall bear its own legal costs."),
        ("This Agreement is governed by English law.", "This Agreement is governed by the laws of England and Wales."),
        ("Customer shall:\n(a) pay a deposit within 10 days; and\n(b) pay a deposit within 40 days.", "Time matters."),
    ],
)
def test_provisions_that_can_stand_together_are_not_reported(first, second):
    assert check(CONTRACT.format(first, second)) == []


def test_the_distance_between_two_norms_does_not_change_their_score():
    [near] = check(CONTRACT.format(f"{PAY.format(30)} {PAY.format(60)}", "Time matters."))
    [far] = check(CONTRACT.format(f"{PAY.format(30)} Time matters.", PAY.format(60)))
    assert near.score == pytest.approx(far.score)


def test_a_pair_counts_for_less_in_a_family_of_parallel_provisions():
    def scored(others):
        text = CONTRACT.format(f"{PAY.format(30)} {others}", PAY.format(60))
        pairs = differing_pairs(combinations(read_norms(parse_contract(text)), 2))
        [pair] = [p for p in pairs if {p.short.text, p.long.text} == {PAY.format(30), PAY.format(60)}]
        return features(pair)["family"], scorer.shipped_scorer().score([pair])[0]

    alone, among = scored(""), scored(" ".join(map(PAY.format, (10, 20, 40))))
    assert alone[0] == 0 < among[0] and alone[1] > among[1]


def test_whole_sentences_under_one_lead_in_are_compared():
    listed = f"The parties also promise the following:\n(a) {PAY.format(30)}\n(b) {PAY.format(60)}"
    [finding] = check(CONTRACT.format(listed, "Time matters."))
    assert (finding.section, finding.related[0].section) == ("2(a)", "2(b)")


def test_an_attachment_is_no_side_of_a_conflict():
    other = parse_contract(PAY.format(60), "order")
    assert check(CONTRACT.format(PAY.format(30), "Time matters."), [other]) == []


@pytest.mark.parametrize("run", [5, 500])
def test_retrieval_finds_a_conflict_among_a_bounded_number_of_pairs(run, monkeypatch):
    monkeypatch.setattr("promptclf.review.conflicts.candidates._RUN", run)
    chance, words = random.Random(0), ["crate", "pallet", "label", "manual", "sample", "permit", "tool", "drawing"]
    filler = [f"Supplier shall store the {' and the '.join(chance.sample(words, 4))}." for _ in range(100)]
    norms = read_norms(parse_contract("\n\n".join([PAY.format(30), *filler, PAY.format(45)])))
    pairs = candidates(norms)
    assert (norms[0], norms[-1]) in pairs
    assert len(set(pairs)) == len(pairs) <= (1 + NEIGHBOURS) * len(norms)


@pytest.mark.parametrize("text", ["TITLE", "Seller shall pay.", "It shall. It may not."])
def test_a_contract_with_next_to_nothing_in_it(text):
    assert check(text) == []


@pytest.mark.parametrize(
    ("sentence", "forces"),
    [
        ("Seller, at its cost, shall not ship.", ["must not"]),
        ("No waiver, change or release shall bind Seller.", ["must not"]),
        ("In no event shall Seller ship.", ["must not"]),
        ("Under no circumstances, Seller shall ship.", ["must not"]),
        ("Seller does not agree to ship.", ["must not"]),
        ("Seller shall have no obligation to ship.", ["need not"]),
        ("Seller shall be entitled to ship, and shall refrain from selling.", ["may", "must not"]),
        ("Seller shall ship no later than May 5 the goods that Buyer may order.", ["must"]),
        ("Seller grants Buyer a licence to copy the manual.", ["may"]),
    ],
)
def test_the_force_of_each_main_verb(sentence, forces):
    assert [act.force for act in find_acts(sentence)] == forces


@pytest.mark.parametrize("words", ["at its own expense", "within five (5) Business Days", "promptly"])
def test_words_between_a_modal_and_its_verb_are_passed_over(words):
    assert [act.verb for act in find_acts(f"Seller shall {words} repair the goods.")] == ["repair"]


@pytest.mark.parametrize(
    ("words", "details"),
    [
        ("within forty-five days", [("period", 45)]),
        ("for one (1) year or 12 months", [("period", 360), ("period", 360)]),
        ("$1.5 million, or two hundred fifty thousand dollars", [("money", 1_500_000), ("money", 250_000)]),
        ("at 1-1/2% under Section 4 hereof", [("share", 1.5)]),
        ("is organized under the laws of Ohio and governed by a board", []),
    ],
)
def test_details(words, details):
    assert [(found.unit, found.value) for found in find_details(f"It is {words}.", frozenset())] == details


PIECES = [
    "Buyer",
    "shall",
    "may",
    "not",
    "pay",
    "no",
    "30",
    "1/0",
    "days",
    "$",
    ",",
    ".",
    "\n\n",
    "(a)",
    "(",
    ")",
    "1.",
]
PIECES += ['"Fee"', "means", "Section", "2.1", "grants", "if", "be", "made", ":", "By:", "٣", "laws of Ohio"]


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map(" ".join))
def test_every_finding_points_at_the_text(words):
    text = CONTRACT.format(f"Buyer shall {words}", f"Buyer shall not {words}")
    for finding in check(text):
        assert all(text[span.start : span.end] == span.text for span in (finding, *finding.related))
        assert 0 < finding.score <= 1


def test_a_scorer_is_read_back_unless_its_format_is_another(tmp_path, monkeypatch):
    shipped = scorer.shipped_scorer()
    monkeypatch.setattr(weights, "_path", lambda name: tmp_path / "scorer.safetensors")
    shipped.ship()
    assert scorer.shipped_scorer.__wrapped__() == shipped
    monkeypatch.setattr(weights, "FORMAT_VERSION", "3")
    with pytest.raises(ModelError, match="has format 1"):
        scorer.shipped_scorer.__wrapped__()


def test_a_sentence_that_is_too_long_to_compare_is_reported():
    text = CONTRACT.format(PAY.format(30), "Customer shall pay and " * 500 + "go.")
    assert "not compared" in ConflictsCheck().run(ReviewContext(parse_contract(text))).note
