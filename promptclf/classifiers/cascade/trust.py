"""How much the language model's opinion moves the cheap model's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, softmax

from promptclf.classifiers.cascade.routing import log_odds
from promptclf.classifiers.supervised.data import Floats, Truth
from promptclf.classifiers.supervised.weighing import fit_weights

SUREST = 0.999  # so that a model with no scores, or with extreme ones, can be outweighed
USUAL_WEIGHT, WEIGHT_DOUBT = 0.25, 1.0  # in log-odds, for each standard deviation of the model's own
IMAGINED = 0.75  # variance, about that of three doubtful rows, which keeps a label's level near the others'
LEAST_SPREAD = 0.25


@dataclass(frozen=True)
class Trust:
    """`said` holds the language model's probabilities, with NaN for each label that it was not asked about."""

    multi_label: bool
    levels: Floats
    """What it usually says of each label where that is in doubt: its bias."""
    spread: float
    weight: float

    @classmethod
    def fit(cls, cheap: Floats, said: Floats, truth: Truth, multi_label: bool) -> Self:
        asked, evidence = ~np.isnan(said), np.nan_to_num(_evidence(said, multi_label))
        doubts = cheap * (1 - cheap) * asked + 1e-12
        overall = np.average(evidence, weights=doubts) * multi_label
        levels = ((doubts * evidence).sum(axis=0) + IMAGINED * overall) / (doubts.sum(axis=0) + IMAGINED)
        spread = max(float(np.sqrt(np.average((evidence - levels) ** 2, weights=doubts))), LEAST_SPREAD)
        opinion = (evidence - levels) / spread
        base = np.where(asked, log_odds(cheap, multi_label) + USUAL_WEIGHT * opinion, np.nan)
        [weight] = fit_weights(opinion[None], base, truth, multi_label, np.array([USUAL_WEIGHT]), WEIGHT_DOUBT)
        return cls(multi_label, levels, spread, float(weight))

    def combined(self, cheap: Floats, said: Floats) -> Floats:
        """A label that was not asked about keeps its probability."""
        asked, opinion = ~np.isnan(said), (_evidence(said, self.multi_label) - self.levels) / self.spread
        odds = np.where(asked, log_odds(cheap, self.multi_label) + self.weight * opinion, -np.inf)
        if self.multi_label:
            return np.where(asked, expit(odds), cheap)
        return np.where(asked, softmax(odds, axis=1) * (cheap * asked).sum(axis=1, keepdims=True), cheap)


def _evidence(said: Floats, multi_label: bool) -> Floats:
    odds = log_odds(np.clip(said, 1 - SUREST, SUREST), multi_label)
    return odds if multi_label else np.asarray(odds - np.nanmean(odds, axis=1, keepdims=True))
