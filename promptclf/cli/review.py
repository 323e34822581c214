"""promptclf review"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from promptclf.cli import asking
from promptclf.cli.options import Ray, read_count, read_price
from promptclf.cli.terminal import STORED, complain, one_line, running, say
from promptclf.files import printable

if TYPE_CHECKING:
    from promptclf.batch.portfolio import Result


def review(
    contracts: Annotated[
        list[Path],
        Argument(help="PDF, Word (.docx), HTML, Markdown or text files, or folders of them.", metavar="CONTRACT..."),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the reports.")] = Path("reviews"),
    checks: Annotated[
        str,
        Option(
            metavar="LIST",
            help="With commas between: risks, conflicts, ambiguity, term, obligations, topics (these are `default`); "
            "unfair, checklist (`all` has these too); a task, or a trained model's folder.",
        ),
    ] = "default",
    party: Annotated[str | None, Option(metavar="NAME", help="Your own side, whose obligations come first.")] = None,
    checklist: Annotated[
        str | None,
        Option(metavar="FILE", help="Statements to check the contract against, or nda for the built-in set."),
    ] = None,
    attach: Annotated[
        list[Path] | None,
        Option(
            "--with",
            metavar="FILE",
            help="An amendment, schedule or master agreement that may answer questions. Repeat it for more.",
        ),
    ] = None,
    docx: Annotated[bool, Option("--docx", help="Also write the findings as Word comments, in review.docx.")] = False,
    model: Annotated[
        str, Option(help="local, PATH.gguf, hf:OWNER/REPO[/FILE.gguf], openai:NAME or transformers:OWNER/REPO.")
    ] = "local",
    base_url: asking.BaseUrl = None,
    top: Annotated[
        str, Option(metavar="N|all", help="How many ambiguous sentences the model examines. With 0, no check uses it.")
    ] = "25",
    recall: Annotated[
        float | None, Option(metavar="R", help="The share of ambiguous sentences to flag, such as 0.9.")
    ] = None,
    method: Annotated[
        str, Option(help="For ambiguity: staged, conrap, attribute, direct, cot or modified_cot.")
    ] = "staged",
    scorer: Annotated[
        Path | None, Option(help="An ambiguity scorer that you fitted, in place of the shipped one.")
    ] = None,
    store: Annotated[bool, Option(help="Keep the model's answers, so that no request is made twice.")] = True,
    max_cost: asking.MaxCost = None,
    price: asking.Price = None,
    concurrency: asking.Concurrency = None,
    ray: Ray = None,
) -> None:
    """Find what is risky, conflicting or unclear in a contract, and who must do what.

    Writes OUTPUT/NAME/review.html and review.json for each contract, and for several, OUTPUT/portfolio.html and
    portfolio.xlsx. A folder's contracts that are done and unchanged are skipped.
    """
    from promptclf.batch.portfolio import review_portfolio
    from promptclf.cli.summary import portfolio_summary

    examined = read_count("--top", top)
    options: dict[str, Any] = {"top": "all" if examined is None else examined, "recall": recall, "method": method}
    options |= {"scorer": scorer, "party": party, "checklist": checklist, "attachments": attach or [], "docx": docx}
    options |= {"model": model, "base_url": base_url, "store": store, "ray": ray}
    options |= {"max_cost": max_cost, "price": read_price(price), "concurrency": concurrency}
    with running("The reports so far are kept" if any(map(os.path.isdir, contracts)) else STORED * store) as progress:
        portfolio = review_portfolio(contracts, output, checks, on_result=_show, progress=progress, **options)
    if portfolio.page:
        say(*portfolio_summary(portfolio))
    raise typer.Exit(int(bool(portfolio.failures)))


def _show(result: Result) -> None:
    """A summary of a file that was named, and a line for one of a folder's."""
    from promptclf.cli.summary import summary

    if result.report and result.named:
        say(*summary(result.review()), f"Report: {result.report}")
        say(f"Word comments: {result.comments}\n" if result.comments else "")
    elif result.report:
        say(f"Report: {one_line(printable(result.report))}")
    if result.error:
        complain(result.error)
