"""What every back end does: generate and decide, on batches."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from promptclf.errors import ModelError, SettingError

Status = Literal["ok", "refused", "too_long", "invalid", "error", "abstained"]  # only a cascade abstains

CHARACTERS_PER_TOKEN = 4  # in English, for a model whose tokeniser is not at hand
QUOTE_MARK = "x-quote"
Quote = Annotated[str, Field(json_schema_extra={QUOTE_MARK: True})]
"""A schema field that copies a few words from the request's `quotes_from`."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Generation:
    """A request for text, or for JSON that fits `schema`."""

    messages: Sequence[Message]
    schema: type[BaseModel] | None = None
    max_tokens: int = 256
    temperature: float = 0.0
    seed: int = 0
    quotes_from: str | None = None

    def __post_init__(self) -> None:
        if self.max_tokens < 1 or self.temperature < 0:
            raise SettingError("max_tokens must be at least 1, and temperature at least 0.")


@dataclass(frozen=True)
class Brief:
    """A decision without its prompt, for a model that reads none."""

    texts: Sequence[str]
    claims: Sequence[str]
    """For each option, what it says of the texts, as a statement or a yes/no question. Empty for "none of these"."""


@dataclass(frozen=True)
class Decision:
    """A request for a distribution over `options`."""

    messages: Sequence[Message]
    options: Sequence[str]
    brief: Brief | None = None
    """Given only where the messages add nothing to it: no examples and no reasoning."""

    def __post_init__(self) -> None:
        if len(self.options) < 2 or len(set(self.options)) < len(self.options) or not all(self.options):
            raise SettingError("A decision needs two or more options, all different and none empty.")


Request = Generation | Decision


class Usage(BaseModel):
    """What a reply cost when it was first made."""

    prompt_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    price: float | None = 0.0
    """In US dollars. None if the model's price is not known."""

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            seconds=self.seconds + other.seconds,
            price=None if self.price is None or other.price is None else self.price + other.price,
        )


class Reply(BaseModel):
    """The outcome of one request. Unless `status` is "ok" it holds no answer, and `error` says why."""

    status: Status = "ok"
    text: str = ""
    """What was generated, or the most probable option."""
    probabilities: dict[str, float] | None = None
    """For a decision, from token scores. None where a server gives no scores."""
    truncated: bool = False
    """The reply reached `max_tokens`. With a schema it was closed there, and still parses."""
    error: str | None = None
    usage: Usage = Field(default_factory=Usage)


def decided(probabilities: dict[str, float]) -> Reply:
    if math.isnan(sum(probabilities.values())):
        raise ModelError("The model's scores are not numbers. If its files are damaged, delete and fetch them again.")
    return Reply(text=max(probabilities, key=probabilities.__getitem__), probabilities=probabilities)


Answers = Generator[tuple[int, Reply]]
Groups = Generator[list[tuple[int, Reply]]]
OnReply = Callable[[int, int], None]


class Model(ABC):
    """A back end implements `answer`; callers use `generate` and `decide`."""

    identity: str
    """Names the model and every setting that changes its output."""
    remembers: int | None = None
    """How many of its last conversations it can continue without reading them again. None if that is not known."""

    @abstractmethod
    def answer(self, requests: Sequence[Request]) -> Answers:
        """Yield each request's position with its reply, as soon as it is ready."""

    def answer_in_groups(self, requests: Sequence[Request]) -> Groups:
        """As `answer`, with the replies that are ready together in one list, which is then stored in one write."""
        with closing(self.answer(requests)) as answers:
            yield from ([answer] for answer in answers)

    def fits(self, request: Request) -> bool:
        """False if the request is known to be too long. Sends nothing."""
        return True

    def estimate(self, request: Request) -> Usage:
        """The tokens and price of a request whose reply takes all of its budget. Sends nothing."""
        characters = sum(len(message.content) for message in request.messages)
        output = request.max_tokens if isinstance(request, Generation) else 0
        return Usage(prompt_tokens=characters // CHARACTERS_PER_TOKEN, output_tokens=output)

    def __deepcopy__(self, memo: object) -> Self:
        """Clones of a classifier share its model."""
        return self

    def generate(self, requests: Sequence[Generation], on_reply: OnReply | None = None) -> list[Reply]:
        """One reply for each request, in order. `on_reply` gets the number done and the number in all."""
        return self._collect(requests, on_reply)

    def decide(self, requests: Sequence[Decision], on_reply: OnReply | None = None) -> list[Reply]:
        """As `generate`, with `probabilities` over each request's options."""
        return self._collect(requests, on_reply)

    def _collect(self, requests: Sequence[Request], on_reply: OnReply | None) -> list[Reply]:
        if not requests:
            return []
        report = on_reply or (lambda done, total: None)
        report(0, len(requests))
        replies: dict[int, Reply] = {}
        with closing(self.answer(requests)) as answers:
            for position, reply in answers:
                replies[position] = reply
                report(len(replies), len(requests))
        return [replies[position] for position in range(len(requests))]


def defuse(token: str) -> str:
    """Spell a control token so that it reads the same but is tokenised as text."""
    return f"{token[0]}\u200b{token[1:]}"
