import subprocess
import sys
import tracemalloc
import zipfile
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

from promptclf.documents.limits import MAX_CHARACTERS
from promptclf.documents.tables import is_table, read_table, xlsx
from promptclf.errors import TableError

EXPECTED = ("text", "clause", "label")
CLEAN = 'id,text,label\n007,"Pay £5, or “more”; now.",NA\n1.10,"Say ""no"".",\n'
ROWS = [
    {"id": "007", "text": "Pay £5, or “more”; now.", "label": "NA"},
    {"id": "1.10", "text": 'Say "no".', "label": ""},
]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="a.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def workbook(tmp_path):
    """Saves sheets of rows. `edits` are replacements in the XML, for what only other programs write."""

    def save(hidden=(), edits=(), **sheets):
        book = Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
            sheet["H2"].font = Font(bold=True)
        book.save(tmp_path / "plain.zip")
        with zipfile.ZipFile(tmp_path / "plain.zip") as plain, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as edited:
            parts = {name: plain.read(name).decode().replace(" />", "/>") for name in plain.namelist()}
            for old, new in edits:
                assert any(old in part for part in parts.values())
                parts = {name: part.replace(old, new) for name, part in parts.items()}
            for name, part in parts.items():
                edited.writestr(name, part)
        return tmp_path / "a.xlsx"

    return save


def values(path, expected=EXPECTED, **options):
    table = read_table(path, expected=expected, **options)
    rows = [row.values for row in table]
    assert len(table) == len(rows)
    assert rows == [row.values for row in table]
    assert all(list(row) == table.columns for row in rows)
    return rows


def refusal(path, **options):
    with pytest.raises(TableError) as caught:
        read_table(path, expected=EXPECTED, **options)
    assert path.name in str(caught.value)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def separated(separator):
    return CLEAN.replace(", or", "\0").replace(",", separator).replace("\0", ", or")


SAVED = {
    "clean": CLEAN,
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "pipes": separated("|"),
    "spaced": separated(", "),
    "declared": "sep=^\r\n" + separated("^"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "title": "Clauses\n" + CLEAN,
    "padded titles": "Clauses,,\nExported,3 May,\n,,\n" + CLEAN,
    "title with a comma": "Clauses, 2024\n" + separated(";"),
    "empty rows": "\n\n" + CLEAN.replace("NA\n", "NA\n,,\n \n") + ",,,,,\n\n",
    "empty columns": "".join(f",,{line},,\n" for line in CLEAN.splitlines()),
    "short row": CLEAN.removesuffix(",\n"),
    "padded row": CLEAN.replace("NA", "NA,,"),
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
}


@pytest.mark.parametrize("expected", [EXPECTED, ()])
@pytest.mark.parametrize("form", SAVED)
def test_a_csv_reads_the_same_however_it_was_saved(saved, form, expected):
    assert values(saved(SAVED[form]), expected) == ROWS


def test_rows_are_numbered_as_in_a_spreadsheet(saved):
    table = read_table(saved('Title\n\nid,text\n1,"a\r\nb"\n\n2,c\n'))
    assert [(row.number, row.values["text"]) for row in table] == [(4, "a\r\nb"), (6, "c")]


@pytest.mark.parametrize("header", ["text", "Provision"])
def test_one_column_keeps_its_commas_and_quotes(saved, header):
    lines = ["Pay, or leave", '"Fee" means A, B; or C.', "Up to 1,000 units", "Go.", "Stop."]
    path = saved("\n".join([header, *lines, '"Two,\nlines"']))
    assert values(path) == [{header: line} for line in [*lines, "Two,\nlines"]]


def test_a_tsv_may_be_unquoted(saved):
    assert values(saved('id\ttext\n1\t"Fee" means A, B.\n', "a.TSV")) == [{"id": "1", "text": '"Fee" means A, B.'}]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("kind,body\nclause,Pay\nrecital,Go\n", ["kind", "body"]),
        (",kind,body\n0,clause,Pay\n1,recital,Go\n", ["column_1", "kind", "body"]),
        (",body\nfirst,Pay\nsecond,Go\n", ["column_1", "body"]),
        ("Clause\nid,text\n1,Pay\n2,Go\n", ["id", "text"]),
        ("My clauses\ntext\nPay\nGo\n", ["text"]),
        ("id;body;fee, EUR\n1;Pay;1,5\n2;Go;2,5\n", ["id", "body", "fee, EUR"]),
    ],
)
def test_neither_a_title_nor_a_row_is_taken_for_the_header(saved, content, columns):
    table = read_table(saved(content), expected=EXPECTED)
    assert (table.columns, len(table)) == (columns, 2)


