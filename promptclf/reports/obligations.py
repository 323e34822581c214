"""Who must do what, as a workbook."""

import io
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from promptclf.files import keep_edited, write_private
from promptclf.reports.places import deadlines, further
from promptclf.reports.unmarked import Unmarked
from promptclf.reports.wording import MODALITIES, plain_label
from promptclf.review import Finding, Review

WIDTHS = {"Party": 20, "Must or may": 15, "Kind": 20, "Gist": 45, "Text": 80, "Deadline": 26, "Section": 14, "Page": 8}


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
    from promptclf.reports.workbooks import WRAPPED, cell, new_sheet

    findings = [finding for own in by_party(review.of("obligations"), review.party).values() for finding in own]
    sheet = new_sheet("Obligations", list(WIDTHS.items()), len(findings), frozen_at="A2")
    for finding in map(Unmarked(review).finding, findings):
        cells = [cell(sheet, value) for value in _row(finding)]
        for filled in filter(None, cells):
            filled.alignment = WRAPPED
        sheet.append(cells)
    sheet.parent.save(file := io.BytesIO())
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
        return b">promptclf</dc:creator>" in properties and b"lastModifiedBy" not in properties
    return False


def _row(finding: Finding) -> list[object]:
    label = plain_label(finding.check, finding.label) if finding.label else f"Not reviewed ({finding.status})"
    text = " ".join(" ".join([*(span.text for span in further(finding)), finding.text]).split())
    deadline = "; ".join(" ".join(span.text.split()) for span in deadlines(finding))
    return [finding.party, label, finding.kind, finding.reason, text, deadline, finding.section, finding.page]
