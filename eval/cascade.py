"""What a cascade gains over its cheap member on a test split, against its budget.

Beside the language model's gain stands the ceiling: what a model, or a person, that is always right would gain.
"""

import argparse
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from promptclf import CascadeClassifier
from promptclf.evaluation.datasets import Dataset, load_dataset
from promptclf.evaluation.outcomes import Outcomes
from promptclf.evaluation.splits import contracts_of, training_sample
from promptclf.evaluation.statistics import Bootstrap, Estimate
from promptclf.evaluation.systems.base import training_data

BUDGETS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1)
METRICS = {"micro_f1": "Micro-F1", "macro_f1": "Macro-F1"}

Point = tuple[float, dict[str, Estimate]]  # the share of test rows that were sent, and the gains


def fitted(dataset: Dataset, labels: str, **settings: object) -> CascadeClassifier:
    train = dataset.split("train")
    rows = train + dataset.split("validation") if labels == "all" else training_sample(train, int(labels), 0)
    return CascadeClassifier(dataset.task, **settings).fit(*training_data(rows))


def scored(dataset: Dataset, labels: Sequence[Sequence[str] | None]) -> dict[str, Bootstrap]:
    test = dataset.split("test")
    gold = [row.labels for row in test]
    outcomes = Outcomes.of(dataset.task, dataset.protocol, gold, labels, contracts=contracts_of(test))
    return {metric: Bootstrap.of(metric, [outcomes]) for metric in METRICS}


def shown(estimates: dict[str, Estimate]) -> str:
    return " / ".join(f"{e.value * 100:.1f} ({e.low * 100:.1f} to {e.high * 100:.1f})" for e in estimates.values())


def curves(dataset: Dataset, cascade: CascadeClassifier, most: float) -> tuple[list[Point], list[Point]]:
    """The language model's, up to a budget of `most`, and the ceiling."""
    test = dataset.split("test")
    rows = [row.fields for row in test]
    cheap = [prediction.labels for prediction in cascade.with_budget(0).classify(rows)]
    alone, probabilities = scored(dataset, cheap), cascade.cheap_.probabilities(rows)
    print(f"  The cheap model alone: {shown({metric: each.estimate() for metric, each in alone.items()})}")
    if most:
        weight, weighing = cascade.trust().weight, cascade.calibration_usage()
        print(f"  The language model's weight is {weight:.2f}, for {weighing.prompt_tokens:,} tokens")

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


def plot(panels: dict[str, tuple[list[Point], list[Point]]], model: str, path: str) -> None:
    figure = Figure(figsize=(2.6 * len(panels), 4.6), layout="constrained")
    grid = figure.subplots(len(METRICS), len(panels), sharex="col", sharey=True, squeeze=False)
    for column, (title, (measured, ceiling)) in zip(grid.T, panels.items(), strict=True):
        for axes, metric in zip(column, METRICS, strict=True):
            for points, style, name in (
                (ceiling, "k:", "Ceiling: a model that is always right"),
                (measured, "C0.-", f"{model}, with its 95% interval"),
            ):
                shares = [0, *(100 * share for share, _ in points)]
                gains = 100 * np.array([[0, 0, 0], *(list(vars(gain[metric]).values()) for _, gain in points)])
                axes.plot(shares, gains[:, 0], style, label=name)
            axes.fill_between(shares, *np.nan_to_num(gains[:, 1:].T), alpha=0.2, linewidth=0)
            axes.axhline(0, color="grey", linewidth=0.5)
        column[0].set_title(title, fontsize="medium")
    for axes, title in zip(grid[:, 0], METRICS.values(), strict=True):
        axes.set_ylabel(f"{title} gain, points")
    figure.supxlabel("Test rows sent, %", fontsize="medium")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(path, dpi=85)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", help="a .png file")
    parser.add_argument("panels", nargs="+", metavar="DATA:LABELS:BUDGET", help="as ledgar:100:0.05 or ledgar:all:0")
    parser.add_argument("--model", default="local")
    parser.add_argument("--shots", type=int)
    parser.add_argument("--calibration-rows", type=int, default=CascadeClassifier().calibration_rows)
    options = parser.parse_args()
    settings = {name: getattr(options, name) for name in ("model", "shots", "calibration_rows")}

    panels = {}
    for name, labels, budget in (panel.split(":") for panel in options.panels):
        print(title := f"{name}, {labels} labels")
        dataset = load_dataset(name)
        panels[title] = curves(dataset, fitted(dataset, labels, **settings), float(budget))
    plot(panels, options.model, options.plot)


if __name__ == "__main__":
    main()
