"""A cap on what a model may spend."""

import threading
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import closing

from promptclf.errors import CostLimitError, SettingError
from promptclf.models.base import Answers, Groups, Model, Request, Usage

# Requests go side by side only if the cap would bear this many times their estimates.
_MARGIN = 2
_FIRST_MARGIN = 1000  # until a reply has shown how good the estimates are


class Budget:
    """Dollars spent, and dollars set aside for requests in flight. Threads may share it."""

    def __init__(self, cap: float, spent: float = 0.0) -> None:
        self.cap, self.spent = cap, spent
        self._held = 0.0
        self._in_flight = 0
        self._overrun = 1.0  # the highest ratio yet of a cost to its estimate
        self._margin = _FIRST_MARGIN
        self._settled = threading.Condition()

    def __reduce__(self) -> tuple[type[Budget], tuple[float, float]]:
        return Budget, (self.cap, self.spent)

    def reserve(self, price: float | None, wait: bool = True) -> bool:
        """Set `price` aside, waiting for requests in flight to make room. False if it would have to wait."""
        if price is None:
            raise SettingError(
                "A cost cap needs the model's price, which is not known. "
                "Give it in US dollars a million tokens: --price IN,OUT, or price=(IN, OUT) in Python."
            )
        with self._settled:
            while price and not self._has_room(price):
                if not wait:
                    return False
                if not self._in_flight:
                    raise CostLimitError(
                        f"Stopped at the cost cap of {_dollars(self.cap)}: {_dollars(self.spent)} is spent, "
                        f"and the next request could cost {_dollars(price * self._overrun)}."
                    )
                self._settled.wait()
            self._held += price
            self._in_flight += 1
            return True

    def settle(self, price: float, cost: float) -> None:
        """Replace a reserved `price` with what its request cost."""
        with self._settled:
            self._in_flight -= 1
            self._held = self._held - price if self._in_flight else 0.0
            self.spent += cost
            if price and cost:
                self._overrun, self._margin = max(self._overrun, cost / price), _MARGIN
            self._settled.notify_all()

    def _has_room(self, price: float) -> bool:
        margin = self._margin if self._in_flight else 1
        return round(self.spent + (self._held + price) * self._overrun * margin - self.cap, 12) <= 0


class MeteredModel(Model):
    """A back end that draws on a budget itself, since it alone knows of its retries and of room for reasoning."""

    @abstractmethod
    def answer_in_groups(self, requests: Sequence[Request], budget: Budget | None = None) -> Groups: ...

    def answer(self, requests: Sequence[Request], budget: Budget | None = None) -> Answers:
        with closing(self.answer_in_groups(requests, budget)) as groups:
            for group in groups:
                yield from group


class CappedModel(Model):
    """Raises CostLimitError rather than let `model` spend more than `max_cost` US dollars over all calls."""

    def __init__(self, model: Model, max_cost: float) -> None:
        if not max_cost >= 0:
            raise SettingError(f"The cost cap must be at least 0 dollars, not {max_cost}.")
        self.model, self.identity = model, model.identity
        self._budget = Budget(max_cost)

    @property
    def spent(self) -> float:
        return self._budget.spent

    def fits(self, request: Request) -> bool:
        return self.model.fits(request)

    def estimate(self, request: Request) -> Usage:
        return self.model.estimate(request)

    def answer(self, requests: Sequence[Request]) -> Answers:
        if isinstance(self.model, MeteredModel):
            return self.model.answer(requests, self._budget)
        return self._in_batches(requests)

    def answer_in_groups(self, requests: Sequence[Request]) -> Groups:
        if isinstance(self.model, MeteredModel):
            return self.model.answer_in_groups(requests, self._budget)
        return super().answer_in_groups(requests)

    def _in_batches(self, requests: Sequence[Request]) -> Answers:
        """Give the model as many requests at a time as there is room for."""
        start = 0
        while start < len(requests):
            held: dict[int, float] = {}
            try:
                for position in range(start, len(requests)):
                    price = self.estimate(requests[position]).price
                    if not self._budget.reserve(price, wait=not held):
                        break
                    held[position] = price or 0.0
                end = start + len(held)
                with closing(self.model.answer(requests[start:end])) as answers:
                    for index, reply in answers:
                        self._budget.settle(held.pop(start + index), reply.usage.price or 0.0)
                        yield start + index, reply
            finally:
                for price in held.values():
                    self._budget.settle(price, 0.0)
            start = end


def _dollars(amount: float) -> str:
    whole, _, fraction = f"{amount:,.6f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"
