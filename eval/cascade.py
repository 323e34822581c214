"""What a cascade gains over its cheap member on a test split, against its budget.

    python eval/cascade.py PLOT.png DATA:LABELS:BUDGET...

Each of the latter, such as ledgar:100:0.1 or unfair_tos:all:0.05, is a column of the plot. The language model is asked
up to that budget. Beside it stands the ceiling: what a model, or a person, that is always right would gain.
"""

import sys
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from promptclf import CascadeClassifier
from promptclf.evaluation.datasets import Dataset, load_dataset
from promptclf.evaluation.outcomes import Outcomes
from promptclf.evaluation.splits import contracts_of, training_sample
from promptclf.evaluation.statistics import Bootstrap, Estimate
from promptclf.evaluation.systems.base import training_data

BUDGETS = (0.01, 0.02, 0.03, 0.05, 0.075, 0.1)
METRICS = {"micro_f1": "Micro-F1", "macro_f1": "Macro-F1"}

Point = tuple[float, dict[str, Estimate]]  # the share of test rows that were sent, and the gains


def fitted(dataset: Dataset, labels: str) -> CascadeClassifier:
    train = dataset.split("train")
    rows = train + dataset.split("validation") if labels == "all" else training_sample(train, int(labels), 0)
    return CascadeClassifier(dataset.task, shots=0).fit(*training_data(rows))


def scored(dataset: Dataset, labels: Sequence[Sequence[str] | None]) -> dict[str, Bootstrap]:
    test = dataset.split("test")
    gold = [row.labels for row in test]
    outcomes = Outcomes.of(dataset.task, dataset.protocol, gold, labels, contracts=contracts_of(test))
    return {metric: Bootstrap.of(metric, [outcomes]) for metric in METRICS}


def shown(estimates: dict[str, Estimate]) -> str:
    return " / ".join(f"{e.value * 100:.1f} ({e.low * 100:.1f} to {e.high * 100:.1f})" for e in estimates.values())


def curves(dataset: Dataset, labels: str, most: float) -> tuple[list[Point], list[Point]]:
    cascade, test = fitted(dataset, labels), dataset.split("test")
    rows, weight = [row.fields for row in test], cascade.trust().weight
    cheap = [prediction.labels for prediction in cascade.with_budget(0).classify(rows)]
    alone, probabilities = scored(dataset, cheap), cascade.cheap_.probabilities(rows)
    print(f"{dataset.name}, {labels} labels: {shown({metric: each.estimate() for metric, each in alone.items()})}")
    print(f"  The language model's weight is {weight:.2f}, from {cascade.calibration_usage().prompt_tokens:,} tokens")

    def point(sent: Sequence[int], answers: Sequence[Sequence[str] | None]) -> Point:
        changed = dict(zip(sent, answers, strict=True))
        mixed = scored(dataset, [changed.get(position, own) for position, own in enumerate(cheap)])
        return len(sent) / len(test), {metric: mixed[metric].against(alone[metric])[0] for metric in METRICS}

    measured, ceiling = [], []
    for budget in BUDGETS:
        limited = cascade.with_budget(budget)
        sent = np.flatnonzero(limited.router_.sent(probabilities)).tolist()
        ceiling.append(point(sent, [test[position].labels for position in sent]))
        print(f"  Budget {budget}: {len(sent) / len(test):.1%} of rows. Ceiling {shown(ceiling[-1][1])}")
        if budget <= most:
            predictions = limited.classify([rows[position] for position in sent])
            measured.append(point(sent, [prediction.labels for prediction in predictions]))
            tokens = sum(prediction.usage.prompt_tokens for prediction in predictions)
            print(f"    Gain {shown(measured[-1][1])}, for {tokens:,} tokens")
    return measured, ceiling


def main(plot: str, *panels: str) -> None:
    figure = Figure(figsize=(2.8 * len(panels), 5), layout="constrained")
    grid = figure.subplots(len(METRICS), len(panels), sharex=True, squeeze=False)
    for column, panel in zip(grid.T, panels, strict=True):
        name, labels, most = panel.split(":")
        measured, ceiling = curves(load_dataset(name), labels, float(most))
        for axes, metric in zip(column, METRICS, strict=True):
            for points, style, title in (
                (ceiling, "k:", "Ceiling"),
                (measured, "C0.-", "local, with its 95% interval"),
            ):
                shares = [0, *(100 * share for share, _ in points)]
                gains = 100 * np.array([[0, 0, 0], *(list(vars(gain[metric]).values()) for _, gain in points)])
                axes.plot(shares, gains[:, 0], style, label=title)
            axes.fill_between(shares, *np.nan_to_num(gains[:, 1:].T), alpha=0.2, linewidth=0)
            axes.axhline(0, color="grey", linewidth=0.5)
        column[0].set_title(f"{name}, {labels} labels")
    for axes, title in zip(grid[:, 0], METRICS.values(), strict=True):
        axes.set_ylabel(f"Gain in {title}, points")
    figure.supxlabel("Test rows sent, %", fontsize="medium")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(plot, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])
