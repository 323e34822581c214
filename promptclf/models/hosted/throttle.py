"""How requests to one server back off together."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime

PATIENCE = 150.0  # seconds of pauses with no answer between; most limits are counted by the minute
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 15.0  # unless the server asks for more
FIRST_IN_FLIGHT, MOST_IN_FLIGHT = 8, 64  # unless the user sets a number
QUEUEING = 1.5  # times the first replies' seconds: slower ones show that the server queues what it is sent
SLOW = 30.0  # seconds for a reply. More requests would bring such a server's queue nearer to the time-out


class Throttle:
    """One pause for all requests, and a limit on those in flight: halved at a 429, and raised as answers come."""

    def __init__(self, concurrency: int | None) -> None:
        self.limit = self._usual = float(concurrency or FIRST_IN_FLIGHT)
        self.most = concurrency or MOST_IN_FLIGHT
        self._first: list[float] = []  # the seconds of the first replies
        self._latest = deque[float](maxlen=FIRST_IN_FLIGHT)
        self._in_flight = 0
        self._paused_until = 0.0
        self._round = 0  # 429s for requests that were in flight together count once
        self._pauses, self._waited = 0, 0.0  # since the last answer
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, stop: threading.Event) -> Iterator[int]:
        """Wait until a request may go, or `stop` is set. Gives the round, for `limited`."""
        with self._changed:
            while not stop.is_set():
                pause = self._paused_until - time.monotonic()
                if pause <= 0 and self._in_flight < int(self.limit):
                    break
                self._changed.wait(min(pause, 0.2) if pause > 0 else 0.2)  # `stop` cannot notify
            self._in_flight += 1
            sent_in = self._round
        try:
            yield sent_in
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()

    def answered(self, seconds: float) -> None:
        """The limit passes the usual one only while replies stay quick, and grows fast only before the first 429."""
        with self._changed:
            self._latest.append(seconds)
            self._first += [seconds] * (len(self._first) < FIRST_IN_FLIGHT)
            steady = len(self._first) == FIRST_IN_FLIGHT and sum(self._latest) <= QUEUEING * sum(self._first)
            quick = steady and seconds < SLOW
            if quick or self.limit < self._usual:
                grown = self.limit + (1 / self.limit if self._round else 1)
                self.limit = min(grown, self.most if quick else self._usual)
            else:
                self.limit = max(self.limit - 1, self._usual)
            self._pauses, self._waited = 0, 0.0

    def limited(self, sent_in: int, asked: float | None) -> bool:
        """Pause every request after a 429. False if that would outlast our patience."""
        with self._changed:
            now, seconds = time.monotonic(), asked or 0.0
            if sent_in == self._round:
                seconds = pause_for(self._pauses - 2, asked)  # shorter at first, as every request waits
                self.limit = max(1.0, self.limit / 2)
                self._round += 1
                self._pauses += 1
            self._waited += max(0.0, now + seconds - max(now, self._paused_until))
            if self._waited > PATIENCE:
                self._pauses, self._waited = 0, 0.0
                return False
            self._paused_until = max(self._paused_until, now + seconds)
            return True


def pause_for(earlier: int, asked: float | None) -> float:
    """What the server asked for, but no less than a floor that doubles with each earlier pause."""
    first = FIRST_PAUSE if asked is None else FIRST_PAUSE / 50
    return max(asked or 0.0, min(LONGEST_PAUSE, first * 2.0**earlier))


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks us to wait. The SDK's reader of these headers is private."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(ValueError):
            if 0 <= (value := float(headers.get(name, ""))) < math.inf:
                return value / per_second
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    return None
