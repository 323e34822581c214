"""Options that several commands share."""

import os
import re
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from promptclf.errors import SettingError

Ray = Annotated[
    str | None,
    Option(
        metavar="[ADDRESS]",
        help="Share the work among Ray workers: this machine's cores, or the cluster at HOST:PORT or auto.",
    ),
]


class RayCommand(TyperCommand):
    """Lets --ray stand without a value, which Typer has no setting for."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        def is_bare(word: str, following: str) -> bool:
            is_file = following != "auto" and os.path.lexists(following)
            return word == "--ray" and (following.startswith("-") or is_file)

        pairs = zip(args, [*args[1:], "-"], strict=False)
        return super().parse_args(ctx, ["--ray=local" if is_bare(*pair) else pair[0] for pair in pairs])


def read_count(option: str, text: str) -> int | None:
    """None for all."""
    if not re.fullmatch(r"\d{1,12}|all", text, re.IGNORECASE):
        raise SettingError(f"{option} must be a number or all, not {text!r}.")
    return int(text) if text.isdecimal() else None


def read_price(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        prompt, output = map(float, text.split(","))
    except ValueError:
        raise SettingError(f"--price takes two numbers, such as 0.15,0.60, not {text!r}.") from None
    return prompt, output
