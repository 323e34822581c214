"""Choose a file's reader by what the file holds, whatever its name."""

import re
import stat
from pathlib import Path

from promptclf.documents.decoding import text_of
from promptclf.documents.extracted import Extracted
from promptclf.documents.limits import MAX_BYTES, MAX_CHARACTERS, MAX_TEXT_BYTES, TOO_LONG
from promptclf.errors import DocumentError

_MARKDOWN = (".md", ".markdown")
_HTML = (".htm", ".html", ".xhtml")
_BINARY = {".pdf": "PDF", ".docx": "Word", ".docm": "Word"}
_WORD = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")  # ZIP and OLE
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_PAGE = re.compile(r"(?is)\s*+(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:!doctype html|html|head|body)\b")
_TAG = re.compile(r"(?i)\s*+<(?:p|div|font|center|h[1-6])[\s>]")
_FILING = re.compile(r"(?i)\s*+(?:<(?:sec-|ims-)?document>|-----BEGIN PRIVACY-ENHANCED)")
_FILED_TEXT = re.compile(r"(?is)<text>(.*?)(?:</text>|\Z)")
_ENCODED = re.compile(r"\s*+(?:<PDF>|<XBRL>|<XML>|begin \d{3} )")


def extract(path: Path, data: bytes | None = None) -> Extracted:
    """Return the file's text, or raise DocumentError with the reason. `data` is its content, if that has been read."""
    data = read_bytes(path) if data is None else data
    if data.startswith(_WORD):
        from promptclf.documents.word import read_docx

        extracted = read_docx(data, str(path))
    elif data.startswith(b"%PDF-") or (path.suffix.lower() == ".pdf" and b"%PDF-" in data[:1024]):
        from promptclf.documents.pdf import read_pdf

        extracted = read_pdf(data, str(path))
    else:
        extracted = _read_text(data, path)
    if not extracted.text.strip():
        raise DocumentError(f"{path} is empty: it holds no text.")
    return within_limit(extracted, path)


def within_limit(extracted: Extracted, name: str | Path) -> Extracted:
    if len(extracted.text) > MAX_CHARACTERS:
        raise DocumentError(f"{name} is {TOO_LONG}.")
    return extracted


def from_text(text: str, markdown: bool) -> Extracted:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Extracted(text, layout="markdown" if markdown else "lines")


def _read_text(data: bytes, path: Path) -> Extracted:
    """Read HTML, Markdown or plain text."""
    suffix = path.suffix.lower()
    if data.startswith(_PICTURES):
        raise DocumentError(f"{path} is a picture: save it as a PDF, which OCR can read.")
    if data.startswith(b"{\\rtf"):
        raise DocumentError(f"{path} is an RTF file: save it as .docx.")
    if data and suffix in _BINARY:
        raise DocumentError(f"{path} is not a {_BINARY[suffix]} file, despite its name: it is mislabelled or corrupt.")
    if len(data) > MAX_TEXT_BYTES:
        raise DocumentError(f"{path} is over the limit of {MAX_TEXT_BYTES // 1_000_000} MB for text and HTML.")
    if (text := text_of(data)) is None:
        raise DocumentError(f"{path} holds binary data or an unknown encoding: save it as UTF-8 text.")
    if _FILING.match(text):  # EDGAR's wrapper
        text = "\n".join(part for part in _FILED_TEXT.findall(text) if not _ENCODED.match(part))
    tagged = suffix in _HTML and re.search(r"<[A-Za-z]+[\s>/]", text.replace("<PAGE>", ""))
    if tagged or _PAGE.match(text) or (suffix not in _MARKDOWN and _TAG.match(text)):
        from promptclf.documents.webpage import read_html

        return read_html(text, str(path))
    return from_text(text, markdown=suffix in _MARKDOWN)


def read_bytes(path: Path) -> bytes:
    try:
        info = path.stat()
        if stat.S_ISDIR(info.st_mode):
            raise DocumentError(f"{path} is a folder: name a contract file.")
        if info.st_size <= MAX_BYTES:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)  # a pipe reports no size
            if len(data) <= MAX_BYTES:
                return data
    except FileNotFoundError:
        raise DocumentError(f"{path} does not exist.") from None
    except OSError as error:
        raise DocumentError(f"{path} cannot be read: {error.strerror}.") from None
    raise DocumentError(f"{path} is over the limit of {MAX_BYTES // 1_000_000} MB.")
