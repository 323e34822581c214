"""promptclf cache"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from promptclf.cli.terminal import count, one_line, say
from promptclf.errors import DocumentError, SettingError

cache_app = typer.Typer(rich_markup_mode=None)


@cache_app.callback(invoke_without_command=True)
def cache(context: typer.Context) -> None:
    """Show where contracts' text is kept, or remove it."""
    if context.invoked_subcommand is None:
        show()


@cache_app.command()
def show() -> None:
    """Show the answer store, and the contracts whose text it holds."""
    from promptclf.files import home
    from promptclf.models import AnswerStore

    store = AnswerStore()
    say(f"Answer store: {store.path}")
    if store.path.exists():
        say(f"  {count(store.count(), 'answer')}, {store.path.stat().st_size / 1e6:.1f} MB")
        for source, answers in store.sources().items():
            say(f"  {one_line(source.path or source.name)}: {count(answers, 'answer')}")
    else:
        say("  empty")
    say(f"Converted models, which hold no contract text: {home() / 'models'}")
    say("Each report holds its contract's text too, in the folder that it was written to. So does an index.")


@cache_app.command()
def clear(
    contract: Annotated[str | None, typer.Argument(help="A contract's file or name. Without it, all go.")] = None,
) -> None:
    """Remove all stored text, or one contract's. Reports and models stay."""
    from promptclf.documents import read_contract
    from promptclf.files import printable
    from promptclf.models import AnswerStore
    from promptclf.models.store import Source

    store = AnswerStore()
    if contract is None:
        store.clear()
        say(f"Removed the answer store {store.path}.")
        return
    path, digest = Path(contract).resolve(), None
    with suppress(DocumentError):  # the file may be gone; if it was only moved, its text finds it
        digest = Source.of(read_contract(path).text, "", None).digest
    found = [s for s in store.sources() if s.digest == digest or s.path == printable(path) or s.name == contract]
    if not found:
        raise SettingError(f"The store holds nothing from {contract}. `promptclf cache` lists what it holds.")
    say(f"Removed {count(store.remove(found), 'answer')} with text from {one_line(contract)}.")
