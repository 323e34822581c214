"""Who must do what, as a workbook."""

import io
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from promptclf.files import keep_edited, write_private
from promptclf.reports.places import deadlines, further
from promptclf.reports.wording import MODALITIES, plain_label
from promptclf.review import Finding, Review

AUTHOR = "promptclf"
WIDTHS = {"Party": 20, "Must or may": 15, "Kind": 20, "Gist": 45, "Text": 80, "Deadline": 26, "Section": 14, "Page": 8}
MAX_CHARACTERS = 4_500  # of a cell: Excel's limit, even if each takes an escape of seven


def by_party(findings: Iterable[Finding], own_side: str | None) -> dict[str | None, list[Finding]]:
    """The user's side comes first. A party's duties come before its rights, each in the contract's order."""
    order: dict[str | None, int] = {label: position for position, label in enumerate(MODALITIES)}
    parties: dict[str | None, list[Finding]] = {own_side: []} if own_side else {}
    for finding in findings:
        parties.setdefault(finding.party, []).append(finding)
    return {
        party: sorted(own, key=lambda finding: (order.get(finding.label, len(order)), finding.start or 0))
        for party, own in parties.items()
    }


def obligations_workbook(review: Review) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    from promptclf.documents.tables.xlsx import plain_cell

    book = Workbook(write_only=True)
    book.properties.creator = AUTHOR
    sheet = book.create_sheet("Obligations")
    for letter, width in zip("ABCDEFGH", WIDTHS.values(), strict=True):
        sheet.column_dimensions[letter].width = width
    sheet.freeze_panes = "A2"
    findings = [finding for own in by_party(review.of("obligations"), review.party).values() for finding in own]
    sheet.auto_filter.ref = f"A1:H{len(findings) + 1}"
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(name="Calibri", size=11, bold=True)
    rows: list[Iterable[object]] = [WIDTHS, *map(_row, findings)]
    for number, values in enumerate(rows):
        cells = [plain_cell(sheet, value) for value in values]
        for cell in filter(None, cells):
            cell.alignment = wrapped
            if number == 0:
                cell.font = bold
        sheet.append(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def replace_obligations(path: Path, workbook: bytes | None) -> None:
    """With no new workbook, the earlier one goes. One that the user has edited is kept."""
    if workbook is not None:
        if path.is_file() and not _is_untouched(path):
            keep_edited(path)
        write_private(path, workbook)
    elif _is_untouched(path):
        path.unlink()


def _is_untouched(path: Path) -> bool:
    """Whether it is an earlier review's workbook that the user has not saved since."""
    with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        properties = archive.read("docProps/core.xml")
        return f">{AUTHOR}</dc:creator>".encode() in properties and b"lastModifiedBy" not in properties
    return False


def _row(finding: Finding) -> list[object]:
    label = plain_label(finding.check, finding.label) if finding.label else f"Not reviewed ({finding.status})"
    text = " ".join(" ".join([*(span.text for span in further(finding)), finding.text]).split())
    if len(text) > MAX_CHARACTERS:
        text = f"{text[:MAX_CHARACTERS]} [continues in the contract]"
    deadline = "; ".join(" ".join(span.text.split()) for span in deadlines(finding))
    return [finding.party, label, finding.kind, finding.reason, text, deadline, finding.section, finding.page]
