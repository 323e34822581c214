"""The comparison as one page that loads nothing. Its one script filters the errors and draws a contract."""

from pathlib import Path

from promptclf.evaluation import Comparison
from promptclf.evaluation.statistics import ALPHA
from promptclf.reports.benchmark import breakdowns, plots, tables
from promptclf.reports.benchmark.explorer import Explorer
from promptclf.reports.benchmark.sheets import shown
from promptclf.reports.standalone import environment, hash_source

SHOWN_CHARACTERS = 1500  # of a text
SHOWN_OPENING = 200  # of a whole contract

_FOLDER = Path(__file__).parent
templates = environment(_FOLDER)
templates.filters["shown"] = shown
templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def bench_html(comparison: Comparison) -> str:
    script = "".join((_FOLDER / name).read_text(encoding="utf-8") for name in ("filter.js", "explorer.js"))
    explorer = Explorer(comparison)
    return templates.get_template("report.html.j2").render(
        comparison=comparison,
        results=comparison.results,
        systems=[standing for standing in comparison.standings if standing.kind != "trivial"],
        label_scores={(row["System"], row["Label"]): row for row in tables.labels(comparison).rows},
        tables=tables,
        plots=plots,
        breakdowns=breakdowns,
        explorer=explorer,
        alpha=ALPHA,
        shown_characters=SHOWN_OPENING if explorer.whole else SHOWN_CHARACTERS,
        script=script,
        script_source=hash_source(script),
    )
