"""Fits the unfair check's scorer on UNFAIR-ToS's training and validation splits, and writes the weights that ship."""

from promptclf.classifiers.supervised.compact import CompactSVM
from promptclf.evaluation.datasets.lexglue import unfair_tos
from promptclf.evaluation.systems.base import training_data
from promptclf.review.unfair.check import PACKAGE

if __name__ == "__main__":
    data = unfair_tos()
    rows = data.split("train") + data.split("validation")
    scorer = CompactSVM(data.task, kinds=["phrases", "pairs", "characters"], growth=0.4, C=0.25).fit(
        *training_data(rows)
    )
    size = scorer.ship(PACKAGE).stat().st_size
    print(f"Fitted on {len(rows)} sentences: {size / 1e6:.2f} MB. Held out by company: {scorer.held_out_}")
