"""The names that users give to columns."""

from collections.abc import Sequence

from promptclf.documents.tables.table import Table
from promptclf.errors import TableError
from promptclf.task import listed

TEXT_COLUMNS = ("text", "clause", "clause_text", "sentence", "sentences", "provision", "passage", "content")
GROUP_COLUMNS = (
    *("contract", "contract_name", "contract_id", "agreement", "agreement_name"),
    *("document", "document_name", "company", "group"),
)


def find_column(table: Table, names: Sequence[str], option: str) -> str:
    """The column with the first of these names. `option` is how a user names another."""
    if column := table.find(*names):
        return column
    found = listed(repr(column[:40]) for column in table.columns)
    raise TableError(f"{table.path} has no column {names[0]!r}. Its header has {found}: name one with {option}.")
