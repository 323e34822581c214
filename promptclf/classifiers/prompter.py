"""One task, method and model put to work: rows in, predictions out."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import batched
from random import Random

import numpy as np
from sklearn.model_selection import GroupKFold

from promptclf.classifiers.targets import indicators
from promptclf.errors import ModelError
from promptclf.models import Usage
from promptclf.models.specs import is_hosted
from promptclf.prediction import Prediction, Source, for_each_row
from promptclf.progress import Progress
from promptclf.prompting.asking import Asker, Opinion
from promptclf.prompting.calibration import Array, Calibration, Signals, observed_shares
from promptclf.prompting.examples import Chooser, Labelled
from promptclf.prompting.references import reference_rows
from promptclf.prompting.similarity import Similarity
from promptclf.prompting.thresholds import best_thresholds, highest
from promptclf.task import Fields, fold

FOLDS = 5
COMPARED_AT_ONCE = 64  # rows, so that a run that stops leaves little work going on

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Correction:
    calibration: Calibration
    thresholds: Array
    usage: Usage
    whole: bool
    """Every row that it asked about was answered."""


@dataclass
class Prompter:
    asker: Asker
    chooser: Chooser
    similarity: Similarity | None
    training: Sequence[Labelled]
    calibrate: bool
    calibration_rows: int
    _correction: Correction | None = field(default=None, repr=False)

    def classify(self, rows: Sequence[Fields], progress: Progress) -> list[Prediction]:
        distinct = list(dict.fromkeys(rows))
        cases = self.chooser.cases(distinct)
        with self._comparing(distinct) as compare:
            opinions = replace(self.asker, progress=progress).ask(cases)
            usable = [position for position, opinion in enumerate(opinions) if self.calibrate and _is_scored(opinion)]
            scored = [opinions[position] for position in usable]
            signals = self._signals(scored, compare()[usable]) if scored else None
        corrected: dict[Opinion, Array] = {}
        if signals:
            probabilities = self.correction(progress).calibration.probabilities(signals)
            corrected = dict(zip(scored, np.split(probabilities, len(scored)), strict=True))
        answers = {opinion.case.fields: self._prediction(opinion, corrected.get(opinion)) for opinion in opinions}
        return for_each_row(rows, answers)

    def correction(self, progress: Progress) -> Correction:
        """Measured when it is first needed, so that `fit` sends nothing and a run can be priced beforehand."""
        if self._correction is None:
            self._correction = self._measure(replace(self.asker, samples=1, progress=progress))
        return self._correction

    @property
    def overhead(self) -> Usage:
        """The cost of calibration and of writing worked examples."""
        calibration = self._correction.usage if self._correction else Usage()
        return sum((reply.usage for reply in self.asker.workings.values()), calibration)

    @property
    def settled(self) -> bool:
        """False if a request for calibration or a worked example failed, since another run would ask again."""
        worked = all(reply.status == "ok" for reply in self.asker.workings.values())
        return worked and (self._correction is None or self._correction.whole)

    def _measure(self, asker: Asker) -> Correction:
        task = asker.task
        # A shortlist offers each reference other labels, so the labelled rows alone must show the bias.
        references = [] if self.chooser.shortlist else reference_rows(task)
        sample = self._sample()
        rows, groups = references + [row.fields for row in sample], [None] * len(references) + [r.group for r in sample]
        opinions = asker.ask(self.chooser.cases(rows, groups), "Measuring label bias")
        if failed := [opinion for opinion in opinions if opinion.status != "ok"]:
            cause = f"{len(failed)} of {len(opinions)} rows failed, first {failed[0].case.fields[0][:40]!r}"
            if len(failed) > len(opinions) / 2:
                raise ModelError(f"Label bias could not be measured: {cause}. {failed[0].error}")
            _logger.warning("Label bias is measured without some rows: %s. %s", cause, failed[0].error)
        usable = [position for position, opinion in enumerate(opinions) if _is_scored(opinion)]
        signals = self._signals([opinions[i] for i in usable], self._alike(rows, groups)[usable])
        labelled = np.array(usable, int) >= len(references)

        topic_levels = self.similarity.topic_levels() if self.similarity else None
        calibration = Calibration.from_references(
            task, None if labelled.all() else signals.rows(~labelled), topic_levels
        )
        thresholds = np.full(len(task.labels), 0.5)
        if labelled.any():
            sample = [sample[position - len(references)] for position in usable if position >= len(references)]
            signals, truth = signals.rows(labelled), indicators([row.labels for row in sample], task.labels)
            shares = observed_shares(task, indicators([row.labels for row in self.training], task.labels))
            if task.multi_label:
                thresholds = self._thresholds(calibration, sample, signals, shares)
            calibration = calibration.refit(signals, truth, shares)
        return Correction(calibration, thresholds, sum((opinion.usage for opinion in opinions), Usage()), not failed)

    def _sample(self) -> list[Labelled]:
        """The labelled rows to ask about: half with the labels taking turns, so that rare ones are there."""
        pool, count = self.chooser.pool, len(self.training)
        in_turns = [position for position in pool.in_turns(self.asker.seed + 1) if position < count]
        chosen = in_turns[: self.calibration_rows // 2] + Random(self.asker.seed).sample(range(count), count)
        return [self.training[position] for position in list(dict.fromkeys(chosen))[: self.calibration_rows]]

    def _thresholds(self, start: Calibration, sample: Sequence[Labelled], signals: Signals, shares: Array) -> Array:
        """From predictions on rows that neither the prompt nor the calibration had seen."""
        truth = indicators([row.labels for row in sample], start.task.labels)
        groups = [fold(row.fields[0]) if row.group is None else repr(row.group) for row in sample]
        held_out = start.probabilities(signals)
        if (folds := min(FOLDS, len(set(groups)))) > 1:
            for seen, unseen in GroupKFold(folds).split(truth, groups=groups):
                fitted = start.refit(signals.rows(seen), truth[seen], shares)
                held_out[unseen] = fitted.probabilities(signals.rows(unseen))
        everywhere, here = (Counter(row.labels[:1] for row in rows) for rows in (self.training, sample))
        weights = np.array([everywhere[row.labels[:1]] / here[row.labels[:1]] for row in sample])
        return best_thresholds(held_out, truth, weights)

    def _alike(self, rows: Sequence[Fields], groups: Sequence[Hashable] | None = None) -> Array:
        if self.similarity and rows:
            return self.similarity.scores(rows, groups)
        return np.zeros((len(rows), len(self.asker.task.labels)))

    @contextmanager
    def _comparing(self, rows: Sequence[Fields]) -> Iterator[Callable[[], Array]]:
        """Gives `_alike` when called. It is worked out while a hosted model is asked; a local one needs every core."""
        if not (self.similarity and is_hosted(self.asker.model)):
            yield partial(self._alike, rows)
            return
        pool = ThreadPoolExecutor(1)
        try:
            parts = [pool.submit(self._alike, part) for part in batched(rows, COMPARED_AT_ONCE, strict=False)]
            yield lambda: np.concatenate([part.result() for part in parts])
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _signals(self, opinions: Sequence[Opinion], alike: Array) -> Signals:
        """A row for each path of each opinion."""
        labels = self.asker.task.labels
        paths = [path.scores or {} for opinion in opinions for path in opinion.paths]
        scores = np.array([[path.get(label, np.nan) for label in labels] for path in paths]).reshape(-1, len(labels))
        return Signals(scores, np.repeat(alike, [len(opinion.paths) for opinion in opinions], axis=0))

    def _prediction(self, opinion: Opinion, corrected: Array | None) -> Prediction:
        if opinion.status != "ok":
            return Prediction(opinion.status, error=opinion.error, usage=opinion.usage)
        task, paths = self.asker.task, opinion.paths
        raw_votes = votes = indicators([path.chosen for path in paths], task.labels)
        raw = np.array([[(path.scores or {}).get(label, 0.0) for label in task.labels] for path in paths])
        scores = raw if corrected is None else corrected
        if corrected is not None and self._correction:
            votes = corrected >= self._correction.thresholds if task.multi_label else highest(corrected)

        # The majority of the paths decides. A tie goes to the higher mean score.
        share, mean = votes.mean(axis=0), scores.mean(axis=0)
        if task.multi_label:
            chosen = (share > 0.5) | ((share == 0.5) & (mean > 0.5))
        else:
            chosen = np.arange(len(share)) == np.lexsort((-mean, -share))[0]
        spokesman = paths[int((votes == chosen).sum(axis=1).argmax())]

        source: Source | None = "token scores and similarity" if self.similarity else "token scores"
        if len(paths) > 1:
            source, probabilities, raw_probabilities = "votes", share, raw_votes.mean(axis=0)
        else:
            source, probabilities, raw_probabilities = source if _is_scored(opinion) else None, mean, raw[0]
        notes = [f"{opinion.dropped} of the examples did not fit."] * bool(opinion.dropped)
        notes += ["The reasoning reached its limit."] * opinion.truncated
        return Prediction(
            labels=[label for label, has in zip(task.labels, chosen, strict=True) if has],
            probabilities=dict(zip(task.labels, probabilities.tolist(), strict=True)) if source else None,
            raw_probabilities=dict(zip(task.labels, raw_probabilities.tolist(), strict=True)) if source else None,
            source=source,
            reasoning=spokesman.reasoning,
            stated_confidence=spokesman.stated_confidence,
            note=" ".join(notes) or None,
            usage=opinion.usage,
        )


def _is_scored(opinion: Opinion) -> bool:
    return opinion.status == "ok" and all(path.scores for path in opinion.paths)
