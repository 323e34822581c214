from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from promptclf import parse_contract
from promptclf.retrieval.passages import cut

PARTS = ["1. Fees.", "2. Term.", "(a) pay;", "Buyer shall:", "It ends.", "é" * 70, "word " * 30, "\n", "\n\n", " "]


def test_a_passage_keeps_to_its_section_and_is_given_its_heading():
    text = "1. Fees. Buyer shall pay:\n(a) the price; and\n(b) the tax.\n\n"
    text += "2. Term. It lasts a year. It then ends for good."
    passages = cut(parse_contract(text), size=60)
    assert [(p.section, p.words) for p in passages] == [
        ("1", "Fees. Buyer shall pay: the price; and the tax."),
        ("2", "Term. It lasts a year. It then ends for good."),
    ]
    assert cut(parse_contract(text), size=30)[-1].words == "Term. It then ends for good."


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=25))
def test_passages_are_short_in_order_and_lose_no_text(parts):
    contract = parse_contract(" ".join(parts))
    passages = cut(contract, size=60)
    assert all(0 < p.end - p.start <= 3 * 60 for p in passages)
    assert all(first.end <= second.start for first, second in pairwise(passages))
    covered = {place for p in passages for place in range(p.start, p.end)}
    wanted = (c for c in contract.clauses if c.kind != "contents")
    assert all(place in covered or contract.text[place].isspace() for c in wanted for place in range(c.start, c.end))
