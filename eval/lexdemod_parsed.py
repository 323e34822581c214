"""Runs lexdemod.yaml with one more system: tfidf_svm that also sees how the obligations check reads each sentence.

python eval/lexdemod_parsed.py OUTPUT_FOLDER
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import yaml
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from promptclf import bench
from promptclf.classifiers.supervised.linear import Matrix, TfidfSVM
from promptclf.documents import parse_contract
from promptclf.progress import Progress
from promptclf.review.obligations import EACH
from promptclf.review.obligations.cast import Cast
from promptclf.review.obligations.norms import read_norms
from promptclf.review.obligations.words import PARTY, Words
from promptclf.task import Fields

WEIGHT = 0.5
LEASE = Cast(
    parse_contract('This is among W LLC ("Landlord"), X LLC ("Tenant"), Y LLC ("Sublandlord") and Z LLC ("Subtenant").')
)


def analyse(row: Fields) -> tuple[list[str], list[str]]:
    """Each norm as whose it is and its label: with whether it names the row's party, and with its first words."""
    party, labels, actions = next((mention.party for mention in LEASE.mentions(row[1])), row[1]), [], []
    for norm in read_norms(row[0], LEASE):
        whose = "own" if norm.party == party else norm.party if norm.party in (None, EACH) else "other"
        words, term = Words(norm.gist, LEASE), f"{whose} {norm.label}"
        named = any(mention.party == party and words[at] == PARTY for at, mention in words.mentions.items())
        labels += [term, f"{term} {named}"]
        actions += [" ".join([term, *norm.action.lower().split()[:length]]) for length in (1, 2, 3)]
    return labels or ["no norm"], actions


class ParsedSVM(TfidfSVM):
    def _learn_vectors(self, rows: Sequence[Fields], progress: Progress) -> Matrix:
        self.counters_ = [TfidfVectorizer(analyzer=list, min_df=2, sublinear_tf=True) for _ in range(2)]
        pairs = zip(self.counters_, zip(*map(analyse, rows), strict=True), strict=True)
        blocks = [WEIGHT * counter.fit_transform(terms) for counter, terms in pairs]
        return sparse.hstack([super()._learn_vectors(rows, progress), *blocks], format="csr")

    def _vectors(self, rows: Sequence[Fields]) -> Matrix:
        pairs = zip(self.counters_, zip(*map(analyse, rows), strict=True), strict=True)
        blocks = [WEIGHT * counter.transform(terms) for counter, terms in pairs]
        return sparse.hstack([super()._vectors(rows), *blocks], format="csr")


if __name__ == "__main__":
    config = yaml.safe_load(Path(__file__).with_name("lexdemod.yaml").read_text("utf-8"))
    config["systems"]["parsed_svm"] = ParsedSVM(C=0.2, characters=False)
    bench(config, sys.argv[1])
