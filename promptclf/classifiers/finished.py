"""Keeps whole predictions in the answer store, so that a row that is done needs no prompt, embedding or arithmetic."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import TypeAdapter, ValidationError

from promptclf.classifiers.prompter import Prompter
from promptclf.digests import package_digest
from promptclf.models import AnswerStore, Usage
from promptclf.prediction import Prediction, for_each_row
from promptclf.progress import Progress
from promptclf.task import Fields

_JSON = TypeAdapter(Prediction)
_OVERHEAD: Fields = ()  # the row under which the cost of calibration is kept


@dataclass
class Finished:
    settings: str
    """A digest of the task, the labelled rows and the parameters."""
    overhead: Usage = field(default_factory=Usage)
    """What calibration and worked examples cost the runs that finished these rows."""

    def classify(self, prompter: Prompter, rows: Sequence[Fields], progress: Progress) -> list[Prediction]:
        model = prompter.asker.model
        if not isinstance(store := getattr(model, "store", None), AnswerStore):
            return prompter.classify(rows, progress)
        # A row from another file is worked out again, so that its answers are noted as that file's too.
        made_by = self.settings, prompter.asker.method.sources, model.identity, package_digest()
        run = digest(made_by, getattr(model, "sources"))  # noqa: B009
        keys = {row: digest(run, row) for row in (_OVERHEAD, *rows)}
        stored = store.find_results(list(keys.values()))
        done = {row: found for row, key in keys.items() if key in stored and (found := _read(stored[key]))}
        self.overhead = dearer(self.overhead, done.pop(_OVERHEAD, Prediction()).usage)
        if missing := [row for row in dict.fromkeys(rows) if row not in done]:
            new = dict(zip(missing, prompter.classify(missing, progress), strict=True))
            done |= new
            if prompter.settled and (kept := {row: made for row, made in new.items() if made.status == "ok"}):
                kept[_OVERHEAD] = Prediction(usage=dearer(self.overhead, prompter.overhead))
                store.add_results({keys[row]: _JSON.dump_json(made).decode() for row, made in kept.items()})
        else:
            progress("Classifying", len(rows), len(rows))
        return for_each_row(rows, done)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def dearer(one: Usage, other: Usage) -> Usage:
    return max(one, other, key=lambda usage: (usage.prompt_tokens, usage.seconds))


def _read(result: str) -> Prediction | None:
    """A damaged one is worked out again."""
    try:
        return _JSON.validate_json(result)
    except ValidationError:
        return None