def test_blank_and_repeated_names_lose_nothing(saved):
    path = saved("text,,text,text_2\na,b,c,d\n")
    assert values(path) == [{"text": "a", "column_2": "b", "text_3": "c", "text_2": "d"}]
    with pytest.raises(TableError, match="2 columns that could be 'text'"):
        read_table(path).find("text")


def test_find(saved):
    table = read_table(saved("Clause Text ,label,Label\n"))
    assert len(table) == 0
    assert table.find("body", "clause_text", "label") == "Clause Text "
    assert table.find("Label") == "Label"
    assert table.find("body") is None
    with pytest.raises(TableError, match="'label', 'Label'"):
        table.find("LABEL")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_late_accent_and_a_long_cell(saved, encoding):
    rows = [{"id": "1", "text": "a" * 300_001}, {"id": "2", "text": "é€" * 200_000}]
    assert values(saved(f"id,text\n1,{rows[0]['text']}\n2,{rows[1]['text']}\n".encode(encoding))) == rows


def test_memory_is_flat_and_a_late_fault_is_found_at_once(saved):
    content = "id,text\n" + f"1,{'word ' * 400}\n" * 5000
    path = saved(content)
    read_table(saved(CLEAN, "warm.csv"))
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_table(path)) == 5000
        assert tracemalloc.get_traced_memory()[1] < len(content) / 5
    finally:
        tracemalloc.stop()
    assert "row 5002 has 3 cells" in refusal(saved(content + "1,a,b\n"))


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.csv", "id,text\n1,Pay, or go\n", "row 2 has 3 cells, but the header has 2"),
        ("a.csv", "id,text,label\n1,Pay, or go,\n", "row 2 has 4 cells"),
        ("a.csv", 'id,text\n1,"Pay\n2,Go\n', "row 2 has an unclosed"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,"Pay\n3,"Go"\n', "row 3 (line 4) has an unclosed"),
        ("a.tsv", 'id\ttext\n1\t"Pay\n2\t"Go" now\n', "row 2 has an unclosed"),
        ("a.csv", '"id,text\n', "row 1 has an unclosed"),
        ("a.csv", "id,text\n1,a\0b\n", "line 2 holds binary"),
        ("a.csv", "id,text\n".encode("utf-16-le"), "UTF-8"),
        ("a.csv", bytes(range(256)), "binary"),
        ("a.csv", "\ufeff\n,,\n", "empty"),
        ("a.csv", b"PK\x03\x04", "rename it to .xlsx"),
        ("a.jsonl", "\n", "empty"),
        ("a.jsonl", '{"a": 1}\n\n{"a": \n', "line 3 is not a JSON object"),
        ("a.jsonl", '[{"a": 1}]', "line 1 is not a JSON object"),
        ("a.jsonl", '{"a": 1, "a": 2}', "'a' is repeated"),
        ("a.xlsx", "", "empty"),
        ("a.xlsx", CLEAN, "not an XLSX workbook"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.parquet", CLEAN, "cannot be read as Parquet"),
        ("a.xls", "x", "save it as .xlsx"),
        ("a.json", "[]", "save it as .jsonl"),
    ],
)
def test_a_fault_is_named(saved, name, content, reason):
    assert reason in refusal(saved(content, name))


