"""The command line. Commands import what they need when they run, so that --help is quick."""

import io
import sys

import typer

from promptclf.cli.bench import bench
from promptclf.cli.cache import cache_app
from promptclf.cli.classify import classify
from promptclf.cli.clauses import clauses
from promptclf.cli.fit_scorer import fit_scorer
from promptclf.cli.listing import methods, tasks
from promptclf.cli.options import RayCommand
from promptclf.cli.review import review
from promptclf.cli.search import index, search, train_reranker
from promptclf.cli.terminal import complain
from promptclf.cli.train import train
from promptclf.errors import PromptclfError

app = typer.Typer(
    help="Classify contract clauses and find what they leave unclear, with a language model on your own machine.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print the contract's text among the local variables
)
app.command(cls=RayCommand)(review)
app.command(cls=RayCommand)(classify)
app.command()(train)
app.command()(fit_scorer)
app.command()(clauses)
app.command()(index)
app.command()(search)
app.command()(train_reranker)
app.command()(bench)
app.command()(tasks)
app.command()(methods)
app.add_typer(cache_app, name="cache")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may lack a contract's characters
    try:
        app(prog_name="promptclf")
    except (PromptclfError, OSError) as error:
        complain(error)
        sys.exit(1)
