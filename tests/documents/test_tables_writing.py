import csv
import json
import tempfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from promptclf.documents.tables import check_writable, read_table, write_table, xlsx
from promptclf.errors import TableError

SUFFIXES = [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"]
COLUMNS = {"text": str, "count": int, "score": float, "predicted": list, "probabilities": dict}
ROWS = [
    {"text": "Café", "count": -5, "score": 0.1 + 0.2, "predicted": ["A", "B"], "probabilities": {"A": 0.75}},
    {"text": "Failed", "count": None, "score": None, "predicted": None, "probabilities": None},
    {"text": "None", "count": 0, "score": 1.0, "predicted": [], "probabilities": {}},
]


def save(path, rows, columns=COLUMNS, like=None):
    with write_table(path, columns, like) as write:
        for row in rows:
            write([row])
    return path


def copy(source, name):
    like = read_table(source)
    return save(source.with_name(name), (row.values for row in like), dict.fromkeys(like.columns), like)


def values(path):
    return [row.values for row in read_table(path)]


@pytest.fixture
def jsonl(tmp_path):
    def save(*rows):
        (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return tmp_path / "in.jsonl"

    return save


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_lists_and_dicts_are_kept(tmp_path, suffix):
    assert values(save(tmp_path / f"a{suffix}", ROWS)) == ROWS


@pytest.mark.parametrize(("suffix", "read"), [(".csv", pd.read_csv), (".xlsx", pd.read_excel)])
def test_lists_are_joined_and_dicts_are_json(tmp_path, suffix, read):
    frame = read(save(tmp_path / f"a{suffix}", ROWS))
    assert list(frame.columns) == list(COLUMNS)
    assert list(frame.iloc[0]) == ["Café", -5, pytest.approx(0.3), "A; B", '{"A": 0.75}']
    assert frame.iloc[1, 1:].isna().all()


def test_a_csv_has_a_byte_order_mark_only_where_excel_needs_one(tmp_path):
    assert save(tmp_path / "a.csv", ROWS).read_bytes().startswith(b"\xef\xbb\xbftext,")
    assert save(tmp_path / "a.csv", ROWS[1:]).read_bytes().startswith(b"text,")


@pytest.mark.parametrize(
    ("source", "separator", "target", "written"),
    [("in.csv", ";", "a.csv", ";"), ("in.csv", ";", "a.tsv", "\t"), ("in.tsv", "\t", "a.csv", ",")],
)
def test_the_separator(tmp_path, source, separator, target, written):
    (tmp_path / source).write_text(f"id{separator}text\n")
    assert copy(tmp_path / source, target).read_text() == f"id{written}text\n"


def test_formulas_stay_text(tmp_path):
    guarded, numbers = (
        ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\tx", "'=1", "＝1"],
        ["-5", "+1.5", "-1e3", "'a", "#N/A"],
    )
    rows = [{"=name": text} for text in guarded + numbers]
    with save(tmp_path / "a.csv", rows, {"=name": str}).open(encoding="utf-8-sig", newline="") as file:
        assert [cell for (cell,) in csv.reader(file)] == [f"'{text}" for text in ["=name", *guarded]] + numbers
    cells = load_workbook(save(tmp_path / "a.xlsx", rows, {"=name": str})).active["A"]
    assert {cell.data_type for cell in cells} == {"s"}
    assert values(tmp_path / "a.csv") == values(tmp_path / "a.xlsx") == rows


@pytest.fixture
def typed(tmp_path):
    columns = {
        "small": pa.array([7, None], pa.int8()),
        "big": [2**60 + 1, None],
        "kind": pa.array(["a", None]).dictionary_encode(),
        "fee": [Decimal("1.10"), None],
        "day": [date(2024, 5, 3), date(1850, 1, 1)],
        "at": [datetime(2024, 5, 3, 9, tzinfo=UTC), None],
        "hour": [time(9, 30), None],
        "term": [timedelta(days=2), None],
        "raw": [b"\xff", None],
        "ratio": [0.1 + 0.2, float("inf")],
        "party": [{"names": ["A; B"]}, None],
        "tags": [["A; B", "C"], ["A", "B"]],
    }
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    return tmp_path / "in.parquet"


def test_parquet_keeps_its_types(typed):
    assert pq.read_table(copy(typed, "a.parquet")).equals(pq.read_table(typed))


def test_types_that_a_format_lacks_become_text(typed):
    first, second = values(copy(typed, "a.jsonl"))
    assert list(first.values())[3:7] == ["1.10", "2024-05-03", "2024-05-03T09:00:00+00:00", "09:30:00"]
    assert (first["raw"], second["ratio"]) == ("/w==", "Infinity")
    first, second = values(copy(typed, "a.xlsx"))
    assert first == {
        "small": 7,
        "big": str(2**60 + 1),
        "kind": "a",
        "fee": "1.10",
        "day": datetime(2024, 5, 3),
        "at": "2024-05-03T09:00:00+00:00",
        "hour": time(9, 30),
        "term": timedelta(days=2),
        "raw": "/w==",
        "ratio": 0.1 + 0.2,
        "party": '{"names": ["A; B"]}',
        "tags": '["A; B", "C"]',
    }
    assert (second["day"], second["ratio"], second["tags"]) == ("1850-01-01", "Infinity", "A; B")


def test_a_parquet_column_gets_a_type_that_holds_every_row(jsonl):
    early = {"id": 1, "fee": 1, "tags": [], "meta": {"a": 1}, "none": None, "huge": 2**70, "empty": {}}
    late = early | {"id": "x", "fee": 1.5, "tags": ["a"], "meta": {"b": True}}
    rows = pq.read_table(copy(jsonl(*[early] * 4100, late), "a.parquet")).to_pylist()
    assert len(rows) == 4101
    assert rows[0] == early | {"id": "1", "meta": {"a": 1, "b": None}, "huge": str(2**70), "empty": "{}"}
    assert rows[-1] == rows[0] | {"id": "x", "fee": 1.5, "tags": ["a"], "meta": {"a": None, "b": True}}


@pytest.mark.parametrize(
    ("suffix", "value", "reason"),
    [
        *[(suffix, "a\ud83d", "half of a Unicode character") for suffix in (".csv", ".parquet", ".xlsx")],
        (".csv", "a\0", "NUL"),
        (".parquet", 2**60 + 1, "rounded"),
        pytest.param(".xlsx", "a" * 32_768, "32,767", id="long"),
    ],
)
def test_what_a_format_cannot_hold_fails_on_entry(jsonl, tmp_path, suffix, value, reason):
    like = read_table(jsonl({"text": 0.5}, {"text": value}))
    refused = pytest.raises(TableError, match=rf"'text' of .*in\.jsonl, row 2: .*{reason}")
    with refused, write_table(tmp_path / f"a{suffix}", {"text": None}, like):
        pytest.fail("entered")
    assert values(copy(like.path, "a.jsonl"))[1] == {"text": value}


def test_too_many_rows_for_a_sheet(jsonl, tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    like = read_table(jsonl(*ROWS))
    with pytest.raises(TableError, match="3 rows"), write_table(tmp_path / "a.xlsx", COLUMNS, like):
        pytest.fail("entered")
    with pytest.raises(TableError, match="3 rows"):
        save(tmp_path / "a.xlsx", ROWS)
    assert len(read_table(save(tmp_path / "a.xlsx", ROWS[:2]))) == 2


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_is_private_and_survives_a_failure(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = save(tmp_path / "new" / f"a{suffix}", ROWS)
    before = path.read_bytes()
    assert path.stat().st_mode & 0o777 == 0o600
    with pytest.raises(ConnectionError), write_table(path, COLUMNS) as write:
        write(ROWS[:1])
        raise ConnectionError
    assert path.read_bytes() == before
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]
    assert len(read_table(copy(path, path.name))) == 3


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_no_rows(tmp_path, suffix):
    table = read_table(save(tmp_path / f"a{suffix}", []))
    assert (table.columns, len(table)) == (list(COLUMNS), 0)


@pytest.mark.parametrize(
    ("name", "reason"), [("a.txt", ".csv"), ("a.xlsm", ".xlsx"), ("folder.csv", "folder"), ("file/a.csv", "directory")]
)
def test_a_bad_place_fails_on_entry(tmp_path, name, reason):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(TableError, match=f"cannot be written: .*{reason}"):
        check_writable(tmp_path / name)
    with pytest.raises(TableError), write_table(tmp_path / name, COLUMNS):
        pytest.fail("entered")


PIECES = [*"=+-@'\",;|\t\r\n _\x01\x0c\x85\u2028\ufeff\uffffé😀5", "_x000D_", "_x005F", "text", "Pay now."]
TEXT = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(pairs=st.lists(st.tuples(TEXT.filter(str.strip), TEXT.filter(bool)), min_size=1, max_size=5))
def test_any_text_comes_back(tmp_path_factory, suffix, pairs):
    rows = [{"text": text, "note": note} for text, note in pairs]
    path = save(tmp_path_factory.getbasetemp() / f"round{suffix}", rows, {"text": str, "note": str})
    assert [row.values for row in read_table(path, expected=["text"])] == rows
