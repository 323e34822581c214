"""An index may come from someone else. It must lead to no file outside its folder, and to no server of theirs."""

import hashlib
from pathlib import Path

from promptclf.files import home, printable, write_private
from promptclf.retrieval.stored.catalogue import SearchError, State


def refuse_links(folder: Path) -> None:
    for path in folder.rglob("*"):
        if path.is_symlink() or path.is_junction():
            raise SearchError(f"{printable(path)} is a link, and an index holds only its own files: delete the link.")


def allow_server(state: State) -> None:
    """Note that this user named the index's server."""
    write_private(_mark(state), b"")


def may_connect(state: State) -> bool:
    """A server gets the vectors of queries and contracts, from which much of their text can be guessed."""
    return not state.server or _mark(state).exists()


def _mark(state: State) -> Path:
    return home() / "servers" / hashlib.sha256(f"{state.server} {state.collection}".encode()).hexdigest()
