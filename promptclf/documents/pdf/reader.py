"""Open a PDF, and take its pages through each step."""

import threading
from collections.abc import Callable
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from promptclf.documents.extracted import Extracted
from promptclf.documents.limits import MAX_CHARACTERS, MAX_PAGES, TOO_LONG
from promptclf.documents.pdf import scans
from promptclf.documents.pdf.fields import field_values, fill_in
from promptclf.documents.pdf.layer import TextLayer
from promptclf.documents.pdf.line import Line
from promptclf.documents.pdf.margins import body_limits, without_line_numbers
from promptclf.documents.pdf.order import as_drawn, in_columns, in_rows
from promptclf.documents.pdf.paragraphs import join_lines
from promptclf.errors import DocumentError
from promptclf.extras import how_to_install

_PDFIUM = threading.Lock()  # it is not thread-safe


class _Page(NamedTuple):
    lines: list[Line]
    pieces: list[Line]  # the same text, cut where columns may part
    order: Callable[[list[Line]], list[Line]]  # for a page that has no columns


def read_pdf(data: bytes, name: str) -> Extracted:
    """Return the body text, or raise DocumentError with the reason."""
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            pages = _read_pages(document, name)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DocumentError(f"{name} is encrypted: open it with its password and save a copy without.") from None
        raise DocumentError(f"{name} is a corrupt or incomplete PDF: get a new copy.") from None
    bodies = []
    for page, (top, bottom) in zip(pages, body_limits([page.lines for page in pages]), strict=True):
        lines, pieces = ([line for line in group if top < line.y < bottom] for group in (page.lines, page.pieces))
        bodies.append(in_columns(pieces) or page.order(lines))
    return join_lines(bodies)


def _read_pages(document: pypdfium2.PdfDocument, name: str) -> list[_Page]:
    if len(document) > MAX_PAGES:
        raise DocumentError(f"{name} has {len(document):,} pages, which is over the limit of {MAX_PAGES:,}.")
    if document.get_formtype():
        document.init_forms()
    pages: list[_Page] = []
    scanned: list[int] = []
    characters = 0
    for index in range(len(document)):
        with closing(document[index]) as page:
            layer = TextLayer(page)
            if (characters := characters + len(layer.text)) > MAX_CHARACTERS:
                raise DocumentError(f"{name} is {TOO_LONG}.")
            lines = without_line_numbers(layer.lines())
            fill_in(lines, [layer.placed(*value) for value in field_values(page)])
            pages.append(_Page(lines, layer.cut_lines() or lines, as_drawn))
            if scans.is_scan(page, layer.text):
                scanned.append(index)
    if scanned and not scans.can_recognise():
        raise DocumentError(
            f"{name} has scanned text on {_named(scanned)}: save it as a searchable PDF, or read it by OCR. "
            + how_to_install("ocr")
        )
    for index in scanned:
        with closing(document[index]) as page:
            pieces = scans.recognise(page)
        if not pieces and not pages[index].lines:
            raise DocumentError(
                f"{name} has a picture on {_named([index])} in which OCR finds no text: rescan or remove it."
            )
        if pieces:
            pages[index] = _Page(pieces, pieces, in_rows)
    return pages


def _named(indices: list[int]) -> str:
    """Such as "pages 1-3, 7"."""
    runs = [[index + 1 for _, index in run] for _, run in groupby(enumerate(indices), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(indices) > 1)} {ranges}"
