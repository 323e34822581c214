from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from promptclf import AmbiguityDetector, parse_contract, read_contract, review_contract
from promptclf.cli.fit_scorer import fit_scorer
from promptclf.errors import SettingError
from promptclf.review.ambiguity import fitting, scorer
from promptclf.review.ambiguity.cues import cue_phrases
from promptclf.review.ambiguity.labels import read_decisions
from promptclf.review.ambiguity.scorer import BASE, Scorer, checksums, shipped_scorer
from promptclf.review.ambiguity.sentences import reviewable

FORMATS = Path(__file__).parents[1] / "formats"

THINGS = ["report", "invoice", "sample", "notice", "order", "plan", "list", "claim", "form", "copy"]
SENTENCES = [f"Buyer sends the {thing} by {way}." for thing in THINGS for way in ("pigeon", "courier")]
CONTRACT = parse_contract("Seller sends the bill by pigeon. Seller sends the bill by courier.")


def scores(detector):
    return [finding.score for finding in detector.assess(CONTRACT, [clause.text for clause in CONTRACT.clauses])]


@pytest.mark.parametrize("pair", [(True, False), (1, 0), (np.True_, np.False_), ("Ambiguous", " NOT  ambiguous")])
def test_fit_learns_a_teams_own_labels_and_leaves_the_shipped_weights_alone(pair, tmp_path):
    before = scores(AmbiguityDetector(top=0))
    detector = AmbiguityDetector(top=0).fit(np.array(SENTENCES), pair * 10, groups=np.repeat(THINGS, 2))
    pigeon, courier = scores(detector)
    assert pigeon > 0.5 > courier
    assert scores(AmbiguityDetector(top=0)) == before

    detector.save_scorer(tmp_path / "ours.safetensors")
    assert scores(AmbiguityDetector(top=0, scorer=tmp_path / "ours.safetensors")) == [pigeon, courier]


@pytest.mark.parametrize(
    ("labels", "message"),
    [([1, 0] * 9 + [1, ""], "Label 19 is ''"), ([1] * 20, "some ambiguous and some clear"), ([1, 0], "one label")],
)
def test_bad_labels_are_named(labels, message):
    with pytest.raises(SettingError, match=message):
        AmbiguityDetector().fit(SENTENCES, labels)


def test_decisions_on_flagged_sentences_adapt_the_shipped_scorer(example):
    texts = [sentence.plain for sentence in reviewable(read_contract(example))]
    before = shipped_scorer().score(texts)
    flagged = [texts[row] for row in np.argsort(-before)[:14]]
    adapted = AmbiguityDetector().fit(flagged, [row % 4 != 3 for row in range(14)]).scorer_
    after = adapted.score(texts)
    assert not np.allclose(before, after, atol=0.01)
    assert np.corrcoef(before, after)[0, 1] > 0.9
    assert (after[before < 0.3] < 0.5).all()
    # The decisions hold no missed sentence, so they must not raise the threshold for a high recall.
    assert adapted.threshold(0.95) < 0.4


def test_fitting_on_the_shipped_scorers_own_sentences_does_not_start_from_it(monkeypatch):
    assert (len(shipped_scorer().seen) > 500, len(shipped_scorer(BASE).seen)) == (True, 0)
    shipped = replace(shipped_scorer(), seen=checksums(text.upper() for text in SENTENCES[:10]))
    monkeypatch.setattr(fitting, "shipped_scorer", lambda *path: shipped_scorer(*path) if path else shipped)
    labels = [True, False] * 10
    from_base = scores(AmbiguityDetector(top=0, scorer=BASE).fit(SENTENCES, labels))
    assert scores(AmbiguityDetector(top=0).fit(SENTENCES, labels)) == from_base
    assert fitting.starting_scorer(SENTENCES[9:] + [f"Clause {n}." for n in range(20)]) is shipped


@pytest.mark.parametrize("recall", [0.5, 0.8, 0.95])
def test_a_threshold_holds_its_recall_on_new_sentences(recall):
    draws = np.random.default_rng(0).beta(3, 2, (2000, 31))
    kept = [new >= replace(shipped_scorer(), held_out=np.sort(old)).threshold(recall) for new, *old in draws]
    assert recall - 0.02 < np.mean(kept) < recall + 0.05


