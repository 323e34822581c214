"""Has the teacher's model write examples of the labels that few rows have."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from promptclf.classifiers.distillation.lesson import WRITTEN, Taught
from promptclf.models import Generation, Usage
from promptclf.progress import Progress
from promptclf.prompting import render
from promptclf.prompting.asking import Asker
from promptclf.task import fold

TOKENS, TEMPERATURE = 90, 0.9
LEAST_WORDS = 5


def write_examples(asker: Asker, rows: Sequence[Taught], least: int, progress: Progress) -> tuple[list[Taught], Usage]:
    """Asks for as many as bring each label to `least` rows. The prompt holds none of the rows.

    A reply that fails, is cut short, is a scrap or repeats another is left out.
    """
    task, counts = asker.task, Counter(label for row in rows for label in row.labels or ())
    wanted = [
        (label, claim, number)
        for label, claim in zip(task.labels, task.claims, strict=False)
        for number in range(least - counts[label])
        if claim
    ]
    requests = [
        Generation(
            render("methods/_example", claim=claim, yes_no=task.yes_no, question=task.question),
            max_tokens=TOKENS,
            temperature=TEMPERATURE,
            seed=asker.seed * 100 + number,
        )
        for _, claim, number in wanted
    ]
    replies = asker.model.generate(requests, partial(progress, "Writing examples"))
    written: dict[str, Taught] = {}
    for (label, _, _), reply in zip(wanted, replies, strict=True):
        text = " ".join(reply.text.split()).strip('"“”')
        if reply.status == "ok" and not reply.truncated and len(text.split()) >= LEAST_WORDS:
            written.setdefault(fold(text), Taught((text,), labels=(label,), origin=WRITTEN))
    return list(written.values()), sum((reply.usage for reply in replies), Usage())
