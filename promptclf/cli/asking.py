"""What the commands that put rows to a language model share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from promptclf.cli.options import read_price
from promptclf.cli.terminal import count, running
from promptclf.errors import SettingError

if TYPE_CHECKING:
    from promptclf.models import Model, Usage
    from promptclf.models.planning import Plan
    from promptclf.models.store import Source

Constants = Annotated[list[str] | None, Option("--set", metavar="INPUT=VALUE", help="One value for all rows.")]
Store = Annotated[bool, Option(help="Keep the language model's answers, so that a run resumes.")]
DryRun = Annotated[bool, Option("--dry-run", help="Count requests, tokens and price. Send nothing.")]
MaxCost = Annotated[float | None, Option(help="Stop before spending more US dollars than this.")]
BaseUrl = Annotated[str | None, Option(help="The server for openai:NAME.")]
Price = Annotated[str | None, Option(metavar="IN,OUT", help="US dollars a million tokens.")]
Decisions = Annotated[bool, Option("--decisions", help="Use the server's decisions endpoint.")]
Concurrency = Annotated[int | None, Option(help="The most requests in flight.")]
ReasoningEffort = Annotated[str | None, Option(help="For a hosted reasoning model.")]


@dataclass(frozen=True)
class Access:
    """The options for reaching a language model, as given."""

    store: bool = True
    max_cost: float | None = None
    base_url: str | None = None
    price: str | None = None
    decisions: bool = False
    concurrency: int | None = None
    reasoning_effort: str | None = None

    def __post_init__(self) -> None:
        if self.max_cost is not None and not self.store:
            raise SettingError("A run that --max-cost stops keeps its work in the answer store: leave out --no-store.")

    @property
    def hosted(self) -> bool:
        return self != Access(self.store, self.max_cost)

    def load(self, spec: str, sources: Sequence[Source]) -> tuple[Model, bool]:
        """The model inside its cost cap and store, and whether its counts of tokens are exact.

        A stopped run's refusals are stored too: call the store's `forget_failures` when the run has finished.
        """
        from promptclf.models import AnswerStore, CappedModel, StoredModel, load_model

        options = {name: getattr(self, name) for name in ("base_url", "decisions", "concurrency", "reasoning_effort")}
        with running() as progress:
            loaded = load_model(spec, price=read_price(self.price), progress=progress, **options)
        model = loaded if self.max_cost is None else CappedModel(loaded, self.max_cost)
        model = StoredModel(model, AnswerStore()).also_from(sources).for_one_run() if self.store else model
        return model, getattr(loaded, "counts_exactly", True)


def read_constants(pairs: list[str] | None) -> dict[str, str]:
    constants = {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in pairs or ())}
    if not all(constants.values()):
        raise SettingError("--set takes INPUT=VALUE, such as party=Tenant.")
    return constants


def plan_lines(plan: Plan, exact: bool) -> Iterator[str]:
    about = "about " * (not exact)
    yield f"{count(plan.requests, 'request')} to send; {plan.stored} answered from the store"
    yield f"Tokens: {about}{plan.prompt_tokens:,} in, up to {plan.output_tokens:,} out"
    yield "Price: not known (give --price IN,OUT)" if plan.price is None else f"Price: {about}${plan.price:,.4f}"


def cost_line(usage: Usage) -> str:
    price = "price not known" if usage.price is None else f"${usage.price:,.4f}"
    return f"Cost, stored answers included: {usage.prompt_tokens:,} tokens in, {usage.output_tokens:,} out, {price}"
