"""Terminal output: text that is safe to print, errors, and progress with the time left."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from promptclf.errors import CostLimitError
from promptclf.progress import Progress

LOG_INTERVAL = 15  # seconds between progress lines, where there is no terminal to redraw
STORED = "The answers so far are stored"

# With these a contract, a label or a file's name could drive the terminal, or turn the rest of a line around.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def one_line(text: object) -> str:
    """Without line breaks or control codes."""
    return " ".join(_CONTROLS.sub(" ", str(text)).split())


def say(*lines: object) -> None:
    """Print them without control codes."""
    print(*(_CONTROLS.sub(" ", str(line)) for line in lines), sep="\n", flush=True)


def warn(caution: object) -> None:
    print(f"Warning: {one_line(caution)}", file=sys.stderr)


def complain(error: object) -> None:
    print(f"Error: {one_line(error)}", file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))).removeprefix("0:")


@contextmanager
def running(kept: str = "", again: str = "run the same command") -> Iterator[Progress]:
    """Shows progress. If Ctrl-C or the cost cap stops the work, it says what is kept, if anything, and how to go on."""
    try:
        with _progress_display() as progress:
            yield progress
    except CostLimitError as error:
        raise CostLimitError(f"{error}" + f" {kept}: run again to go on." * bool(kept)) from None
    except KeyboardInterrupt:
        complain("Stopped." + f" {kept}: {again} to go on." * bool(kept))
        sys.stdout.flush()
        os._exit(130)  # a plain exit would wait for the requests that a server has in hand


@contextmanager
def _progress_display() -> Iterator[Progress]:
    """One bar for the current step on a terminal, and otherwise a line now and then. Both go to standard error."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    description = bars.TextColumn("{task.description}", markup=False)  # a step may name a label or a file
    columns = (bars.SpinnerColumn(), description, bars.BarColumn(), "{task.fields[state]}")
    display = bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=sys.stdout.isatty()
    )
    task = display.add_task("", state="", visible=False)
    current, started, logged, instant = "", 0.0, time.monotonic(), 0

    def report(step: str, done: int, total: int) -> None:
        nonlocal current, started, logged, instant
        now, step = time.monotonic(), one_line(step)
        if step != current or not done:
            current, started = step, now
        if now - started < 0.5:  # stored answers come at once, and say nothing of the rate
            instant = done
        state = f"{done}/{total}"
        # Requests run together, so the first few to finish overstate the time that each takes.
        if done < total and done - instant >= min(6, (total - instant) / 3):
            state += f", about {duration((now - started) * (total - done) / (done - instant))} left"
        elif done < total:
            state += ", estimating the time left"
        display.start()  # not before: the hub draws its own bars while it downloads
        display.update(task, description=step, completed=done, total=total, state=state, visible=True)
        if done == total and console.is_terminal:
            display.stop()
        if not console.is_terminal and now - logged >= LOG_INTERVAL:
            logged = now
            print(f"{step}: {state}", file=sys.stderr)

    try:
        yield report
    finally:
        if console.is_terminal:
            display.stop()
