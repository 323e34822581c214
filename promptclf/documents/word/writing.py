"""A contract as a Word file with comments: a copy of its own DOCX, or else a new document."""

import io
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import pairwise

from promptclf.documents.contract import Contract, read_contract
from promptclf.documents.markup import heading_marks, markup
from promptclf.documents.parts import Clause
from promptclf.documents.reading import read_bytes
from promptclf.documents.view import Edit
from promptclf.documents.word.comments import AUTHOR, Comment, add_comments
from promptclf.documents.word.elements import W, storable
from promptclf.documents.word.package import ZIP_SIGNATURE, Package
from promptclf.documents.word.text import Stretch, read_package
from promptclf.errors import DocumentError

_LOOSE_SPACE = re.compile(r"\s{2,}|[^\S \xa0]")
_INDENT_POINTS = 24  # for each lead-in of a list item


def with_comments(contract: Contract, comments: Sequence[Comment]) -> bytes:
    """Raises DocumentError if the contract came from a Word file that no longer has its text."""
    if package := _original(contract):
        extracted, stretches = read_package(package)
        if extracted.text != contract.text:
            raise _changed(contract)
        if package.is_plain and stretches:
            return add_comments(package, contract.text, stretches, comments)
    package, stretches = _new_document(contract)
    return add_comments(package, contract.text, stretches, comments)


def _original(contract: Contract) -> Package | None:
    """The contract's Word file, whatever its extension."""
    path = contract.path
    if path and path.is_file() and (data := read_bytes(path)).startswith(ZIP_SIGNATURE):
        return Package(data, str(path))
    if path and path.suffix.lower() == ".docx" and read_contract(path).text != contract.text:  # it may have been one
        raise _changed(contract)
    return None


def _changed(contract: Contract) -> DocumentError:
    return DocumentError(f"{contract.path} has changed since it was read: review it again.")


def _new_document(contract: Contract) -> tuple[Package, list[Stretch]]:
    import docx
    from docx.shared import Pt

    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = storable(contract.name)[:255], AUTHOR, ""
    about.created = about.modified = datetime.now(UTC)
    heading, last = document.styles["Heading 2"], document.add_paragraph()
    spans = []
    for clauses in _paragraphs(contract):
        is_heading = all(clause.kind == "heading" for clause in clauses)
        paragraph = last.insert_paragraph_before(style=heading if is_heading else None)  # appending is quadratic
        if clauses[-1].lead_in:
            paragraph.paragraph_format.left_indent = Pt(_INDENT_POINTS * len(clauses[-1].lead_in))
        bold_until = clauses[0].end if clauses[0].kind == "heading" and not is_heading else None
        for start, end, text in _runs(contract.text, clauses[0].start, clauses[-1].end, bold_until, contract.markdown):
            paragraph.add_run(storable(text)).bold = (bold_until is not None and end <= bold_until) or None
            spans.append((start, end))
    document.save(file := io.BytesIO())
    package = Package(file.getvalue(), contract.name)
    nodes = package.document.iter(W + "t")
    return package, [Stretch(*span, node, package.document) for span, node in zip(spans, nodes, strict=True)]


def _paragraphs(contract: Contract) -> Iterator[Sequence[Clause]]:
    """Clauses share a paragraph unless a line or a section ends between them."""
    clauses = contract.clauses
    starts = [
        position
        for position, (before, clause) in enumerate(pairwise(clauses), 1)
        if "\n" in contract.text[before.end : clause.start] or before.section != clause.section
    ]
    return (clauses[start:end] for start, end in pairwise([0, *starts, len(clauses)]) if start < end)


def _runs(text: str, start: int, end: int, cut: int | None, markdown: bool) -> Iterator[Edit]:
    """The stretches of a paragraph, each with what stands for it: wrapped lines are joined, and markup is left out."""
    words = text[start:end]
    edits = [(*match.span(), " ") for match in _LOOSE_SPACE.finditer(words)]
    if markdown:
        edits += [(left, right, _LOOSE_SPACE.sub(" ", shown)) for left, right, shown in markup(words)]
        edits += heading_marks(words)
    if cut is not None:
        edits.append((cut - start, cut - start, ""))
    done = 0
    for left, right, shown in [*sorted(edits), (len(words), len(words), "")]:
        if left >= done:
            if left > done:
                yield start + done, start + left, words[done:left]
            if shown:
                yield start + left, start + right, shown
            done = right
