"""promptclf fit-scorer"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from promptclf.cli.terminal import count, say
from promptclf.errors import SettingError


def fit_scorer(
    tables: Annotated[
        list[Path], Argument(help="Reports' exported decisions, or other labelled tables.", metavar="TABLE...")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The file for the scorer.")] = Path("scorer.safetensors"),
    scorer: Annotated[Path | None, Option(help="A scorer to start from, in place of the shipped one.")] = None,
    column: Annotated[str | None, Option(help="The sentences' column.")] = None,
    label_column: Annotated[str | None, Option(help="The labels' column.")] = None,
) -> None:
    """Adapt the ambiguity scorer to your own decisions. `review --scorer FILE` then uses it."""
    from promptclf import AmbiguityDetector
    from promptclf.review.ambiguity.labels import read_decisions
    from promptclf.review.ambiguity.scorer import Scorer

    if output.exists():
        try:
            Scorer.load(output)
        except SettingError:
            raise SettingError(f"{output} exists and is not a scorer: name another file with -o.") from None
    sentences, labels, contracts = read_decisions(tables, column, label_column)
    AmbiguityDetector(scorer=scorer).fit(sentences, labels, contracts).save_scorer(output)
    say(f"Adapted to {count(len(labels), 'sentence')}: {sum(labels)} ambiguous, {labels.count(False)} not")
    say(f"Scorer: {output}")
