"""How long jobs report their progress, without knowing who listens."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a step's description, the units done and the units in all."""


def no_progress(step: str, done: int, total: int) -> None:
    """Report nothing."""
