import random
from dataclasses import asdict
from itertools import compress

import bm25s
import numpy as np
import pytest
import Stemmer

from promptclf.retrieval import lexicon, stems
from promptclf.retrieval.lexicon import Lexicon, Weighting, best, encode

WORDS = "fee term notice breach audit licence pump crate rent law the of".split()  # noqa: SIM905


def built(documents):
    passages = [(number, text) for number, texts in enumerate(documents) for text in texts]
    return Lexicon.of((position, number, encode(text)) for position, (number, text) in enumerate(passages))


@pytest.mark.parametrize("seed", range(8))
def test_passages_and_documents_score_as_in_bm25s(seed, monkeypatch, tmp_path):
    monkeypatch.setattr(lexicon, "_SORTED", [10, 10**6][seed % 2])
    chance = random.Random(seed)
    documents = [[" ".join(chance.choices(WORDS, k=chance.randrange(12))) for _ in range(1 + n % 4)] for n in range(15)]
    built(documents).save(tmp_path / "lexicon")
    ours, query = Lexicon.load(tmp_path / "lexicon"), " ".join(["fee", "zebra", *chance.choices(WORDS, k=5)])
    levels = [(ours.passages, [t for texts in documents for t in texts]), (ours.documents, map(" ".join, documents))]
    for level, texts in levels:
        theirs = bm25s.BM25()
        theirs.index(stems(list(texts)), show_progress=False)
        assert ours.scores(encode(query), level) == pytest.approx(theirs.get_scores(stems([query])[0]), abs=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_a_changed_lexicon_is_the_one_that_sorting_gives(seed):
    chance = random.Random(seed)
    owners = sorted(chance.choices(range(8), k=20))
    passages = [(n, d, encode(" ".join(chance.choices(WORDS, k=chance.randrange(9))))) for n, d in enumerate(owners)]
    first_new, gone = chance.randrange(9), set(chance.sample(range(8), chance.randrange(9)))
    old, new = ([passage for passage in passages if (passage[1] >= first_new) == is_new] for is_new in (False, True))
    kept = np.array([document not in gone for _, document, _ in old], bool)
    ours = Lexicon.of(old).changed(kept, Lexicon.of(new))
    np.testing.assert_equal(asdict(ours), asdict(Lexicon.of([*compress(old, kept), *new])))


def test_a_pair_counts_only_within_a_passage():
    ours, query = built([["audit notice"], ["notice of audit"], ["audit", "notice"]]), encode("audit the notices")
    gain = ours.scores(query, ours.documents, Weighting(pairs=1)) - ours.scores(query, ours.documents)
    assert (gain > 0).tolist() == [True, False, False]


def test_an_idiom_of_stop_words_is_found():
    ours = built([["Goods are sold as is."], ["Payment is as agreed."]])
    assert (ours.scores(encode('"AS IS"'), ours.passages, Weighting(idioms=1)) > 0).tolist() == [True, False]


def test_stems_are_those_of_bm25s(example):
    texts = [*example.read_text("utf-8").splitlines(), "", "İstanbul's final ½ 4.2(a) isn't_it", "doing beings"]
    options = {"stopwords": "en_plus", "stemmer": Stemmer.Stemmer("english"), "return_ids": False}
    assert stems(texts) == bm25s.tokenize(texts, show_progress=False, **options)


def test_the_best_are_above_zero_and_equals_keep_their_order():
    assert best(np.array([1.0, 0, 2, 1, 1]), 3).tolist() == [2, 0, 3]
    assert best(np.array([0.0, 1]), 5).tolist() == [1]


def test_a_word_is_the_same_however_it_is_encoded():
    assert stems(["Con\ufb01dential cafe\u0301 Acme™"]) == stems(["confidential café acme"])
