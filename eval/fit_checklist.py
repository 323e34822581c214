"""Fits the checklist's shipped weights: `python eval/fit_checklist.py [heads] [combiner]`. No test split is read.

The heads learn from ContractNLI's training and development splits (Koreeda and Manning 2021, CC BY 4.0). The combiner
learns from ten of its development contracts, and from the training rows of eval/checklist_labels.jsonl: model-written,
model-labelled statements about CUAD training contracts. That file's test rows are only scored.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from promptclf.documents import parse_contract
from promptclf.evaluation.datasets.contract_nli import contract_nli, contract_nli_evidence
from promptclf.evaluation.datasets.cuad import contract_text
from promptclf.evaluation.marks import meet
from promptclf.review import weights
from promptclf.review.checklist import general, heads
from promptclf.review.checklist.grams import Vocabulary, grams
from promptclf.review.checklist.pieces import Piece, cut
from promptclf.review.checklist.statements import load
from promptclf.review.checklist.verdict import LABELS, NOT_MENTIONED
from promptclf.review.context import ReviewContext

FOLDS, LEAST_PIECES, LEAST_CASES, COMBINER_CONTRACTS = 3, 5, 5, 10
OWN = Path(__file__).with_name("checklist_labels.jsonl")

# Each name in the built-in checklist, and words that only ContractNLI's hypothesis for that point has.
POINTS = {
    "Marking": "expressly identified",
    "Technical information only": "technical",
    "Oral disclosures": "verbally",
    "Purpose": "purpose",
    "Employees": "employees",
    "Advisers": "consultants",
    "Compelled disclosure": "judicial",
    "Secrecy of the agreement": "negotiated",
    "Copies": "copy",
    "Reverse engineering": "reverse",
    "Independent development": "independently",
    "Other sources": "acquire",
    "No licence": "grant",
    "No solicitation": "solicit",
    "Return or destruction": "destroy",
    "Retention": "retain",
    "Survival": "survive",
}
ITEM = re.compile(r"\(?(?:[a-zA-Z]|[ivx]+|\d+)\)|[•●-]|(?:[\d.]+\s*)?[a-z]")


@dataclass
class Document:
    pieces: list[Piece]
    evidence: np.ndarray  # pieces x points
    labels: np.ndarray
    whole: bool


def by_contract(rows):
    contracts = defaultdict(list)
    for row in rows:
        contracts[row.contract].append(row)
    return list(contracts.values())


def whole_document(rows, hypotheses):
    pieces = cut(parse_contract(rows[0].fields[0]))
    rows = sorted(rows, key=lambda row: hypotheses.index(row.fields[1]))
    evidence = [[any(meet((p.start, p.end), mark[:2]) for mark in row.marks) for row in rows] for p in pieces]
    return Document(pieces, np.array(evidence), np.array([LABELS.index(row.labels[0]) for row in rows]), True)


def partial_document(rows, hypotheses):
    """All its evidence is known, so each other span that the table quotes is a true negative."""
    places, leads, marked = {}, {}, []
    labels = np.full(len(hypotheses), LABELS.index(NOT_MENTIONED))
    for row in rows:
        point, lead = hypotheses.index(row.fields[1]), None
        labels[point] = LABELS.index(row.labels[0])
        for text in filter(None, map(str.strip, row.fields[0].split("\n"))):
            place = places.setdefault(text, len(places))
            if row.labels[0] == NOT_MENTIONED:
                continue
            marked.append((place, point))
            if lead not in (None, place) and ITEM.match(text):
                leads.setdefault(place, (lead,))
            else:
                lead = None if text.endswith(".") else place
    evidence = np.zeros((len(places), len(hypotheses)), bool)
    for cell in marked:
        evidence[cell] = True
    pieces = [Piece(0, 0, text, leads=leads.get(place, ())) for text, place in places.items()]
    return Document(pieces, evidence, labels, False)


def one_against_rest(x, targets, c):
    """Weights and biases, with a column for each of `targets`. A column with too few cases is never chosen."""
    matrix, bias = np.zeros((x.shape[1], targets.shape[1])), np.full(targets.shape[1], -5.0)
    x = sparse.hstack([x, np.ones((x.shape[0], 1))], "csr")  # so that the bias is penalised like a weight
    for column, y in enumerate(targets.T):
        if y.sum() >= LEAST_CASES:
            [found] = LogisticRegression(alpha=1 / c, solver="newton-cg", fit_intercept=False, tol=1e-6).fit(x, y).coef_
            matrix[:, column], bias[column] = found[:-1], found[-1]
    return matrix, bias


def fit_linear(vocabulary, documents, bags):
    arrays, evidence = {}, np.vstack([document.evidence for document in documents])
    for name in ("own", "led"):
        x = sparse.vstack([getattr(bag, name) for bag in bags], "csr")
        arrays[name], arrays[f"{name}_bias"] = one_against_rest(x, evidence, 3)
    pooled = sparse.vstack([vocabulary.pooled(b, b.own @ arrays["own"] + arrays["own_bias"]) for b in bags], "csr")
    labels = np.array([document.labels for document in documents]).T
    fits = [one_against_rest(pooled[n :: len(labels)], np.eye(3, dtype=bool)[y], 10) for n, y in enumerate(labels)]
    arrays["labels"], arrays["labels_bias"] = map(np.array, zip(*fits, strict=True))
    return arrays


def fit_heads():
    rows = [row for row in contract_nli().rows if row.split != "test"]
    own = {statement.name: statement.text for statement in load("nda").statements}
    known = {row.fields[1] for row in rows}
    hypotheses = [hypothesis for words in POINTS.values() for hypothesis in known if words in hypothesis]
    assert len(hypotheses) == len(set(hypotheses)) == len(own) == len(known)
    documents = [whole_document(siblings, hypotheses) for siblings in by_contract(rows)]
    at_hand = len({row.contract for row in rows if row.split == "train"})  # the table starts with these
    documents += [partial_document(each, hypotheses) for each in by_contract(contract_nli_evidence().rows)[at_hand:]]

    texts = [piece.text for document in documents for piece in document.pieces]
    counts = Counter(term for text in texts for term in set(grams(text)))
    terms = sorted(term for term, count in counts.items() if count >= LEAST_PIECES)
    idf = np.log(len(texts) / np.array([counts[term] for term in terms])) + 1
    vocabulary = Vocabulary(terms, idf)
    bags = [vocabulary.bags(document.pieces) for document in documents]

    # The later models learn from the scores of whole documents that the linear ones did not see.
    held_out = []
    for fold in range(FOLDS):
        left = [n for n, document in enumerate(documents) if document.whole and n % FOLDS == fold]
        kept = [n for n in range(len(documents)) if n not in left]
        arrays = fit_linear(vocabulary, [documents[n] for n in kept], [bags[n] for n in kept])
        held_out += [(documents[n], heads.score(arrays, vocabulary, bags[n])) for n in left]
    ranked = [heads.rank_features(document.pieces, scores) for document, scores in held_out]
    x = np.vstack([features.reshape(-1, features.shape[-1]) for _, features in ranked])
    y = [np.take_along_axis(d.evidence, best, 0).ravel() for (d, _), (best, _) in zip(held_out, ranked, strict=True)]
    ranker = LogisticRegression(max_iter=500).fit(x, np.concatenate(y))
    x = [
        heads.verdict_features(scores, features @ ranker.coef_[0] + ranker.intercept_)
        for (_, scores), (_, features) in zip(held_out, ranked, strict=True)
    ]
    judge = LogisticRegression(max_iter=500).fit(np.vstack(x), np.concatenate([d.labels for d, _ in held_out]))

    arrays = fit_linear(vocabulary, documents, bags) | {"idf": idf}
    arrays |= {"rank": ranker.coef_[0], "rank_bias": ranker.intercept_}
    arrays |= {"verdict": judge.coef_.T, "verdict_bias": judge.intercept_}
    statements = [[own[name], hypothesis] for name, hypothesis in zip(POINTS, hypotheses, strict=True)]
    credit = "Fitted on ContractNLI (Koreeda and Manning 2021, CC BY 4.0), whose hypotheses it quotes."
    arrays = {name: array.astype(np.float16) for name, array in arrays.items()}
    weights.write("checklist/heads", arrays, terms=terms, statements=statements, credit=credit)
    print(f"Heads: {len(documents)} documents, {len(held_out)} of them whole; {len(terms):,} terms")


def examples(text, rows):
    """Each row is a statement, its label and the places of its evidence."""
    found = general.cases(ReviewContext(parse_contract(text)), [statement for statement, _, _ in rows])
    for case, (_, label, places) in zip(found, rows, strict=True):
        marked = [any(p.start < end and start < p.end for start, end in places) for p in case.passages]
        yield case, LABELS.index(label), marked


def own_examples(split):
    contracts = defaultdict(list)
    for row in map(json.loads, OWN.read_text().splitlines()):
        if row["split"] == split:
            places = [row["evidence"]] if row["evidence"] else []
            contracts[row["contract"]].append((row["statement"], row["label"], places))
    return [example for title, rows in contracts.items() for example in examples(contract_text(title), rows)]


def fit_combiner():
    training = own_examples("train")
    for rows in by_contract(contract_nli().split("validation"))[:COMBINER_CONTRACTS]:
        asked = [(row.fields[1], row.labels[0], [mark[:2] for mark in row.marks]) for row in rows]
        training += examples(rows[0].fields[0], asked)
    training = [example for example in training if len(example[0].passages) == general.PASSAGES]
    cases, y, marked = zip(*training, strict=True)
    x, y, marked = np.array([case.features for case in cases]), np.array(y), np.array(marked)
    marked |= ~marked.any(axis=1, keepdims=True)  # the marked evidence was not found, so any passage may serve
    right = np.column_stack([(marked[:, :, None] & (y[:, None, None] == [0, 1])).reshape(len(y), -1), y == 2])

    def loss(flat):
        logits = np.column_stack([(x @ flat.reshape(-1, 2)).reshape(len(y), -1), np.zeros(len(y))])
        return (logsumexp(logits, axis=1) - logsumexp(logits, axis=1, b=right)).sum() + 0.1 * flat @ flat

    combiner = minimize(loss, np.zeros(2 * x.shape[2])).x.reshape(-1, 2)
    weights.write("checklist/combiner", {"weights": combiner})

    tested = [(general.decide(case, combiner), case, label, marked) for case, label, marked in own_examples("test")]
    pairs = Counter((LABELS[label], verdict.label) for verdict, _, label, _ in tested)
    print(f"Combiner: {len(y)} rows. Of {len(tested)} held-out statements, by label and answer: {dict(pairs)}")
    print(f"Right: {sum(pairs[label, label] for label in LABELS)}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["heads", "combiner"]:
        {"heads": fit_heads, "combiner": fit_combiner}[part]()
