"""What the commands that put rows to a language model share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from promptclf.cli.terminal import count
from promptclf.errors import SettingError

if TYPE_CHECKING:
    from promptclf.models import Usage
    from promptclf.models.planning import Plan


def read_constants(pairs: list[str]) -> dict[str, str]:
    constants = {name.strip(): value.strip() for name, _, value in (pair.partition("=") for pair in pairs)}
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
