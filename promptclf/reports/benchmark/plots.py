"""The report's plots, as SVG images that need no file."""

import base64
import io
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from promptclf.evaluation import Comparison
from promptclf.evaluation.leaderboard import Leaderboard, Standing
from promptclf.evaluation.metrics import reliability

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SOFT, LINE = "#566070", "#dadfe6"
KINDS = {
    "prompted": "#c2410c",
    "trained": "#1b58b8",
    "ambiguity": "#22734a",
    "check": "#7c3aad",
    "trivial": "#7a8494",
    "search": "#22734a",
}
_COLOURS = ("#1b58b8", "#22734a", "#7c3aad", "#b7791f", "#0e8fa3", "#b83280", "#1d2430")
_MARKERS = "osD^v"
_STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # about as wide, for a browser that lacks the first
    "svg.fonttype": "none",
    "svg.hashsalt": "promptclf",
    "text.parse_math": False,  # a name may hold dollar signs
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": SOFT,
    "axes.titlesize": 10,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#eceef2",
    "legend.frameon": False,
}


def ranking(comparison: Leaderboard) -> str:
    standings = comparison.standings

    def draw(axes: Axes) -> None:
        for place, standing in enumerate(standings):
            estimate, colour = standing.estimates[comparison.metric], KINDS[standing.kind]
            axes.hlines(place, estimate.low, estimate.high, colour)
            axes.plot(estimate.value, place, "o", color=colour)
            if place and standing.rows < standings[place - 1].rows:
                axes.axhline(place - 0.5, color=SOFT, lw=0.6)
            if len(standing.runs) > 1:
                axes.plot([score for _, score in standing.runs], [place] * len(standing.runs), "|", color=colour, ms=11)
        axes.set_yticks(range(len(standings)), [_short(comparison.titled(standing)) for standing in standings])
        axes.set(ylim=(len(standings) - 0.5, -0.5), xlabel=comparison.metric)
        kinds = [kind for kind in KINDS if any(standing.kind == kind for standing in standings)]
        _legend(axes, [(axes.plot([], [], "o", color=KINDS[kind])[0], kind) for kind in kinds])

    return _image(draw, 7, 0.6 + 0.27 * len(standings))


def against_cost(comparison: Comparison, unit: str) -> str | None:
    """`unit` is seconds or price. None if no system has a cost in it."""
    costs = [(standing, 1000 * getattr(standing.per_row, unit)) for standing in comparison.standings]
    costs = [(standing, cost) for standing, cost in costs if cost > 0]

    def draw(axes: Axes) -> None:
        entries = []
        for number, (standing, cost) in enumerate(costs, 1):
            estimate, colour = standing.estimates[comparison.metric], KINDS[standing.kind]
            axes.vlines(cost, estimate.low, estimate.high, colour, alpha=0.35)
            [dot] = axes.plot(cost, estimate.value, "o", color=colour, ms=13, mec="white", zorder=3 + 2 * number)
            style: dict[str, Any] = {"color": "white", "size": 7.5, "ha": "center", "va": "center_baseline"}
            axes.annotate(str(number), (cost, estimate.value), zorder=4 + 2 * number, **style)
            entries.append((dot, f"{number}  {comparison.titled(standing)}"))
        _logarithmic(axes, [cost for _, cost in costs], 3)
        axes.set(xlabel=f"{'Seconds' if unit == 'seconds' else 'US dollars'} for 1,000 rows", ylabel=comparison.metric)
        _legend(axes, entries + _levels(axes, comparison), markerscale=0.55)

    return _image(draw, 7, max(3.4, 0.2 * len(costs))) if costs else None


