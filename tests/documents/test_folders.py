import os

import pytest

from promptclf.documents.folders import find_documents
from promptclf.errors import DocumentError


def found(root, *paths, **options):
    return [path.relative_to(root).as_posix() for path in find_documents([root / p for p in paths], **options)]


@pytest.fixture
def folder(tmp_path):
    for name in ("b/msa.PDF", "a/msa.pdf", "a/deep/nda.Docx", "a/~$nda.docx", ".git/x.txt", "._x.pdf", "logo.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def test_documents_come_in_order_without_hidden_files_or_other_kinds(folder):
    os.mkfifo(folder / "pipe.txt")
    assert found(folder, ".") == ["a/deep/nda.Docx", "a/msa.pdf", "b/msa.PDF"]


def test_a_named_file_always_comes_and_nothing_comes_twice(folder):
    (folder / "b" / "up").symlink_to(folder / "b")
    (folder / "b" / "self.txt").symlink_to(folder / "b" / "self.txt")
    (folder / "b" / "same.pdf").symlink_to(folder / "b" / "msa.PDF")
    names = ["logo.png", "gone.txt", "b/msa.PDF"]
    assert found(folder, *names, "b", "b") == [*names, "b/self.txt"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root can list any folder")
def test_a_folder_that_cannot_be_listed_is_reported(folder):
    errors = []
    (folder / "a").chmod(0)
    try:
        assert found(folder, ".", on_error=errors.append) == ["b/msa.PDF"]
        with pytest.raises(DocumentError, match="Permission denied"):
            found(folder, ".")
    finally:
        (folder / "a").chmod(0o700)
    assert len(errors) == 1
