import numpy as np
import pytest

from promptclf import AmbiguityDetector, parse_contract
from promptclf.errors import SettingError
from promptclf.review.ambiguity import scorer
from promptclf.review.ambiguity.cues import cue_phrases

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
    [([1, 0] * 9 + [1, ""], "Label 19 is ''"), ([1] * 20, "at least 5"), ([1, 0], "one label")],
)
def test_bad_labels_are_named(labels, message):
    with pytest.raises(SettingError, match=message):
        AmbiguityDetector().fit(SENTENCES, labels)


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
