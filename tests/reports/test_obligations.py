import openpyxl

from promptclf import write_review
from promptclf.documents.tables import read_table
from promptclf.reports import REPORT_FILES


def test_the_workbook_puts_the_users_side_first_and_holds_no_formula(full_review, tmp_path):
    full_review.of("obligations")[0].text = "Supplier\x0b shall \x01" + "wait " * 10_000
    write_review(full_review, tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(REPORT_FILES)
    rows = [list(row.values.values()) for row in read_table(tmp_path / "obligations.xlsx")]
    text = "Buyer shall pay each invoice within 30 days."
    assert rows[0] == [full_review.party, "must", "Payment", None, text, "within 30 days", "2", None]
    assert [row[1] for row in rows] == ["must", "need not", *["must"] * 30, *["is entitled"] * 2]
    assert rows[2][4].startswith("Supplier shall \x01wait") and rows[2][4].endswith("[cut short]")
    assert rows[-1][4].startswith("=HYPERLINK")
    sheet = openpyxl.load_workbook(tmp_path / "obligations.xlsx").active
    assert "f" not in {cell.data_type for row in sheet for cell in row}


def test_an_earlier_reviews_workbook_is_removed_but_not_the_users_own(full_review, tmp_path):
    write_review(full_review, tmp_path)
    without = full_review.model_copy(update={"checks": full_review.checks[:1], "findings": full_review.of("risks")})
    write_review(without, tmp_path)
    path = tmp_path / "obligations.xlsx"
    assert not path.exists()
    openpyxl.Workbook().save(path)
    write_review(without, tmp_path)
    assert path.exists()
    write_review(full_review, tmp_path)
    edited = openpyxl.load_workbook(path)
    edited.properties.lastModifiedBy = "A lawyer"  # Excel keeps the author, and adds this
    edited.save(path)
    write_review(without, tmp_path)
    assert path.exists()
    kept = path.read_bytes()
    write_review(full_review, tmp_path)
    write_review(full_review, tmp_path)
    assert [file.read_bytes() == kept for file in sorted(tmp_path.glob("*edited*"))] == [False, True]
