"""Each check's work, and the size of its findings, grow in step with the contract, whatever its shape."""

import sys
from functools import cache

import pytest

from promptclf import parse_contract
from promptclf.review import ReviewContext
from promptclf.review.catalogue import CHECKS, built_in
from promptclf.review.lead_ins import MAX_LEAD_IN

OPENING = 'This Agreement is between Acme, Inc. ("Supplier") and Birch LLC ("Customer").\n\n'
SMALL, GROWTH = 30, 4


def word(number):
    return "zo" + "".join("bdfgklmnpr"[int(digit)] for digit in str(number))


def each(count, template):
    return "".join(template.format(n=n + 1, word=word(n), Word=word(n).title(), down=count - n) for n in range(count))


SHAPES = {
    "a long lead-in": lambda n: (
        "1. Duties. Supplier may terminate the service, "
        + each(n, "including the {word} goods and the {word} services that are named in any order form, ")
        + "and Supplier shall within 5 days:\n"
        + each(n, "- deliver the {word} goods;\n")
    ),
    "one sentence of duties": lambda n: each(4 * n, "Customer shall pay the {word} fee within {n} days and "),
    "one sentence of rights": lambda n: each(10 * n, "Customer is entitled to the {word} goods and "),
    "one sentence of definitions": lambda n: "Customer shall buy " + 2 * each(10 * n, 'the {word} ("{Word}"), '),
    "like clauses": lambda n: each(2 * n, "{n}. Fee. Customer shall pay the {word} fee within {n} days.\n\n"),
    "one long section": lambda n: "1. Duties.\n\n" + each(4 * n, "({n}) Supplier shall keep the {word} dry.\n\n"),
    "citations": lambda n: each(4 * n, "1.{n} Item. It has (a) one part, as in Sections 1.{n}(b) and {n}.7.1.\n\n"),
    "many parties": lambda n: each(2 * n, "{Word} agrees to pay. {Word} agrees to ship. {Word} shall notify us.\n\n"),
}


def work(run):
    """Python's calls and loops, and the length of what the calls return, which stands for the work done in C."""
    monitoring, done = sys.monitoring, 0

    def count(code, offset, value):
        nonlocal done
        done += 1 + (len(value) // 10 if isinstance(value, str | list) else 0)

    tool, events = monitoring.OPTIMIZER_ID, monitoring.events
    monitoring.use_tool_id(tool, "work")
    try:
        for event in (events.PY_RETURN, events.JUMP):
            monitoring.register_callback(tool, event, count)
        monitoring.set_events(tool, events.PY_RETURN | events.JUMP)
        outcome = run()
    finally:
        monitoring.set_events(tool, 0)
        monitoring.free_tool_id(tool)
    return done, sum(len(finding.model_dump_json()) for finding in outcome.findings)


@cache
def contract_of(shape, size):
    contract = parse_contract(OPENING + SHAPES[shape](size))
    assert contract.parties and contract.definitions and contract.references is not None
    return contract


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", [name for name in CHECKS if name not in ("ambiguity", "term")])
def test_a_check_is_linear(name, shape):
    check = built_in(name)
    check.run(ReviewContext(contract_of(shape, 2)))  # loads its weights
    contexts = [ReviewContext(contract_of(shape, size)) for size in (SMALL, SMALL * GROWTH)]
    (few, short), (many, long) = (work(lambda context=context: check.run(context)) for context in contexts)
    assert many < 1.5 * GROWTH * few
    assert long < 1.5 * GROWTH * max(short, len(contexts[0].contract.text))


def test_an_item_under_a_long_lead_in_keeps_its_party_and_its_deadline():
    context = ReviewContext(contract_of("a long lead-in", SMALL * GROWTH))
    item = context.sentences[-1]
    assert len(item.lead_in[0].plain) > 4 * MAX_LEAD_IN
    [duty] = [f for f in built_in("obligations").run(context).findings if f.start == item.start]
    assert (duty.party, duty.label, duty.deadline.text) == ("Supplier", "Obligation", "within 5 days")
    assert max(len(passage.in_context) for passage in context.passages) < 1000
