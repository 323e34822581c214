"""The scorer whose weights ship."""

import numpy as np

from promptclf.classifiers.supervised.compact import CompactSVM


def test_it_ships_beside_other_files_and_answers_as_before(tmp_path):
    texts = [
        "We may at once end it.",
        "Fees are due.",
        "Ohio law governs.",
        "We may end it.",
        "Pay the fees.",
        "By law.",
    ]
    fitted = CompactSVM(kinds=["stems", "pairs", "opening"]).fit(texts, ["End", "Fee", "Law"] * 2)
    (tmp_path / "check.py").touch()
    fitted.ship(tmp_path)
    loaded, new = CompactSVM.load(tmp_path), ["WE MAY, if we like, END it", "The fees", "Its law", "4.2"]
    assert list(loaded.predict(new)[:3]) == ["End", "Fee", "Law"]
    assert np.allclose(loaded.predict_proba(new), fitted.predict_proba(new), atol=1e-3)


def test_with_growth_the_same_terms_weigh_more_in_a_longer_text():
    texts, labels = ["We may end it.", "Fees are due.", "We can end it.", "Pay the fees."], ["End", "Fee"] * 2
    short, long = "We may end it.", "We may end it, whatever else anybody has been told about that."
    even, growing = (CompactSVM(kinds=["stems"], growth=growth).fit(texts, labels) for growth in (0, 0.5))
    assert np.ptp(even.predict_proba([short, long])[:, 0]) == 0
    assert np.diff(growing.predict_proba([short, long])[:, 0]) > 0
