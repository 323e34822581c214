"""Terminal output: text that is safe to print, errors, and progress with the time left."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from promptclf.progress import Progress

LOG_INTERVAL = 15  # seconds between progress lines, where there is no terminal to redraw


def one_line(text: object) -> str:
    """Without line breaks, or the control codes with which a contract could drive the terminal."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text)).split())


def complain(error: object) -> None:
    print(f"Error: {one_line(error)}", file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))).removeprefix("0:")


@contextmanager
def interruptible(stored: bool, kept: str = "The answers so far are stored") -> Iterator[None]:
    """On Ctrl-C, say how to go on and stop at once."""
    try:
        yield
    except KeyboardInterrupt:
        complain("Stopped." + f" {kept}: run the same command to go on." * stored)
        sys.stdout.flush()
        os._exit(130)  # a plain exit would wait for the requests that a server has in hand


@contextmanager
def progress_display() -> Iterator[Progress]:
    """One bar for the current step on a terminal, and otherwise a line now and then. Both go to standard error."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (bars.SpinnerColumn(), "{task.description}", bars.BarColumn(), "{task.fields[state]}")
    display = bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=sys.stdout.isatty()
    )
    task = display.add_task("", state="", visible=False)
    current, started, logged, instant = "", 0.0, time.monotonic(), 0

    def report(step: str, done: int, total: int) -> None:
        nonlocal current, started, logged, instant
        now = time.monotonic()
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