def learning(comparison: Comparison) -> str | None:
    def draw(axes: Axes) -> None:
        entries = []
        for number, (system, points) in enumerate(comparison.curves.items()):
            sizes, colour = [point.labels for point in points], _COLOURS[number % len(_COLOURS)]
            values, lows, highs = np.array([(p.estimate.value, p.estimate.low, p.estimate.high) for p in points]).T
            axes.fill_between(sizes, lows, highs, color=colour, alpha=0.1, lw=0)
            entries.append((axes.plot(sizes, values, marker=_MARKERS[number % 5], ms=4.5, color=colour)[0], system))
            for labels in filter(None, (found.labels for found in comparison.crossings if found.system == system)):
                axes.plot(labels, 0.02, "^", color=colour, ms=8, transform=axes.get_xaxis_transform())
        _logarithmic(axes, [point.labels or 1 for points in comparison.curves.values() for point in points], 1.25)
        axes.set(xlabel="Labelled rows", ylabel=comparison.metric)
        _legend(axes, entries + _levels(axes, comparison, comparison.rival))

    return _image(draw, 7, 3.6) if comparison.curves else None


def calibration(comparison: Comparison, standing: Standing) -> str | None:
    outcomes = comparison.outcomes(standing.system)[0]

    def draw(axes: Axes) -> None:
        confidence, right, share = reliability(outcomes, outcomes.weights)
        axes.plot([0, 1], [0, 1], color=LINE)
        axes.plot(confidence, right, color=KINDS[standing.kind], lw=1)
        axes.scatter(confidence, right, 10 + 200 * share, KINDS[standing.kind], zorder=3, clip_on=False)
        axes.set(xlim=(0, 1), ylim=(0, 1), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.set(xlabel="Probability", ylabel="Share that was right")

    return None if outcomes.scores is None else _image(draw, 2.1, 2.1)


def training(history: Sequence[dict[str, float | None]]) -> str:
    def draw(axes: Axes) -> None:
        epochs, entries = np.arange(1, len(history) + 1), []
        lines = {"train_loss": (axes, "--"), "validation_loss": (axes, "-"), "validation_score": (axes.twinx(), "-")}
        for colour, (name, (side, dashes)) in zip((SOFT, _COLOURS[0], _COLOURS[1]), lines.items(), strict=True):
            values = np.array([epoch.get(name) for epoch in history], float)
            entries.append((side.plot(epochs, values, dashes, marker=".", color=colour)[0], name.replace("_", " ")))
        side.grid(False)
        side.set_ylabel("Score", color=_COLOURS[1])
        axes.set(xlabel="Epoch", ylabel="Loss")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        _legend(axes, entries, loc="upper center", bbox_to_anchor=(0.5, -0.22), ncols=2)

    return _image(draw, 3.4, 2.1)


def _levels(axes: Axes, comparison: Comparison, other: Standing | None = None) -> list[tuple[Any, str]]:
    """A line at a system's score, and one at the best trivial baseline's."""
    trivial = next((standing for standing in comparison.standings if standing.kind == "trivial"), None)
    return [
        (axes.axhline(s.estimates[comparison.metric].value, color=KINDS[s.kind], ls="--", lw=1), comparison.titled(s))
        for s in filter(None, [other, trivial])
    ]


def _logarithmic(axes: Axes, values: Sequence[float], margin: float) -> None:
    from matplotlib.ticker import LogLocator, NullFormatter

    low, high = axes.set_xlim(min(values) / margin, max(values) * margin)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axes.xaxis.set_minor_formatter(NullFormatter())


def _legend(axes: Axes, entries: Sequence[tuple[Any, str]], **options: Any) -> None:
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
    axes.legend([handle for handle, _ in entries], [_short(name) for _, name in entries], **place | options)


def _short(name: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in name)
    return printable if len(name) <= 44 else f"{printable[:29]}…{printable[-14:]}"


def _image(draw: Callable[[Axes], None], width: float, height: float) -> str:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(), io.BytesIO() as file:
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with its own fonts
        figure = Figure(figsize=(width, height))
        draw(figure.subplots())
        figure.savefig(file, format="svg", bbox_inches="tight", metadata={"Date": None})
        return f"data:image/svg+xml;base64,{base64.b64encode(file.getvalue()).decode()}"
