"""A DOCX file as a ZIP of XML parts. A part that is not edited is copied byte for byte."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from lxml import etree

from promptclf.documents.limits import MAX_UNPACKED_BYTES, MAX_XML_BYTES
from promptclf.documents.word.elements import NAMESPACE, Element, W, make
from promptclf.errors import DocumentError

ZIP_SIGNATURE = b"PK\x03\x04"

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_CONTENT_TYPES = "[content_types].xml"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_RELATIONSHIPS = "{http://schemas.openxmlformats.org/package/2006/relationships}"
_ENCRYPTED = "is encrypted: remove its password in Word, and save a copy"
_OLE_STREAMS = {
    "EncryptedPackage": _ENCRYPTED,
    "WordDocument": "is an old Word file (.doc): save it as .docx",
    "Workbook": "is an Excel workbook, not a Word document",
}
_OTHER_ZIPS = {
    "xl/workbook.xml": "an Excel workbook, not a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation, not a Word document",
    "content.xml": "an OpenDocument file, not a Word document: save it as .docx",
}


class Package:
    """Raises DocumentError, with `name` and the cause, for anything but a sound Word document."""

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        if data.startswith(_OLE_SIGNATURE):
            causes = (cause for stream, cause in _OLE_STREAMS.items() if stream.encode("utf-16-le") in data)
            raise self.error(next(causes, "is damaged, or is an old Office file: save it as .docx"))
        with self._unpacking():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        # Parts' names have no case.
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self._zip.infolist()}
        if sum(entry.file_size for entry in self._entries.values()) > MAX_UNPACKED_BYTES:
            raise self.error(f"is over the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB unpacked")
        self._parsed: dict[str, Element] = {}
        self._edited: set[str] = set()
        self._strict = False
        self._xml_bytes = 0

        kind = next((kind for path, kind in _OTHER_ZIPS.items() if path in self._entries), None)
        main = self._related("", "officeDocument")
        if kind or not main or self._xml(main[0]).tag != W + "document":
            raise self.error(f"is {kind or 'a ZIP archive, not a Word document'}")
        self._main, relation = main
        self._relations = relation.removesuffix("officeDocument")
        self.document = self._xml(self._main)

    def error(self, cause: str) -> DocumentError:
        return DocumentError(f"{self.name} {cause}.")

    @property
    def is_plain(self) -> bool:
        """Not a template and without macros, so that Word opens it under the name .docx."""
        types = [item.get("ContentType", "").lower() for item in self._xml(_CONTENT_TYPES)]
        return _CONTENT_TYPE.format("document.main") in types

    def part(self, kind: str) -> Element:
        """The root of the "styles", "numbering", "footnotes" or "comments"; an empty one if there are none."""
        found = self._related(self._main, kind)
        return self._xml(found[0]) if found else make(kind)

    def add_part(self, kind: str) -> Element:
        """The root of that part, which is added to the file if it has none."""
        if not self._related(self._main, kind):
            target = f"{kind}.xml"
            path, links = posixpath.join(posixpath.dirname(self._main), target), _links_of(self._main)
            self._parsed[path] = make(kind)
            if links not in self._entries:
                self._parsed[links] = etree.Element(
                    _RELATIONSHIPS + "Relationships", nsmap={None: _RELATIONSHIPS[1:-1]}
                )
            self._declare(links, "Relationship", Id=f"promptclf-{kind}", Type=self._relations + kind, Target=target)
            if all(item.get("PartName", "").lower() != f"/{path}" for item in self._xml(_CONTENT_TYPES)):
                self._declare(_CONTENT_TYPES, "Override", PartName=f"/{path}", ContentType=_CONTENT_TYPE.format(kind))
        return self.part(kind)

    def save(self, edited: set[Element]) -> bytes:
        """The whole file, given the roots of the parts that were edited."""
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in {**self._entries, **self._parsed}:
                if path in self._edited or self._parsed.get(path) in edited or path not in self._entries:
                    data = etree.tostring(self._parsed[path].getroottree(), encoding="UTF-8", standalone=True)
                    data = data.replace(NAMESPACE.encode(), _STRICT) if self._strict else data
                else:
                    data = self._unpack(path)
                archive.writestr(self._entries[path].filename if path in self._entries else path, data)
        return output.getvalue()

    def _declare(self, path: str, tag: str, **attributes: str) -> None:
        root = self._xml(path)
        etree.SubElement(root, etree.QName(etree.QName(root).namespace, tag), attributes)
        self._edited.add(path)

    def _related(self, source: str, kind: str) -> tuple[str, str] | None:
        """The path of the part of that kind to which `source` links, and the link's type."""
        links = _links_of(source)
        for link in self._xml(links) if links in self._entries or links in self._parsed else ():
            if link.get("Type", "").endswith(f"/{kind}") and link.get("TargetMode") != "External":
                path = posixpath.join("/", posixpath.dirname(source), unquote(link.get("Target", "")))
                return posixpath.normpath(path).lstrip("/").lower(), link.attrib["Type"]
        return None

    def _xml(self, path: str) -> Element:
        if path not in self._parsed:
            if path not in self._entries:
                raise self.error(f"is damaged: its part {path} is missing")
            self._xml_bytes += self._entries[path].file_size
            if self._xml_bytes > MAX_XML_BYTES:
                raise self.error(f"is over the limit of {MAX_XML_BYTES // 1_000_000} MB of unpacked text and markup")
            data = self._unpack(path)
            self._strict |= _STRICT in data
            parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
            try:
                root = etree.fromstring(data.replace(_STRICT, NAMESPACE.encode()), parser)
            except etree.XMLSyntaxError as error:
                raise self.error(f"is damaged: its part {path} is not valid XML") from error
            if root.getroottree().docinfo.doctype:
                raise self.error("declares XML entities, which Word never does: it is not read")
            self._parsed[path] = root
        return self._parsed[path]

    def _unpack(self, path: str) -> bytes:
        entry = self._entries[path]
        if entry.flag_bits & 1:
            raise self.error("is an encrypted ZIP archive, not a Word document")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.error("is damaged, or is compressed in a way that Word does not use")
        with self._unpacking(), self._zip.open(entry) as file:
            return file.read(entry.file_size + 1)  # without a size, an entry that understates its own is inflated whole

    @contextmanager
    def _unpacking(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError) as error:
            raise self.error("is damaged or cut short: get a new copy, or repair it in Word") from error


def _links_of(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.join(folder, "_rels", f"{name}.rels")
