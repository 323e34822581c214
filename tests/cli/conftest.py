import math

import pytest

from promptclf.cli import terminal


@pytest.fixture(autouse=True)
def no_progress_lines(monkeypatch):
    """On a loaded machine they would come between the lines that a test expects."""
    monkeypatch.setattr(terminal, "LOG_INTERVAL", math.inf)