def test_a_higher_recall_flags_more(example):
    contract = read_contract(example)
    reviews = [review_contract(contract, "ambiguity", top=0, recall=recall) for recall in (0.3, None, 0.95, 1)]
    few, usual, many, every = ({finding.start for finding in review.findings} for review in reviews)
    assert few < usual < many < every and len(every) == len(reviewable(contract))
    assert all(finding.ambiguous and finding.tier for finding in reviews[-1].findings)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"recall": recall}, "at most 1") for recall in (0, 95, "high", float("nan"))]
    + [({"recall": 0.9, "method": "cot"}, "no fast scorer")]
    + [({"recall": 0.9, "scorer": FORMATS / "v1" / "scorer.safetensors"}, "fit it again")],
)
def test_a_bad_recall_is_named(options, message):
    with pytest.raises(SettingError, match=message):
        AmbiguityDetector(top=0, **options).detect(CONTRACT)


def test_a_version_2_scorer_gives_the_same_score_and_threshold():
    saved = Scorer.load(FORMATS / "v1" / "scorer-2.safetensors")
    assert (saved.score(["Send a reasonable list soon."])[0], saved.threshold(0.5)) == pytest.approx(
        (0.99371666, 0.97717044)
    )


def test_the_command_learns_from_several_tables_and_overwrites_none(tmp_path, capsys):
    tables = [tmp_path / "first.csv", tmp_path / "second.csv"]
    rows = [f"{text},{'ambiguous' if 'pigeon' in text else 'not ambiguous'}" for text in SENTENCES]
    tables[0].write_text("\n".join(["text,label", *rows[:10], f"{SENTENCES[-1]},ambiguous"]))
    tables[1].write_text("\n".join(["text,label", *rows[10:]]))
    fit_scorer(tables, tmp_path / "ours.safetensors")
    assert "20 sentences: 10 ambiguous" in capsys.readouterr().out
    pigeon, courier = scores(AmbiguityDetector(top=0, scorer=tmp_path / "ours.safetensors"))
    assert pigeon > 0.5 > courier
    with pytest.raises(SettingError, match="exists and is not a scorer"):
        fit_scorer(tables, tables[0])
    assert tables[0].read_text().startswith("text,label")


@pytest.mark.parametrize("pair", [("1", "0"), ("TRUE", "FALSE"), ("Yes", "no"), ("Ambiguous", "clear")])
def test_a_table_takes_the_labels_that_fit_does(pair, tmp_path):
    (table := tmp_path / "ours.csv").write_text("sentence;label\nPay soon.;{}\nPay today.;{}".format(*pair))
    assert read_decisions([table])[:2] == (["Pay soon.", "Pay today."], [True, False])


def test_names_and_figures_are_masked():
    _, vectoriser = shipped_scorer(BASE).vectorisers[0]
    one, other = map(vectoriser.build_analyzer(), ["Then Acme Ltd pays $4,000 soon.", "Then Bo pays $7 soon."])
    assert one == other and "pays" in one


def test_a_file_that_is_not_a_scorer_is_refused(example):
    with pytest.raises(SettingError, match="not a saved scorer"):
        scores(AmbiguityDetector(top=0, scorer=example))


def test_the_shipped_weights_are_small():
    assert scorer.SHIPPED.stat().st_size < 5_000_000
    assert sum(path.stat().st_size for path in scorer.SHIPPED.parents[2].rglob("*.safetensors")) < 20_000_000


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            "It pays necessary and reasonable travel costs promptly.",
            ["necessary and reasonable travel costs", "promptly"],
        ),
        ("Upon a material breach of this Agreement", ["material breach"]),
        ("The Cooperation covers the raw material immediately preceding it, as amended from time to time.", []),
    ],
)
def test_cues_take_in_the_words_that_they_modify(text, phrases):
    assert list(cue_phrases(text)) == phrases
