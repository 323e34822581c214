"""Fits the topics check's scorer, and writes the weights that ship.

LEDGAR's training rows come from finance and employment, so provisions of CUAD's training contracts are added. They
are labelled as LEDGAR's were, by their headings. Those whose headings are unlike any topic teach "General".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random

import numpy as np
from intervals import with_interval

from promptclf.classifiers.supervised.compact import CompactSVM
from promptclf.documents import parse_contract
from promptclf.evaluation.datasets.base import Row, Split
from promptclf.evaluation.datasets.cuad import contracts
from promptclf.evaluation.datasets.lexglue import ledgar
from promptclf.evaluation.systems.base import training_data
from promptclf.review.topics.check import PACKAGE
from promptclf.review.topics.headings import GENERAL, hinted, named, stems, topic_stems
from promptclf.review.topics.provisions import Provision, provisions

KINDS = ["stems", "words", "opening"]
EACH, OTHERS = 50, 1500  # the most provisions that CUAD adds for a topic, and for none
SYNONYM = 0.5  # the mean probability of one topic from which a heading, such as "Captions", is taken to be its synonym

Placed = tuple[str, Provision]


def cuad_provisions(split: Split) -> list[Placed]:
    """Each with its contract's title."""
    chosen = (marked for marked in contracts().values() if marked.split == split)
    return [(marked.title, provision) for marked in chosen for provision in provisions(parse_contract(marked.text))]


def named_rows(placed: Iterable[Placed]) -> list[Row]:
    """The provisions whose own heading is a topic, without that heading. A definition's heading is only its term."""
    return [
        Row((provision.plain,), (topic,), title)
        for title, provision in placed
        if (topic := named(provision.heading or "")) and not provision.defines
    ]


def other_rows(placed: Iterable[Placed], scorer: CompactSVM) -> list[Row]:
    """The provisions that are on none of the topics, by their headings and by a scorer that knows only the topics."""
    known, by_heading = frozenset().union(*topic_stems().values()), defaultdict(list)
    for title, provision in placed:
        own = stems(provision.heading or "")
        if own and not own & known and not named(provision.heading or "") and not any(map(hinted, provision.above)):
            by_heading[own].append(Row((provision.plain,), (GENERAL,), title))
    scores = scorer.predict_proba([row.fields for rows in by_heading.values() for row in rows])
    parts = np.split(scores, np.cumsum([len(rows) for rows in by_heading.values()])[:-1])
    kept = (rows for rows, part in zip(by_heading.values(), parts, strict=True) if part.mean(axis=0).max() < SYNONYM)
    return [row for rows in kept for row in rows]


def sample(rows: Iterable[Row], most: int) -> list[Row]:
    """At most so many of each label."""
    by_label = defaultdict(list)
    for row in rows:
        by_label[row.labels].append(row)
    return [row for own in by_label.values() for row in Random(0).sample(own, min(most, len(own)))]


def training_rows(placed: list[Placed]) -> list[Row]:
    data, added = ledgar(), sample(named_rows(placed), EACH)
    described = [Row((f"{topic}. {topic}: {text}",), (topic,)) for topic, text in data.task.descriptions.items()]
    rows = data.split("train") + described
    first = CompactSVM(data.task, kinds=KINDS).fit(*training_data(rows), validation=training_data(added)[:2])
    return rows + added + sample(other_rows(placed, first), OTHERS)


def measure(scorer: CompactSVM) -> None:
    """On the provisions of CUAD's test contracts whose headings are topics, with those headings hidden."""
    texts, truth, titles = training_data(named_rows(cuad_provisions("test")))
    predicted, topics = scorer.predict(texts), np.ravel(truth)
    right = predicted == topics
    print(f"{len(right)} test provisions: accuracy {with_interval(lambda rows: right[rows].mean(), titles)}.")
    print(f"The commonest topic gets {max(Counter(topics).values()) / len(right):.2f}.")
    print(f"{GENERAL} was given to {np.mean(predicted == GENERAL):.2f}.")


if __name__ == "__main__":
    rows = training_rows(cuad_provisions("train"))
    scorer = CompactSVM("ledgar", kinds=KINDS).fit(*training_data(rows))
    size = scorer.ship(PACKAGE).stat().st_size
    print(f"Fitted on {len(rows)} provisions: {size / 1e6:.2f} MB. Held out by contract: {scorer.held_out_}")
    measure(CompactSVM.load(PACKAGE))
