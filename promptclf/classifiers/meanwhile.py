"""Works on rows in another thread while a model is asked about them."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import batched

import numpy as np

from promptclf.progress import Progress
from promptclf.prompting.calibration import Array
from promptclf.task import Fields

PART = 64  # rows, so that a run that stops leaves little work going on


class Meanwhile:
    def __init__(self, work: Callable[[Sequence[Fields]], Array], rows: Sequence[Fields]) -> None:
        self._work, self._rows, self._pool = work, rows, ThreadPoolExecutor(1)
        self._parts: list[Future[Array]] = []

    def started_by(self, progress: Progress) -> Progress:
        """The work starts at the first reply. Any earlier, it would hold up the first requests."""

        def report(step: str, done: int, total: int) -> None:
            if done and not self._parts:
                self._parts = [self._pool.submit(self._work, part) for part in batched(self._rows, PART, strict=False)]
            progress(step, done, total)

        return report

    def result(self) -> Array:
        """If the work was never started, it is done now."""
        return np.concatenate([part.result() for part in self._parts]) if self._parts else self._work(self._rows)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
