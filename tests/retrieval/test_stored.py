import os
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from reportlab.pdfgen.canvas import Canvas

from promptclf import Index, PromptclfError, read_contract, review_portfolio
from promptclf.retrieval import embedder, lexicon
from promptclf.retrieval.stored import SearchError, sources, updating

pytestmark = pytest.mark.filterwarnings("error:The index")


def first(index, query, **options):
    return index.search(query, **options)[0]


def stored_bytes(index):
    return b"".join(path.read_bytes() for path in index.folder.rglob("*") if path.is_file())


def test_a_hit_points_into_its_file_though_names_repeat(index, contracts):
    for query, name, section in [("cap on liability", "sales", "2"), ("XJ-900", "supply", "1")]:
        hit = first(index, query)
        assert (hit.document, hit.path, hit.section) == ("msa", contracts / name / "msa.txt", section)
        assert read_contract(hit.path).text[hit.start : hit.end] == hit.text


def test_each_ranking_is_what_its_name_says(index):
    question = "When must bills be settled?"
    assert index.search(question, ranking="bm25") == index.search(question, ranking="lexical") == []
    hit = first(index, question, ranking="dense")
    assert hit.text == first(index, question).text and "Invoices" in hit.text
    assert hit.score == pytest.approx(np.dot(*embedder().embed([question, hit.passage])), abs=1e-3)
    assert [hit.section for hit in index.search("pumps", ranking="lexical")] in (["1", "2"], ["2", "1"])


def test_a_short_query_is_read_as_a_lawyer_means_it(tmp_path):
    texts = [
        "The goods are sold as is.",
        "Goods, and more goods, are sold.",
        "This clause survives, as does clause 12.",
    ]
    (tmp_path / "rows.csv").write_text("text\n" + "".join(f'"{text}"\n' for text in texts))
    index = Index(tmp_path / "index")
    index.update(tmp_path / "rows.csv", embed=False)
    for query, wanted in [("more goods as is", 1), ("more goods “as is”", 0), ("clause 12 sold", 2), ("clause", 2)]:
        assert first(index, query).text == texts[wanted], query
    assert {hit.text for hit in index.search('goods clause "?"')} == set(texts[:2])


@pytest.mark.parametrize("ranking", ["bm25", "lexical", "dense", "fused"])
def test_whole_documents_come_once_with_their_best_passage(index, ranking):
    facts = "The tenant kept a quokka on the premises. " * 40 + "She owed fees, and sold pumps."
    hits = index.search(facts, documents=True, ranking=ranking)
    assert len({hit.path for hit in hits}) == len(hits) == 3
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert (hits[0].text, hits[0].section) == (read_contract(hits[0].path).text, "Pets")


def test_facts_find_the_short_rule_that_they_cover_and_not_the_long_one_with_more_of_their_words(tmp_path):
    def filler(name, count):
        return " ".join(f"{name}{number}" for number in range(count))

    rules = {"short": "Dowry is banned.", "long": f"Gifts, weddings and cash are defined. {filler('term', 60)}"}
    rows = "".join(f'{name},"{text}"\n' for name, text in (rules | {"other": filler("word", 200)}).items())
    (tmp_path / "rules.csv").write_text(f"id,text\n{rows}")
    index, facts = Index(tmp_path / "index"), "At the wedding he asked for gifts, cash and dowry."
    index.update(tmp_path / "rules.csv", embed=False)
    assert [first(index, query).document for query in (facts, f"{facts} {filler('fact', 150)}")] == ["long", "short"]


def test_a_pdf_gives_its_page(tmp_path):
    canvas = Canvas(str(tmp_path / "deal.PDF"))
    for line in ("1. Fees. The fee is ten dollars.", "2. Audit. Buyer may inspect the books."):
        canvas.drawString(72, 500, line)
        canvas.showPage()
    canvas.save()
    Index(tmp_path / "index").update(tmp_path, embed=False)
    hit = first(Index(tmp_path / "index"), "inspect")
    assert (hit.document, hit.section, hit.page) == ("deal", "2", 2)


