import json
import sys
from pathlib import Path

import pytest

from promptclf import read_contract
from promptclf.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs promptclf beside a folder of two contracts."""
    monkeypatch.chdir(tmp_path)
    Path("deals").mkdir()
    Path("deals/msa.txt").write_text("1. Fees. Pay in thirty days.\n\n2. Law. Texas \x1b[2J law governs.\n")
    Path("deals/lease.txt").write_text("Rent is due in thirty days.")

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["promptclf", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return command


def test_index_and_search(command):
    Path("deals/old.rtf").write_text("{\\rtf1 Words}")
    status, out, errors = command("index", "deals", "--index", "idx")
    assert (status, "2 new" in out, "1 failed" in out, "old.rtf is an RTF" in errors) == (1, True, True, True)
    [hit] = json.loads(command("search", "governing law", "--index", "idx", "--json", "--top", "1")[1])
    assert (hit["document"], hit["section"], hit["score"] > 0) == ("msa", "2", True)
    assert read_contract(hit["path"]).text[hit["start"] : hit["end"]] == hit["text"]
    out = command("search", "Which law governs?", "--index", "idx", "--reranker", "cross_encoder")[1]
    assert out.startswith("1. deals/msa.txt, section 2") and "\x1b" not in out
    hits = json.loads(
        command("search", "--query-file", "deals/lease.txt", "--index", "idx", "--documents", "--json")[1]
    )
    assert [hit["document"] for hit in hits] == ["lease", "msa"]
    assert "1 removed" in command("index", "deals/lease.txt", "--index", "idx", "--remove")[1]
    assert command("search", "rent", "--index", "idx", "--ranking", "bm25")[:2] == (0, "Nothing was found.\n")


def test_a_trained_reranker_is_used_by_its_folder(command):
    rows = "".join(f"{word},{word} is due,1\n{word},Ohio law governs,0\n" for word in ("rent", "fee", "tax"))
    Path("judged.csv").write_text(f"query,text,grade\n{rows}")
    assert command("train-reranker", "judged.csv", "-o", "ours")[0] == 0
    command("index", "deals", "--index", "idx", "--no-embed")
    assert len(json.loads(command("search", "thirty days", "--index", "idx", "--reranker", "ours", "--json")[1])) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "law"], "There is no index"),
        (["search"], "either a query"),
        (["search", "law", "--model", "openai:any"], "for --reranker prompt"),
        (["search", "law", "--reranker", "best"], "no reranker 'best'"),
        (["index", "dealz"], "does not exist"),
    ],
)
def test_a_mistake_gets_one_line(command, arguments, message):
    status, out, errors = command(*arguments, "--index", "idx")
    assert (status, out, message in errors, errors.count("\n")) == (1, "", True, 1)
    assert not Path("idx").exists()
