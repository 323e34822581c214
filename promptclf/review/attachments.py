"""Other documents of the deal, whose text may answer a contract's questions."""

from collections.abc import Iterable, Mapping
from itertools import count

from promptclf.documents import Contract
from promptclf.errors import SettingError
from promptclf.files import printable

Attachments = Mapping[str, Contract]
"""Each by the name that evidence gives as its `document`."""


def name_attachments(contract: Contract, documents: Iterable[Contract]) -> Attachments:
    """Give each a name of its own. One that repeats the contract or another is left out."""
    listed = list(documents) if isinstance(documents, Iterable) else None
    if listed is None or not all(isinstance(document, Contract) for document in listed):
        raise SettingError("Give the attachments as a list of contracts from read_contract or parse_contract.")
    named: dict[str, Contract] = {}
    for document in listed:
        if all(document.text != other.text for other in (contract, *named.values())):
            base = printable(document.path.name) if document.path else document.name or "attachment"
            names = (base if number == 1 else f"{base} ({number})" for number in count(1))
            named[next(name for name in names if name not in named)] = document
    return named


def all_documents(contract: Contract, attachments: Attachments) -> dict[str | None, Contract]:
    """The contract, which has no name among them, and then its attachments."""
    return dict([(None, contract), *attachments.items()])
