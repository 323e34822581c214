"""Fits the fast scorer on every labelled sentence, and writes the weights that ship."""

from data import labelled_sentences

from promptclf import AmbiguityDetector
from promptclf.review.ambiguity.scorer import SHIPPED

if __name__ == "__main__":
    rows = labelled_sentences()
    detector = AmbiguityDetector().fit(
        [r.sentence for r in rows], [r.ambiguous for r in rows], [r.contract for r in rows]
    )
    detector.save_scorer(SHIPPED)
    SHIPPED.chmod(0o644)
    print(f"Fitted on {len(rows)} sentences: {SHIPPED.stat().st_size / 1e6:.2f} MB.")
