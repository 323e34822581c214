"""The share of test rows that a cascade sends, against its budget, with several samples of 100 labelled rows."""

import numpy as np

from promptclf import CascadeClassifier
from promptclf.evaluation.datasets import load_dataset
from promptclf.evaluation.splits import training_sample
from promptclf.evaluation.systems.base import training_data

BUDGETS = (0.01, 0.05, 0.1, 0.2)
LABELS, SAMPLES = 100, 5


def main() -> None:
    for name in ("unfair_tos", "ledgar"):
        dataset, shares = load_dataset(name), []
        for seed in range(SAMPLES):
            known = training_sample(dataset.split("train"), LABELS, seed)
            cascade = CascadeClassifier(dataset.task).fit(*training_data(known))
            probabilities = cascade.cheap_.probabilities([row.fields for row in dataset.split("test")])
            shares.append([cascade.with_budget(budget).router_.sent(probabilities).mean() for budget in BUDGETS])
        for budget, sent in zip(BUDGETS, np.transpose(shares), strict=True):
            each = ", ".join(f"{share:.1%}" for share in sent)
            print(f"{name}, budget {budget}: {sent.mean():.1%} on average ({each})")


if __name__ == "__main__":
    main()
