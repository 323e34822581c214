"""promptclf clauses"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from promptclf.cli.terminal import one_line, say

FIELDS = ("text", "start", "end", "section", "page", "kind")


def clauses(
    contract: Annotated[Path, Argument(help="A PDF, Word, HTML, Markdown or text file.")],
    as_json: Annotated[bool, Option("--json", help="Print a JSON list.")] = False,
) -> None:
    """Show how a contract is read and split."""
    from promptclf.documents import read_contract

    found = read_contract(contract).clauses
    if as_json:
        print(json.dumps([{field: getattr(clause, field) for field in FIELDS} for clause in found], indent=1))
        return
    for clause in found:
        span, section = f"{clause.start}-{clause.end}", one_line(clause.section or "")
        page = f"p{clause.page:<3} " if clause.page else ""
        say(f"{span:<13} {page}{clause.kind:<9} {section:<10} {one_line(clause.text)}")