def test_only_what_changed_costs_work_and_an_open_index_sees_it(index, contracts):
    assert "Texas" in first(index, "governing law").text
    path, other = contracts / "sales" / "msa.txt", Index(index.folder)
    before = path.stat()
    path.write_text(path.read_text().replace("Texas", "Idaho"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    (contracts / "lease.md").rename(contracts / "moved.md")
    done = other.update(contracts)
    assert [len(files) for files in (done.added, done.changed, done.unchanged, done.removed)] == [1, 1, 1, 1]
    assert done.embedded == 1
    assert "Idaho" in first(index, "governing law").text and first(index, "quokka").document == "moved"
    saved = stored_bytes(index)
    assert len(other.update(contracts / "." / "sales" / "..").unchanged) == 3
    assert b"Texas" not in saved and b"Idaho" in saved


def test_a_change_sorts_only_the_new_words_and_a_new_index_lists_its_folder_once(contracts, tmp_path, monkeypatch):
    sizes, walks, sort, walk = [], [], lexicon._sorted_uses, updating.find_documents
    monkeypatch.setattr(lexicon, "_sorted_uses", lambda words, rows: (sizes.append(len(words)), sort(words, rows))[1])
    monkeypatch.setattr(updating, "find_documents", lambda *given: (walks.append(given), walk(*given))[1])
    index, fresh = Index(tmp_path / "index"), Index(tmp_path / "fresh")
    index.update(contracts, embed=False)
    assert len(walks) == 1
    (contracts / "lease.md").write_text("Pumps need fees.")
    index.update(contracts)
    assert sizes[1:] == [3]
    fresh.update(contracts, embed=False)
    assert index.search("pumps, fees or quokka") == fresh.search("pumps, fees or quokka")


def test_a_few_changes_among_many_are_made_in_chroma_itself(contracts, tmp_path):
    (contracts / "many.txt").write_text("".join(f"{n}. Fee. Item {n} costs {n} dollars.\n\n" for n in range(1, 40)))
    index = Index(tmp_path / "index")
    index.update(contracts)
    segments = set((index.folder / "derived" / "chroma").iterdir())
    (contracts / "lease.md").write_text("Visitors park their bicycles in the yard.")
    passages = index.update(contracts).passages
    assert set((index.folder / "derived" / "chroma").iterdir()) == segments
    assert first(index, "bike storage", ranking="dense").document == "lease"
    assert len(index.search("pets", top=100, ranking="dense")) == passages


@pytest.mark.parametrize("how", ["delete", "empty", "remove"])
def test_text_that_is_gone_does_not_linger(index, contracts, how):
    assert b"quokka" in stored_bytes(index)
    if how == "remove":
        index.remove(contracts / "lease.md")
    else:
        (contracts / "lease.md").unlink() if how == "delete" else (contracts / "lease.md").write_text("")
        index.update(contracts / "sales", *[contracts / "lease.md"] * (how == "empty"))
    assert b"quokka" not in stored_bytes(index)
    assert {hit.document for hit in index.search("quokka")} == {"msa"}


def test_an_index_can_lose_every_file(index, contracts):
    shutil.rmtree(contracts)
    with pytest.raises(PromptclfError, match="does not exist"):
        index.update(contracts)
    assert index.search("rent")
    contracts.mkdir()
    assert (index.update(contracts).passages, index.search("rent")) == (0, [])


def test_a_bad_file_stops_no_other(contracts, tmp_path):
    (contracts / "broken.pdf").write_text("no PDF")
    (contracts / os.fsdecode(b"caf\xe9.txt")).write_text("Coffee is free.")
    done = Index(tmp_path / "index").update(contracts, embed=False)
    assert (len(done.added), ["broken.pdf" in error for error in done.errors]) == (4, [True])
    assert first(Index(tmp_path / "index"), "coffee \udce9").path.read_text() == "Coffee is free."


def test_a_fault_on_one_file_stops_no_other(contracts, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "read_contract", lambda path: 1 / 0 if path.suffix == ".md" else read_contract(path))
    done = Index(tmp_path / "index").update(contracts, embed=False)
    assert (len(done.added), ["lease.md could not be read" in error for error in done.errors]) == (2, [True])


def test_reports_among_the_contracts_are_left_out(contracts, tmp_path):
    review_portfolio(contracts, contracts / "reviews", "obligations", top=0, docx=True)
    assert len(Index(tmp_path / "index").update(contracts, embed=False).added) == 3


def test_rows_of_a_table_are_documents(tmp_path):
    table, index = tmp_path / "clauses.csv", Index(tmp_path / "index")
    table.write_text("Our clauses\n\nID;Clause\nA1;Rent is due monthly.\nA2;\n;Ohio law governs.\n")
    index.update(table, embed=False)
    assert [(h.document, h.row, h.text) for h in index.search("rent")] == [("A1", 4, "Rent is due monthly.")]
    assert first(index, "Ohio").document == "clauses"
    table.write_text("name,body\nB1,Rent is due weekly.\n")
    assert "--column" in index.update(table).errors[0] and first(index, "rent").document == "A1"
    index.update(table, column="body", name_column="name")
    assert [hit.document for hit in index.search("rent Ohio")] == ["B1"]
    table.write_text("id,text\nC1,\n")
    assert "no row with any text" in index.update(table).errors[0] and index.search("rent") == []


def test_embeddings_can_be_added_later(contracts, tmp_path):
    index = Index(tmp_path / "index")
    assert index.update(contracts, embed=False).embedded == index.update(contracts).embedded == 0
    with pytest.raises(SearchError, match="no embeddings"):
        index.search("bills", ranking="dense")
    index.update(embed=True)
    assert "Invoices" in first(index, "When must bills be settled?").text


def test_another_embedding_model_or_format_is_refused(index, contracts):
    class Other:
        name = "other"

    for use in (lambda other: other.search("rent"), lambda other: other.update(contracts)):
        with pytest.raises(SearchError, match=r"all-MiniLM-L6-v2.*not other"):
            use(Index(index.folder, embedder=Other()))
    with closing(sqlite3.connect(index.folder / "index.sqlite")) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(SearchError, match="format 2"):
        index.update(contracts)


def test_only_the_owner_can_read_it(index):
    index.search("rent")
    assert [path for path in [index.folder, *index.folder.rglob("*")] if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("lost", ["chroma", "lexicon/terms.npy"])
def test_lost_files_are_made_again_without_embedding(index, lost):
    before, path = index.search("cap on liability"), index.folder / "derived" / lost
    shutil.rmtree(path) if path.is_dir() else path.write_bytes(b"")
    with pytest.raises(SearchError, match="repairs"):
        Index(index.folder).search("cap on liability")
    assert index.update().embedded == 0
    assert index.search("cap on liability") == before


def test_mistakes_are_named_and_change_nothing(index, contracts, tmp_path):
    mistakes = {
        "no index": lambda: Index(tmp_path / "absent").search("rent"),
        "other files": lambda: Index(contracts).update(contracts),
        "some words": lambda: index.search(" "),
        "1,000,000": lambda: index.search("a" * 1_000_001),
        "at least 1": lambda: index.search("rent", top=0),
        "no ranking": lambda: index.search("rent", ranking="best"),
        "load_reranker": lambda: index.search("rent", reranker="prompt"),
        "one finite number": lambda: index.search("rent", reranker=lambda query, passages: [1.0]),
        "holds nothing": lambda: index.remove(tmp_path / "absent"),
        "no password": lambda: index.update(chroma="http://me:secret@localhost:8000"),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(PromptclfError, match=message):
            mistake()
    assert not (tmp_path / "absent").exists() and len(list(contracts.iterdir())) == 3
    assert first(index, "rent").document == "lease"


def test_a_reranker_reorders_only_its_depth(index):
    usual = index.search("fees")
    hits = index.search("fees", reranker=lambda query, passages: [0, 0, 100], depth=3)
    assert [hit.text for hit in hits] == [usual[i].text for i in (2, 0, 1, *range(3, len(usual)))]
    assert [hit.score for hit in hits] == [hit.score for hit in usual]
    assert index.search("fees", 1, reranker=lambda query, passages: [0, 0, 100], depth=3) == hits[:1]
