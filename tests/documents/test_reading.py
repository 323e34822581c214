from pathlib import Path

import pytest

from promptclf.documents import read_contract
from promptclf.documents.limits import MAX_BYTES
from promptclf.errors import DocumentError


def refusal(path: Path) -> str:
    with pytest.raises(DocumentError) as caught:
        read_contract(path)
    message = str(caught.value)
    assert path.name in message
    assert "\n" not in message
    return message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["£5", "Pay £50.", "“Fee” means €5.", "The café’s fee – § 5.", "Société Générale pays."]
)
def test_short_files_are_decoded(tmp_path: Path, encoding: str, text: str) -> None:
    path = tmp_path / "a.txt"
    path.write_bytes(text.encode(encoding))
    assert read_contract(path).text == text


def test_utf8_with_a_few_foreign_words_is_not_taken_for_windows_1252(tmp_path: Path) -> None:
    text = "The 错疤份蠢 company shall pay. " + "The fee is due on delivery of the goods. " * 100
    path = tmp_path / "a.txt"
    path.write_bytes(text.encode())
    assert read_contract(path).text == text


def test_name_path_line_ends_and_extension_case(tmp_path: Path) -> None:
    path = tmp_path / "Terms.MD"
    path.write_bytes(b"# Terms\r\n\r\nBuyer shall **pay**.\r")
    contract = read_contract(str(path))
    assert (contract.name, contract.path, contract.text) == ("Terms", path, "# Terms\n\nBuyer shall **pay**.\n")
    assert [clause.plain for clause in contract.clauses] == ["Terms", "Buyer shall pay."]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n\t", "empty"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.txt", b"text\0\0\0text", "binary"),
        ("a.pdf", b"", "empty"),
        ("a.htm", b"<html><script>words</script>", "empty"),
        ("a.PDF", b"<html>Please sign in", "not a PDF file"),
        ("a.txt", b"%PDF-1.7\n", "corrupt"),
        ("a.Docx", b"words", "not a Word file"),
        ("a.doc", b"{\\rtf1 words}", "RTF"),
        ("a.pdf", b"\x89PNG\r\n", "picture"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path: Path, name: str, data: bytes, reason: str) -> None:
    (tmp_path / name).write_bytes(data)
    assert reason in refusal(tmp_path / name)


def test_missing_folder_and_oversized(tmp_path: Path) -> None:
    assert "does not exist" in refusal(tmp_path / "a.txt")
    assert "folder" in refusal(tmp_path)
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "200 MB" in refusal(tmp_path / "big.txt")


def test_unreadable(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def deny(*_: object) -> None:
        raise PermissionError(13, "Permission denied")

    (tmp_path / "a.txt").write_text("Buyer shall pay.")
    monkeypatch.setattr(Path, "open", deny)
    assert "Permission denied" in refusal(tmp_path / "a.txt")
