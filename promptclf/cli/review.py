"""promptclf review"""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from promptclf.cli.terminal import complain, count, interruptible, progress_display
from promptclf.errors import DocumentError, SettingError


def review(
    contracts: Annotated[
        list[Path], Argument(help="PDF, Word (.docx), HTML, Markdown or text files.", metavar="CONTRACT...")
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
    base_url: Annotated[str | None, Option(help="The server for openai:NAME.")] = None,
    top: Annotated[
        str, Option(metavar="N|all", help="How many ambiguous sentences the model examines. With 0, no check uses it.")
    ] = "25",
    method: Annotated[
        str, Option(help="For ambiguity: staged, conrap, attribute, direct, cot or modified_cot.")
    ] = "staged",
    scorer: Annotated[
        Path | None, Option(help="An ambiguity scorer that you fitted, in place of the shipped one.")
    ] = None,
    store: Annotated[bool, Option(help="Keep the model's answers, so that no request is made twice.")] = True,
) -> None:
    """Find what is risky, conflicting or unclear in a contract, and who must do what.

    Writes OUTPUT/NAME/review.html and review.json for each contract.
    """
    import promptclf
    from promptclf.cli.summary import summary
    from promptclf.reports import REPORT_FILES
    from promptclf.reports.word import keep_original, write_docx
    from promptclf.review.obligations import find_party

    if not (top.isdecimal() or top.lower() == "all"):
        raise SettingError(f"--top must be a number or all, not {top!r}.")
    limit = int(top) if top.isdecimal() else "all"
    options: dict[str, Any] = {"model": model, "base_url": base_url, "method": method, "scorer": scorer, "store": store}
    options |= {"party": party, "checklist": checklist}
    attachments = [promptclf.read_contract(path) for path in attach or []]  # without one, every review would differ
    reports = [*REPORT_FILES, *["review.docx"] * docx]
    failed = False
    for path, folder in _folders(contracts, output).items():
        try:
            for report in filter(Path.exists, (folder / name for name in reports)):
                for original in [*contracts, *(attach or [])]:
                    keep_original(original, report)
            contract = promptclf.read_contract(path)
        except (DocumentError, OSError) as error:  # one bad file stops no other
            complain(error)
            failed = True
            continue
        try:
            if party is not None:
                find_party(contract, party)
        except SettingError as error:
            complain(f"{path}: {error}")
            failed = True
            continue
        output.mkdir(parents=True, exist_ok=True)  # fail now, not after the model's work
        with interruptible(store), progress_display() as progress:
            result = promptclf.review_contract(
                contract, checks, attachments=attachments, top=limit, progress=progress, **options
            )
        print(*summary(result), sep="\n")
        try:
            print(f"Report: {promptclf.write_review(result, folder)}")
            if docx:
                print(f"Word comments: {write_docx(result, contract, folder)}")
        except (DocumentError, OSError) as error:
            complain(error)
            failed = True
        print()
        if result.failed:
            complain(f"{count(len(result.failed), 'passage')} of {path} failed: {result.failed[0].error}")
            failed = True
    raise typer.Exit(int(failed))


def _folders(contracts: list[Path], output: Path) -> dict[Path, Path]:
    owners: dict[str, Path] = {}
    for path in contracts:
        if owners.setdefault(path.stem.casefold(), path).resolve() != path.resolve():
            other = owners[path.stem.casefold()]
            raise SettingError(f"{other} and {path} would share one report: review them with different -o folders.")
    return {path: output / (path.stem if path.stem.strip(".") else "contract") for path in owners.values()}