def test_files_that_are_missing_too_long_or_changed(saved, tmp_path):
    assert "does not exist" in refusal(tmp_path / "a.csv")
    assert "folder" in refusal(tmp_path)
    assert "line 2 is over the limit" in refusal(saved("id,text\n1," + "a" * MAX_CHARACTERS))
    table = read_table(saved(CLEAN))
    saved("text\n")
    with pytest.raises(TableError, match="has changed"):
        list(table)


def test_jsonl_keeps_types_and_all_keys(saved):
    table = read_table(saved('\ufeff{"id": 1, "text": "a\u2028b"}\r\n\n{"tags": ["x"], "id": 2.5}', "a.ndjson"))
    assert list(table) == [
        (1, {"id": 1, "text": "a\u2028b", "tags": None}),
        (3, {"id": 2.5, "text": None, "tags": ["x"]}),
    ]


def test_parquet_with_a_repeated_name(tmp_path):
    pq.write_table(pa.table([[1, None], ["a", "b"]], names=["id", "id"]), tmp_path / "a.parquet")
    assert values(tmp_path / "a.parquet") == [{"id": 1, "id_2": "a"}, {"id": None, "id_2": "b"}]


def test_a_sheet_with_a_title_margins_and_wrong_dimensions(workbook):
    day = datetime(2024, 5, 3)
    rows = [["Clauses"], [], [None, "id", "text", 2024], [None, 7, "a_x000D_\nb", day], [], [None, "08", "c", True, 0]]
    path = workbook(Data=rows, edits=[('ref="A1:H6"', 'ref="A1:A1"')])
    assert list(read_table(path, expected=EXPECTED)) == [
        (4, {"id": 7, "text": "a\r\nb", "2024": day, "column_4": None}),
        (6, {"id": "08", "text": "c", "2024": True, "column_4": 0}),
    ]


def test_the_sheet_is_chosen_or_asked_for(workbook):
    first, second, notes = [["text"], ["a"]], [["text"], ["b"]], [["Notes"], ["=1+1"]]
    assert values(workbook(Empty=[], Data=first), ()) == [{"text": "a"}]
    assert values(workbook(Notes=notes, Data=first, Old=second, hidden=["Old"])) == [{"text": "a"}]
    path = workbook(One=first, Two=second, Empty=[])
    assert "'One', 'Two' with --sheet" in refusal(path)
    assert values(path, sheet="two") == [{"text": "b"}]
    assert "no sheet 'Three'" in refusal(path, sheet="Three")
    assert "'Empty' is empty" in refusal(path, sheet="Empty")


def test_a_formula_gives_its_saved_value(workbook):
    rows = [["text", "fee"], ["a", 1], ["b", "=1+1"]]
    assert "no saved value in cell B3" in refusal(workbook(Data=rows))
    assert values(workbook(Data=rows, edits=[("<v></v>", "<v>2</v>")]))[1] == {"text": "b", "fee": 2}
    assert values(workbook(Data=rows, edits=[('r="B3"', 'r="B3" t="str"')]))[1] == {"text": "b", "fee": None}


def test_a_damaged_or_oversized_workbook(workbook, monkeypatch):
    rows = [["text"], *[["a"]] * 100]
    assert "damaged" in refusal(workbook(Data=rows, edits=[('<row r="90"', "<row <")]))
    monkeypatch.setattr(xlsx, "MAX_UNPACKED_BYTES", 1000)
    assert "unpacked" in refusal(workbook(Data=rows))


def test_is_table():
    assert all(map(is_table, ["a.CSV", "a.tab", "a.ndjson", "a.parquet", "a.xlsm", "a.ods", "a.json"]))
    assert not any(map(is_table, ["a.txt", "a.md", "csv"]))


def test_a_csv_needs_no_heavy_import(saved):
    code = (
        "import sys; from promptclf.documents.tables import read_table; read_table(sys.argv[1]);"
        "assert not {'openpyxl', 'pyarrow', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, saved(CLEAN)], check=True)
