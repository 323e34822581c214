"""Divides a data set into folds, and orders its rows so that every prefix is a fair sample."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from promptclf.errors import SettingError
from promptclf.evaluation.datasets import Dataset, Row
from promptclf.evaluation.outcomes import codes
from promptclf.task import fold, listed

FOLDS = 5
FEW_CONTRACTS = 20
SKEWED = 0.7  # the share of rows in the largest stratum from which samples are stratified

Sampling = Literal["auto", "random", "stratified", "contracts"]


@dataclass(frozen=True)
class Fold:
    train: list[Row]
    validation: list[Row]
    test: list[int]
    """Positions among all tested rows."""


@dataclass(frozen=True)
class Design:
    """Which rows are tested, after training on which."""

    tested: list[Row]
    folds: list[Fold]
    sampling: Sampling
    strata: list[int]
    seed: int

    @classmethod
    def of(cls, dataset: Dataset, folds: int | None, sampling: Sampling, seed: int) -> Design:
        """The official split if there is one and `folds` is None. One fold holds out a fifth of the contracts."""
        if not dataset.rows:
            raise SettingError(f"The data set {dataset.name} has no rows.")
        if folds is None and (tested := dataset.split("test")):
            parts = [Fold(dataset.split("train"), dataset.split("validation"), list(range(len(tested))))]
        else:
            tested, parts = [], []
            for train, test in _by_contract(dataset.rows, folds, seed)[:folds]:
                parts.append(Fold(train, [], list(range(len(tested), len(tested) + len(test)))))
                tested += test
        strata = _strata(tested)
        if dataset.protocol.by_contract and sampling not in ("auto", "contracts"):
            raise SettingError("A metric by contract needs whole contracts: leave `sampling` out.")
        if sampling == "auto":
            skewed = max(Counter(strata).values()) >= SKEWED * len(tested)
            sampling = "contracts" if dataset.protocol.by_contract else "stratified" if skewed else "random"
        return cls(tested, parts, sampling, strata if sampling == "stratified" else [0] * len(tested), seed)

    def sample(self, limit: int | None) -> list[int]:
        """Positions of `limit` rows, or of the rows of that many contracts. A smaller sample is part of a larger."""
        if limit is None:
            return list(range(len(self.tested)))
        random = np.random.default_rng(self.seed)
        if self.sampling == "contracts":
            contracts = codes(contracts_of(self.tested))
            return list(np.flatnonzero(np.isin(contracts, random.permutation(contracts.max() + 1)[:limit])).tolist())
        sizes, taken, turns = Counter(self.strata), Counter[int](), {}
        if limit < len(sizes):
            raise SettingError(
                f"A stratified sample needs a limit of {len(sizes)} or more: or give `sampling: random`."
            )
        # Strata get rows in proportion to the root of their size: between equal shares and their true ones.
        for position in random.permutation(len(self.tested)).tolist():
            stratum = self.strata[position]
            turns[position] = taken[stratum] / sizes[stratum] ** 0.5
            taken[stratum] += 1
        return sorted(sorted(turns, key=turns.__getitem__)[:limit])

    def leaks(self) -> Iterator[str]:
        """Says what stands on both sides of a split."""
        texts, contracts = 0, set[str | None]()
        for part in self.folds:
            seen, unseen = part.train + part.validation, [self.tested[position] for position in part.test]
            known = set(map(text_key, seen))
            texts += sum(text_key(row) in known for row in unseen)
            contracts |= {row.contract for row in seen} & {row.contract for row in unseen} - {None}
        if texts:
            yield f"The text of {texts:,} of the {len(self.tested):,} test rows is in the training rows too."
        if contracts:
            yield f"Contracts with rows on both sides of the split: {len(contracts):,}."

    def doubts(self) -> Iterator[str]:
        """Says why the figures may mislead."""
        if not any(row.contract for row in self.tested):
            yield "The rows name no contract, so they are taken to be independent."
        elif (count := len(set(contracts_of(self.tested)))) < FEW_CONTRACTS:
            yield f"The test rows come from only {count} contracts, so intervals are rough."
        unseen = {
            label
            for part in self.folds
            if (trained := {label for row in part.train for label in row.labels})
            for label in {label for position in part.test for label in self.tested[position].labels} - trained
        }
        if unseen:
            yield f"Some test rows have a label that their training rows lack: {listed(sorted(unseen), 5)}."


def contracts_of(rows: Sequence[Row]) -> list[str]:
    """A row with no contract stands alone, but for the copies of its text."""
    return [row.contract or f"text {n}" for row, n in zip(rows, codes([text_key(r) for r in rows]), strict=True)]


def text_key(row: Row) -> Hashable:
    return tuple(map(fold, row.fields))


def training_sample(rows: Sequence[Row], size: int, seed: int) -> list[Row]:
    """At random, as labelling would find them. A smaller sample is part of a larger."""
    return [rows[position] for position in sorted(np.random.default_rng(seed).permutation(len(rows))[:size].tolist())]


def _by_contract(rows: Sequence[Row], folds: int | None, seed: int) -> list[tuple[list[Row], list[Row]]]:
    contracts, strata = codes(contracts_of(rows)), _strata(rows)
    count = folds if folds and folds > 1 else min(FOLDS, int(contracts.max()) + 1)
    if not 2 <= count <= contracts.max() + 1:
        raise SettingError(f"Splitting needs {max(count, 2)} contracts or more, and there are {contracts.max() + 1}.")
    stratify = min(Counter(strata).values()) >= count
    splitter = (StratifiedGroupKFold if stratify else GroupKFold)(count, shuffle=True, random_state=seed)
    splits = splitter.split(contracts, strata, contracts)
    return [([rows[i] for i in train], [rows[i] for i in test]) for train, test in splits if len(test)]


def _strata(rows: Sequence[Row]) -> list[int]:
    """By a row's rarest label."""
    counts = Counter(label for row in rows for label in row.labels)
    return list(codes([min(row.labels, key=counts.__getitem__, default=None) for row in rows]).tolist())
