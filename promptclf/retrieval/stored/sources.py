"""Reads a file as the documents that an index holds: a contract is one, and so is each row of a table."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from promptclf.documents import parse_contract, read_contract
from promptclf.documents.limits import MAX_BYTES, MAX_CHARACTERS
from promptclf.documents.tables import is_table, read_table
from promptclf.documents.tables.columns import GROUP_COLUMNS, TEXT_COLUMNS, find_column
from promptclf.documents.tables.values import as_text
from promptclf.errors import DocumentError, PromptclfError, TableError
from promptclf.files import printable
from promptclf.retrieval.passages import Passage, cut

NAME_COLUMNS = ("id", "clause_id", *GROUP_COLUMNS)


@dataclass(frozen=True)
class Document:
    name: str
    row: int | None
    text: str
    passages: list[Passage]


@dataclass(frozen=True)
class Columns:
    """Where a table's texts and their names are, if the usual names do not find them."""

    text: str | None = None
    name: str | None = None
    sheet: str | None = None


def version_of(path: Path, columns: Columns) -> str:
    """Changes whenever what is read from the file may. A file's time does not: copying tools set it back."""
    try:
        if path.exists() and not path.is_file():
            raise DocumentError(f"{path} is a pipe or a device: name a file.")
        if path.stat().st_size > MAX_BYTES and not is_table(path):
            return ""  # the reader refuses it at once
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise DocumentError(f"{path} cannot be read: {error.strerror}.") from None
    return f"{digest} {columns.text!a} {columns.name!a} {columns.sheet!a}" if is_table(path) else digest


def read_documents(path: Path, columns: Columns) -> list[Document]:
    try:
        if is_table(path):
            if rows := list(_rows(path, columns)):
                return rows
            raise DocumentError(f"{path} has no row with any text.")
        contract = read_contract(path)
        return [Document(contract.name, None, contract.text, cut(contract))]
    except PromptclfError:
        raise
    except Exception as error:  # a file that meets a fault of ours, or of a library, must not stop every run
        raise DocumentError(f"{path} could not be read ({type(error).__name__}: {error})") from error


def _rows(path: Path, columns: Columns) -> Iterator[Document]:
    texts = [columns.text] if columns.text else TEXT_COLUMNS
    table = read_table(path, expected=[*texts, columns.name or "id", *NAME_COLUMNS], sheet=columns.sheet)
    text_column = find_column(table, texts, "--column")
    name_column = find_column(table, [columns.name], "--name-column") if columns.name else table.find(*NAME_COLUMNS)
    for row in table:
        try:
            text, name = as_text(row.values[text_column]), as_text(row.values[name_column]) if name_column else ""
            if len(text) > MAX_CHARACTERS:
                raise ValueError(f"it is over the limit of {MAX_CHARACTERS:,} characters")
        except ValueError as error:
            raise TableError(f"{path}, row {row.number}: {error}.") from None
        if text.strip():
            clause = parse_contract(text)
            yield Document(name.strip() or printable(path.stem), row.number, clause.text, cut(clause))
