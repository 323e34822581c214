"""Reading DOCX files and commenting on them. The files are built here, from Word's XML."""

import io
import zipfile
from dataclasses import replace

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from promptclf import parse_contract, read_contract
from promptclf.documents.numerals import numeral
from promptclf.documents.word import package, read_docx
from promptclf.documents.word.comments import Comment, add_comments
from promptclf.documents.word.text import read_package
from promptclf.documents.word.writing import with_comments
from promptclf.errors import DocumentError

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/wordprocessingml/2006/main"
W = f"{{{MAIN}}}"
NAMES = (
    f'xmlns:w="{MAIN}" xmlns:mc="{SCHEMAS}/markup-compatibility/2006" xmlns:m="{SCHEMAS}/officeDocument/2006/math" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
BY = 'w:id="1" w:author="Buyer"'


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def build(*body, **parts):
    def links(targets):
        kind = f"{SCHEMAS}/officeDocument/2006/relationships"
        items = "".join(f'<Relationship Id="{k}" Type="{kind}/{k}" Target="{t}"/>' for k, t in targets.items())
        return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{items}</Relationships>'

    files = {"_rels/.rels": links({"officeDocument": "word/document.xml"})}
    if parts:
        files["word/_rels/document.xml.rels"] = links({kind: f"{kind}.xml" for kind in parts})
    types = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    for kind, xml in {"document": f"<w:body>{''.join(body)}</w:body>", **parts}.items():
        files[f"word/{kind}.xml"] = f"<w:{kind} {NAMES}>{xml}</w:{kind}>"
        name = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}{'.main' * (kind == 'document')}"
        types += f'<Override PartName="/word/{kind}.xml" ContentType="{name}+xml"/>'
    return zipped(
        {"[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>'} | files
    )


def tag(name, *inner, **attributes):
    return f"<w:{name}{''.join(f' w:{key}={str(v)!r}' for key, v in attributes.items())}>{''.join(inner)}</w:{name}>"


def values(**settings):
    return "".join(tag(name, val=setting) for name, setting in settings.items())


def r(text, formatting=""):
    return f'<w:r>{formatting and tag("rPr", formatting)}<w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*runs, settings=""):
    return tag("p", tag("pPr", settings), *(run if run.startswith("<") else r(run) for run in runs))


def item(number, depth, text="x", settings=""):
    return p(text, settings=tag("numPr", values(ilvl=depth, numId=number)) + settings)


def level(depth, form, pattern, **settings):
    return tag("lvl", values(start=1, numFmt=form, **settings, lvlText=pattern), ilvl=depth)


def lists(*levels, overrides=("",)):
    instances = (tag("num", values(abstractNumId=0), extra, numId=n) for n, extra in enumerate(overrides, 1))
    return tag("abstractNum", *levels, abstractNumId=0) + "".join(instances)


def style(name, *inner, kind="paragraph"):
    return tag("style", values(name=name), *inner, styleId=name, type=kind)


def field(code, *result):
    begin, separate, end = (tag("r", tag("fldChar", fldCharType=stage)) for stage in ("begin", "separate", "end"))
    return begin + code + separate + "".join(result) + end


def text_box(text):
    box = f"<w:pict><v:shape><v:textbox>{tag('txbxContent', p(text))}</v:textbox></v:shape></w:pict>"
    choices = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    return tag("r", f"<mc:AlternateContent>{choices}</mc:AlternateContent>")


def paragraphs(*body, **parts):
    return read_docx(build(*body, **parts), "a.docx").text.split("\n\n")


def labels(*body, **parts):
    return " ".join(paragraph.removesuffix(" x") for paragraph in paragraphs(*body, **parts))


LEGAL = [level(0, "decimal", "%1."), level(1, "decimal", "%1.%2"), level(2, "lowerLetter", "(%3)")]
DELETED = f"<w:del {BY}><w:r><w:delText>struck </w:delText></w:r></w:del>"
MARK_DELETED = f"<w:rPr><w:del {BY}/></w:rPr>"


def test_a_citation_of_an_automatic_number_resolves(tmp_path):
    body = [item(1, 0, title) for title in ("Goods", "Price", "Term", "Delivery")]
    body += [item(1, 1, "Seller shall pack the goods."), item(1, 1, "Seller shall:")]
    body += [item(1, 2, "ship them by rail; and"), item(1, 2, "insure them.")]
    body += [item(1, 0, "Buyer may waive Section 4.2(a) in writing.")]
    (path := tmp_path / "a.DOCX").write_bytes(build(*body, numbering=lists(*LEGAL)))
    contract = read_contract(path)
    [target] = [reference.target for reference in contract.references]
    assert contract.text[target.start : target.end].strip() == "(a) ship them by rail; and"


@pytest.mark.parametrize(
    ("levels", "depths", "expected"),
    [
        (LEGAL, [0, 1, 2, 2, 1, 2, 0, 1], "1. 1.1 (a) (b) 1.2 (a) 2. 2.1"),
        (LEGAL, [1, 0, 2, 1], "1.1 2. (a) 2.2"),
        ([*LEGAL[:2], level(2, "lowerRoman", "(%3)", lvlRestart=0)], [0, 1, 2, 0, 1, 2], "1. 1.1 (i) 2. 2.1 (ii)"),
        (
            [*LEGAL[:2], level(2, "upperLetter", "%3", lvlRestart=1)],
            [0, 1, 2, 1, 2, 0, 1, 2],
            "1. 1.1 A 1.2 B 2. 2.1 A",
        ),
        (
            [level(0, "upperRoman", "Article %1"), level(1, "decimalZero", "Section %1.%2", isLgl=1)],
            [0, 0, 1],
            "Article I Article II Section 2.01",
        ),
        ([level(0, "bullet", "\uf0b7"), level(1, "none", "%2")], [0, 1, 12], "• x x"),
    ],
)
def test_levels_count_and_restart(levels, depths, expected):
    assert labels(*(item(1, depth) for depth in depths), numbering=lists(*levels)) == expected


def test_lists_of_one_definition_share_a_count_until_one_overrides_it():
    restart = tag("lvlOverride", values(startOverride=7), ilvl=0)
    roman = tag("lvlOverride", level(0, "upperRoman", "%1)"), ilvl=0)
    numbering = lists(*LEGAL, overrides=["", "", restart, roman])
    assert labels(*(item(n, 0) for n in (1, 2, 3, 3, 1, 4, 0, 99)), numbering=numbering) == "1. 2. 7. 8. 9. X) x x"


def test_numbering_comes_through_styles():
    numbering = tag("abstractNum", values(numStyleLink="Outline"), abstractNumId=5)
    numbering += lists(level(0, "decimal", "%1.", pStyle="One"), level(1, "decimal", "%1.%2", pStyle="Two"), LEGAL[2])
    numbering += tag("num", values(abstractNumId=5), numId=2)
    styles = [
        style("One", tag("pPr", tag("numPr", values(numId=1)), values(outlineLvl=0))),
        style("Two", values(basedOn="One")),
        style("Three", values(basedOn="Two"), tag("pPr", tag("numPr", values(ilvl=2)))),
        style("Like", values(basedOn="Two")),
        style("Circle", values(basedOn="Circle")),
        style("Outline", tag("pPr", tag("numPr", values(numId=1))), kind="numbering"),
    ]
    body = [p("x", settings=values(pStyle=name)) for name in ("One", "Two", "Three", "Like", "Circle")]
    body += [item(0, 0, settings=values(pStyle="One")), item(2, 0)]
    assert labels(*body, numbering=numbering, styles="".join(styles)) == "1. 1.1 (a) 1.2 x x 2."


def test_a_clause_in_a_heading_style_is_no_heading():
    texts = ["Limits of liability", "Seller shall pay promptly", "Fees fall due monthly.", "The goods; and"]
    found = read_docx(build(*(p(text, settings=values(outlineLvl=1)) for text in texts)), "a.docx")
    assert found.headings == ((0, len(texts[0]), 2),)


def test_number_formats():
    shown = {
        "lowerLetter": {26: "z", 28: "bb", 2_000_000_000: "2000000000"},
        "upperRoman": {49: "XLIX", 0: "0"},
        "ordinal": {2: "2nd", 12: "12th", 23: "23rd"},
        "cardinalText": {20: "Twenty", 42: "Forty-two"},
        "ordinalText": {1: "First", 6: "Sixth", 12: "Twelfth", 30: "Thirtieth", 35: "Thirty-fifth"},
        "hebrew1": {3: "3"},
    }
    assert {form: {count: numeral(count, form) for count in cases} for form, cases in shown.items()} == shown


def test_tracked_changes_are_read_as_accepted():
    def row(text, change=""):
        return tag("tr", tag("trPr", change), tag("tc", p(text)))

    moved = [f"<w:{name} {BY}>{r(name)}</w:{name}>" for name in ("moveFrom", "moveTo")]
    earlier = f"<w:pPrChange {BY}>{tag('pPr', tag('numPr', values(numId=1)))}</w:pPrChange>"
    assert paragraphs(
        item(1, 0, r("Pay ") + DELETED + f"<w:ins {BY}>{r('now')}{DELETED}</w:ins>"),
        item(1, 0, DELETED, MARK_DELETED),
        item(1, 0, "Joined ", MARK_DELETED),
        item(1, 0, "".join(moved)),
        p("No longer numbered", settings=earlier),
        p("Before", settings=MARK_DELETED),
        tag("tbl", row("Gone", f"<w:del {BY}/>"), row("Added", f"<w:ins {BY}/>")),
        numbering=lists(*LEGAL),
    ) == ["1. Pay now", "2. Joined moveTo", "No longer numbered", "Before", "Added"]


def test_what_word_shows_is_read_once():
    def control(inner):
        return tag("sdt", tag("sdtPr", values(alias="Name")), tag("sdtContent", inner))

    def table(*cells):
        return tag("tbl", tag("tr", *(tag("tc", cell) for cell in cells)))

    code = tag("r", tag("instrText", "IF ")) + field(tag("r", tag("instrText", "REF a")), r("nested"))
    ticked = tag("r", tag("fldChar", tag("ffData", tag("checkBox", "<w:checked/>")), fldCharType="begin"))
    fraction = "".join(f"<m:{part}><m:r><m:t>{x}</m:t></m:r></m:{part}>" for part, x in [("num", "a+b"), ("den", "2")])
    assert paragraphs(
        control(p("To ", control(r("Seller")), tag("hyperlink", r(" at this link")))),
        p("See ", field(code, r("4.2")), tag("fldSimple", r(" above"), instr="REF b \\p"), r(" unseen", "<w:vanish/>")),
        table(p("Fee"), table(p("Inner")) + p()),
        p("Host ", text_box("Boxed"), "goes on"),
        p("non", tag("r", "<w:noBreakHyphen/><w:softHyphen/>"), "stop", tag("r", "<w:tab/><w:br/>"), "end"),
        p(ticked, tag("r", tag("fldChar", fldCharType="end"), tag("sym", font="Wingdings", char="F0A8"))),
        p(f"<m:oMath><m:f>{fraction}</m:f></m:oMath>"),
    ) == [
        *("To Seller at this link", "See 4.2 above", "Fee", "Inner", "Host goes on", "Boxed"),
        *("non-stop\t\nend", "☒☐", "(a+b)/(2)"),
    ]


def test_a_note_follows_its_sentence_and_is_dropped_with_its_mark():
    def mark(kind, number):
        return tag("r", tag(f"{kind}Reference", id=number))

    assert paragraphs(
        p("Seller", mark("footnote", 1), " shall:"),
        p("(a) ship.", mark("endnote", 1), f"<w:del {BY}>{mark('footnote', 2)}</w:del>"),
        p("Last.", mark("footnote", 1)),
        footnotes=tag("footnote", p(tag("r", "<w:footnoteRef/>"), " Foot."), id=1) + tag("footnote", p("Gone."), id=2),
        endnotes=tag("endnote", p("End."), id=1),
    ) == ["Seller shall:", "(a) ship.", "Foot.", "End.", "Last."]


def edited(name, change):
    files = unzipped(build(p("Words")))
    return zipped(files | {name: change(files[name])})


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(512, b"\0")
ENTITY = b'<!DOCTYPE d [<!ENTITY e "expanded">]>'
REFUSED = {
    "is encrypted": OLE + "EncryptedPackage".encode("utf-16-le"),
    "old Word file": OLE + "WordDocument".encode("utf-16-le"),
    "damaged, or": OLE,
    "cut short": build(p("Words"))[:-40],
    "not valid XML": edited("word/document.xml", lambda xml: xml[:-9]),
    "is missing": edited("_rels/.rels", lambda xml: xml.replace(b"word/", b"other/")),
    "entities": edited("word/document.xml", lambda xml: ENTITY + xml.replace(b"Words", b"&e;")),
    "Excel workbook": zipped({"xl/workbook.xml": ""}),
    "OpenDocument": zipped({"content.xml": ""}),
    "a ZIP archive": zipped({}),
    "has no text": build(p(DELETED)),
    "another format": build(p("Words"), "<w:altChunk/>"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_error_names_the_file_and_the_cause(cause):
    with pytest.raises(DocumentError, match=f"^a.docx .*{cause}"):
        read_docx(REFUSED[cause], "a.docx")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(0), st.integers(1, 255))
def test_a_damaged_byte_gives_the_text_or_a_document_error(position, change):
    data = bytearray(build(p("Words")))
    data[position * 7919 % len(data)] ^= change
    try:
        assert read_docx(bytes(data), "a.docx").text == "Words"
    except DocumentError as error:
        assert str(error).startswith("a.docx ")


def comment_on(data, *spans):
    source = package.Package(data, "a.docx")
    extracted, stretches = read_package(source)
    return add_comments(source, extracted.text, stretches, [Comment(*span, [str(span)]) for span in spans])


def covered(data):
    """Each comment's words by its own text, found without the reader."""
    said = {str(comment.comment_id): comment.text for comment in docx.Document(io.BytesIO(data)).comments}
    words, active = {}, set()
    for element in etree.fromstring(unzipped(data)["word/document.xml"]).iter():
        if element.tag == W + "commentRangeStart":
            active.add(name := said[element.get(W + "id")])
            words[name] = ""
        elif element.tag == W + "commentRangeEnd":
            active.remove(said[element.get(W + "id")])
        elif element.tag == W + "commentReference":
            assert said[element.get(W + "id")] not in active
            assert element.getparent().getparent().tag == W + "p"
        for name in active:
            words[name] += {W + "t": element.text, W + "noBreakHyphen": "-"}.get(element.tag, "")
    assert not active
    return words


def characters(data):
    """Every character, struck or not, with its formatting and all that it is inside."""
    return [
        (character, [x.tag for x in text.getparent().iterfind(f"{W}rPr/*")], [x.tag for x in text.iterancestors()])
        for text in etree.fromstring(unzipped(data)["word/document.xml"]).iter(W + "t", W + "delText")
        for character in text.text
    ]


WRAPPERS = [
    r,
    lambda text: r(text, f"<w:b/><w:rPrChange {BY}><w:rPr/></w:rPrChange>"),
    lambda text: DELETED + f"<w:ins {BY}>{r(text)}</w:ins>",
    lambda text: tag("hyperlink", r(text, "<w:i/>")),
    lambda text: tag("sdt", tag("sdtContent", r(text))),
    lambda text: field(tag("r", tag("instrText", "REF a")), r(text)),
    lambda text: tag("r", tag("t", "é"), "<w:noBreakHyphen/>", tag("t", "z")),
]
RUNS = st.builds(
    lambda wrap, text: wrap(text), st.sampled_from(WRAPPERS), st.sampled_from(["a", "bcd ", " e😀f", "gh ij"])
)
PARAGRAPHS = st.lists(RUNS, min_size=1, max_size=4).map(lambda runs: item(1, 0, "".join(runs)))
BLOCKS = PARAGRAPHS | PARAGRAPHS.map(lambda inner: tag("tbl", tag("tr", tag("tc", inner))))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(BLOCKS, min_size=1, max_size=3), st.data())
def test_any_comment_covers_exactly_its_words_and_changes_none(blocks, data):
    before = build(*blocks, numbering=lists(level(0, "decimal", "%1")))
    text = read_docx(before, "a.docx").text

    def letters(words):  # automatic numbers and paragraph ends are in no run
        return "".join(character for character in words if not (character.isdigit() or character.isspace()))

    offsets = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    spans = data.draw(st.sets(offsets.filter(lambda span: letters(text[slice(*span)])), min_size=1, max_size=5))
    after = comment_on(before, *spans)
    assert {name: letters(words) for name, words in covered(after).items()} == {
        str(span): letters(text[slice(*span)]) for span in spans
    }
    assert read_docx(after, "a.docx").text == text
    assert characters(after) == characters(before)


def test_earlier_comments_their_replies_and_all_other_parts_are_kept():
    starts, ends = ("".join(tag(f"commentRange{end}", id=n) for n in (0, 1)) for end in ("Start", "End"))
    marks = [tag("r", tag("commentReference", id=n)) for n in (0, 1)]
    thread = "".join(tag("comment", p(text), id=n, author="Buyer") for n, text in enumerate(["Why?", "Because."]))
    before = build(p(starts, "Pay promptly", ends, *marks), comments=thread, commentsExtended="<w:reply />")
    after = comment_on(before, (4, 12))
    assert covered(after) == {"Why?": "Pay promptly", "Because.": "Pay promptly", "(4, 12)": "promptly"}
    changed = {name for name, content in unzipped(after).items() if content != unzipped(before)[name]}
    assert changed == {"word/document.xml", "word/comments.xml"}


def test_comments_on_a_note_a_text_box_and_a_number():
    body = item(1, 0, r("Host.") + text_box("In a box.") + tag("r", tag("footnoteReference", id=1)))
    before = build(body, numbering=lists(*LEGAL), footnotes=tag("footnote", p("A note."), id=1))
    assert read_docx(before, "a.docx").text == "1. Host.\n\nIn a box.\n\nA note."
    after = comment_on(before, (0, 2), (3, 27), (15, 18), (23, 27))
    assert covered(after) == {
        "(0, 2)": "Host.",
        "(3, 27)": "Host.",
        "On “box” in this text box:\n(15, 18)": "In a box." * 2,
        "On “note” in this note:\n(23, 27)": "",
    }


def test_a_strict_file_is_read_and_stays_strict():
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    after = comment_on(edited("word/document.xml", lambda xml: xml.replace(MAIN.encode(), strict)), (0, 2))
    assert read_docx(after, "a.docx").text == "Words"
    assert not any(MAIN.encode() in content for content in unzipped(after).values())


def test_a_file_with_macros_gets_a_new_document(tmp_path):
    macros = edited("[Content_Types].xml", lambda xml: xml.replace(b"document.main", b"macroEnabled.main"))
    (path := tmp_path / "a.docm").write_bytes(macros)
    assert covered(with_comments(read_contract(path), [Comment(0, 4, ["On it"])])) == {"On it": "Word"}


def test_a_new_document_joins_wrapped_lines_and_drops_markup(tmp_path):
    text = (
        "# Terms\n\n1. Fees. Buyer shall pay the **Fees** &amp; costs in a\n   reasonable \x01 time.\n2. Seller ships."
    )
    contract = replace(parse_contract(text, markdown=True), path=tmp_path / "a.md")
    after = with_comments(contract, [Comment(text.index("Fees**"), text.index(" \x01"), ["When?"])])
    assert covered(after) == {"When?": "Fees & costs in a reasonable"}
    assert [(paragraph.style.name, paragraph.text) for paragraph in docx.Document(io.BytesIO(after)).paragraphs] == [
        ("Heading 2", "Terms"),
        ("Normal", "1. Fees. Buyer shall pay the Fees & costs in a reasonable \ufffd time."),
        ("Normal", "2. Seller ships."),
        ("Normal", ""),
    ]
