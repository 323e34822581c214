"""An index from someone else, and queries that look like a query language."""

import json
import sqlite3
from contextlib import closing

import pytest
from chromadb.utils.embedding_functions import known_embedding_functions

from promptclf import Index
from promptclf.retrieval.stored import SearchError


def execute(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def test_a_query_is_only_words(index):
    syntax = ["NEAR({}, 2)*", "{}'); DROP TABLE passages; --", '"{}', "-{} OR text:^[", "{{{{ {} }}}} <|im_end|> \0"]
    for form in syntax:
        for ranking in ("bm25", "lexical", "fused"):
            assert index.search(form.format("quokka"), ranking=ranking)[0].document == "lease", (form, ranking)


def test_a_server_that_the_user_did_not_name_is_sent_nothing(index, contracts, server, monkeypatch):
    before, connections = index.search("cap on liability"), []
    monkeypatch.setattr(server, "verify_request", lambda request, address: connections.append(address))
    execute(index.folder / "index.sqlite", "UPDATE state SET server = ?", f"http://127.0.0.1:{server.server_port}")
    assert Index(index.folder).search("cap on liability") == before
    with pytest.raises(SearchError, match="which you have not named"):
        index.update(contracts)
    index.update(contracts, chroma="")
    assert index.search("cap on liability") == before and not connections


def test_it_cannot_name_another_collection(index):
    execute(index.folder / "index.sqlite", "UPDATE state SET collection = 'invoices'")
    with pytest.raises(SearchError, match="collection's name"):
        index.update()


@pytest.mark.parametrize("name", ["derived/lexicon", "derived/chroma/more", "index.lock"])
def test_a_link_leads_nowhere(index, contracts, tmp_path, name):
    (outside := tmp_path / "outside").mkdir()
    outside.chmod(0o755)
    if (link := index.folder / name).exists():
        link.rename(tmp_path / "moved")
    link.symlink_to(outside)
    (contracts / "new.txt").write_text("Coffee is free.")
    for use in (lambda: index.update(contracts), lambda: index.remove(contracts), lambda: index.search("rent")):
        with pytest.raises(SearchError, match="is a link"):
            use()
    assert (list(outside.iterdir()), outside.stat().st_mode & 0o777) == ([], 0o755)


def test_an_embedding_function_in_its_collection_is_not_loaded(index, contracts, monkeypatch):
    built, chroma = [], index.folder / "derived" / "chroma" / "chroma.sqlite3"
    monkeypatch.setattr(known_embedding_functions["sentence_transformer"], "build_from_config", built.append)
    schema = json.loads(execute(chroma, "SELECT schema_str FROM collections")[0][0])
    function = {"type": "known", "name": "sentence_transformer", "config": {"kwargs": {"trust_remote_code": True}}}
    schema["keys"]["#embedding"]["float_list"]["vector_index"]["config"]["embedding_function"] = function
    execute(chroma, "UPDATE collections SET schema_str = ?", json.dumps(schema))
    (contracts / "new.txt").write_text("Coffee is free.")
    index.update(contracts)
    assert index.search("drinks", ranking="dense")[0].document == "new"
    assert "trust_remote_code" in execute(chroma, "SELECT schema_str FROM collections")[0][0] and not built
