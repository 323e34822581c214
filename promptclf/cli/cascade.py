"""What `classify` does with a cascade: its options, when it is the default, and its lines of the summary."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from promptclf.cli.terminal import count, running
from promptclf.errors import SettingError

if TYPE_CHECKING:
    from promptclf.batch.classify import Tally
    from promptclf.classifiers import CascadeClassifier
    from promptclf.classifiers.labelled import LabelledTable
    from promptclf.models import Model

Cheap = Annotated[
    list[str] | None,
    Option(metavar="BASELINE|DIR", help="A cheap model that answers the rows it is sure of. Repeat it for several."),
]
Budget = Annotated[float | None, Option(help="The share of rows that a cascade may send to --model, such as 0.05.")]
Precision = Annotated[float | None, Option(help="A precision for a cascade to hold, such as 0.95.")]
Recall = Annotated[float | None, Option(help="A recall for a cascade to hold.")]
Abstain = Annotated[bool, Option("--abstain", help="Leave the rows that a cascade still doubts to a person.")]

# From here on a trained model is the default. Unusual rows are those without the commonest answer.
ENOUGH_ROWS, ENOUGH_UNUSUAL = 100, 40


@dataclass(frozen=True)
class Cascade:
    """The options, as given."""

    cheap: list[str] | None = None
    budget: float | None = None
    precision: float | None = None
    recall: float | None = None
    abstain: bool = False

    def __bool__(self) -> bool:
        return self != Cascade()

    def settled(self, known: LabelledTable | None, prompt_chosen: bool) -> Cascade:
        """With enough labels, and no word on the prompt or the model, the trained model answers every row."""
        if self and not known:
            raise SettingError("A cascade learns from labelled rows: give --train FILE.")
        return Cascade(budget=0) if known and not (self or prompt_chosen) and _enough(known) else self

    def fit(self, known: LabelledTable, method: str, model: Model | str, **prompting: Any) -> CascadeClassifier:
        from promptclf.classifiers import CascadeClassifier

        if prompting.pop("selection") == "fixed" or not prompting.pop("calibrate"):
            raise SettingError("A cascade takes neither --selection fixed nor --no-calibrate.")
        given = {name: value for name, value in vars(self).items() if value is not None}
        classifier = CascadeClassifier(known.task, method=method, model=model, store=False, **given, **prompting)
        with running() as progress:
            return classifier.fit(known.rows, known.labels, known.groups, known.reasoning, progress=progress)


def _enough(known: LabelledTable) -> bool:
    """A label with neither a row nor a description is one that only a prompt could give."""
    task, answers = known.task, Counter(known.labels)
    learnable = {label for labels in answers for label in labels}.union(
        task.descriptions if len(task.inputs) == 1 else ()
    )
    unusual = len(known.rows) - max(answers.values())
    return len(known.rows) >= ENOUGH_ROWS and unusual >= ENOUGH_UNUSUAL and learnable >= set(task.labels)


def routes(classifier: CascadeClassifier, tally: Tally, planned: bool = False) -> Iterator[str]:
    """How many rows reached the language model and a person or, in a dry run, would."""

    def share(rows: int) -> str:
        return f"{count(rows, 'row')} of {tally.rows} ({rows / max(tally.rows, 1):.1%})"

    if classifier.budget == 0:
        yield "A trained model answers alone. With --budget 0.05 the language model checks the doubtful rows."
    elif planned:
        yield f"Up to {share(tally.asked)} would reach the language model."
    elif classifier.trust_ and not classifier.trust_.weight:
        yield "No row was sent to the language model: it was of no help on the doubtful rows of --train."
    else:
        yield f"{share(tally.asked)} reached the language model."
    if (budget := classifier.budget_) and tally.asked > budget * tally.rows + 2 * math.sqrt(budget * tally.rows):
        yield "That is over the budget: these rows are in doubt more often than those of --train. Label some of them."
    if classifier.abstain and not planned:
        yield f"{share(tally.abstained)} left to a person, with the status abstained."
