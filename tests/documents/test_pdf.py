import sys
import textwrap

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader

from promptclf.documents.pdf import reader

FIRST = (
    "The Supplier shall deliver the goods to the warehouse that the Buyer names in each order, and shall bear the "
    "risk of loss until the Buyer has signed for them and has had a fair chance to inspect every carton."
)
SECOND = (
    "The Buyer shall pay each invoice within thirty days of receipt, and may hold back any amount that it disputes "
    "in good faith until the parties have settled the matter in the way that this agreement lays down."
)
THIRD = (
    "Either party may end this agreement on ninety days of written notice, but orders that were accepted before "
    "the notice was given remain binding on both of them until they have been filled and paid for."
)


def lines(text, x=72, y=100, width=90, step=12):
    return [(x, y + step * row, line) for row, line in enumerate(textwrap.wrap(text, width))]


def sentences(contract):
    return [clause.text for clause in contract.clauses if clause.kind == "sentence"]


def test_furniture_goes_and_sentences_cross_pages(make_pdf, read):
    rows = textwrap.wrap(f"{FIRST} {SECOND} {THIRD}", 90)
    pages = [
        [
            (72, 750, f"Acme Form 17 | {number}"),
            (72, 40, "Acme Supply Terms"),
            *((72, 100 + 12 * row, text) for row, text in enumerate(rows[2 * number - 2 : 2 * number])),
            (72, 775, "Source: ACME, INC., 10-K, 3/1/2019"),
        ]
        for number in range(1, 5)
    ]
    contract = read(make_pdf(*pages), "A.PDF")
    assert contract.text == f"{FIRST} {SECOND} {THIRD}"
    assert [clause.page for clause in contract.clauses] == [1, 2, 3]


def test_what_only_looks_like_furniture_stays(make_pdf, read):
    pages = [[(72, 60, f"EXHIBIT {n}"), (72, 100, "Buyer shall pay."), (72, 700, "Title: Director")] for n in (1, 2, 3)]
    contract = read(make_pdf([(72, 100, "1. Seller shall ship.")], *pages))
    assert [exhibit.number for exhibit in contract.exhibits] == ["Exhibit 1", "Exhibit 2", "Exhibit 3"]
    assert contract.text.count("Buyer shall pay.") == contract.text.count("Title: Director") == 3


@pytest.mark.parametrize("last", ["Page 2", "Confidential"])
def test_a_header_that_occurs_once(make_pdf, read, last):
    second = [(72, 30, "Acme Holdings"), (72, 42, "May 1, 2020"), (72, 54, last), (72, 110, "each invoice.")]
    assert read(make_pdf([(72, 700, "Buyer shall pay")], second)).text == "Buyer shall pay each invoice."


def test_two_copies_of_a_page_are_both_read(make_pdf, read):
    page = [(72, 60, "ORDER FORM"), *lines(FIRST), *lines(SECOND, y=160), *lines(THIRD, y=220)]
    assert read(make_pdf(page, page)).text == "\n\n".join(["ORDER FORM", FIRST, SECOND, THIRD] * 2)


def test_an_exhibit_that_is_named_on_each_page_starts_once(make_pdf, read):
    pages = [[(72, 60, "EXHIBIT A"), (72, 100, f"Buyer shall pay for lot {lot}.")] for lot in "XYZ"]
    contract = read(make_pdf([(72, 100, "1. Seller shall ship.")], *pages))
    assert contract.text.count("EXHIBIT A") == 1
    assert contract.clauses[-1].section == "Exhibit A"


@pytest.mark.parametrize("drawn", ["by column", "by row", "right first", "by uneven row"])
def test_two_columns(make_pdf, read, drawn):
    rows = textwrap.wrap(f"{FIRST} {SECOND}", 48)
    shift = 6 if drawn == "by uneven row" else 0
    left = [(60, 160 + 12 * row, text) for row, text in enumerate(rows[:6])]
    right = [(320, 160 + shift + 12 * row, text) for row, text in enumerate(rows[6:])]
    body = {"by column": left + right, "right first": right + left}.get(drawn) or sorted(
        left + right, key=lambda i: i[1]
    )
    contract = read(make_pdf([(260, 60, "SUPPLY TERMS"), *lines(THIRD, 60, 90, 105), *body, (300, 760, "1")]))
    assert sentences(contract) == [THIRD, FIRST, SECOND]


def test_three_columns(make_pdf, read):
    page = [line for x, text in [(40, FIRST), (225, SECOND), (410, THIRD)] for line in lines(text, x, width=33)]
    assert sentences(read(make_pdf(sorted(page, key=lambda line: line[1])))) == [FIRST, SECOND, THIRD]


def test_three_columns_of_which_the_first_two_are_crossed(make_pdf, read):
    page = [line for x, text in [(40, FIRST), (225, SECOND), (410, THIRD)] for line in lines(text, x, width=33)]
    title = (40, 60, "GENERAL TERMS AND CONDITIONS OF PURCHASE")
    contract = read(make_pdf([title, *page, (300, 760, "1 / 1")]))
    assert contract.text == "\n\n".join([title[2], FIRST, SECOND, THIRD])


def test_a_table_of_prose_is_not_taken_for_columns(make_pdf, read):
    cells = [(60, 100, FIRST), (320, 100, SECOND), (60, 180, THIRD), (320, 180, FIRST)]
    contract = read(make_pdf([line for x, y, text in cells for line in lines(text, x, y, 48)]))
    assert [" ".join(text.split()) for text in sentences(contract)] == [FIRST, SECOND, THIRD, FIRST]


def test_fine_print_whose_lines_overlap(make_pdf, read):
    left, right = lines(f"{FIRST} {SECOND}", 60, width=48, step=9), lines(THIRD, 320, 104, 48, step=9)
    assert sentences(read(make_pdf(sorted(left + right, key=lambda line: line[1])))) == [FIRST, SECOND, THIRD]


def test_each_option_of_a_form_is_a_clause(make_pdf, read):
    options = ["[ x ] Buyer shall pay for the goods by bank transfer each month", "[ ] Buyer shall pay by card"]
    assert sentences(read(make_pdf([(72, 100, options[0]), (72, 112, options[1])]))) == options


def test_line_numbers_go(make_pdf, read):
    page = lines(f"{FIRST} {SECOND}", step=24)
    numbers = [(40, y, str(number)) for number, (_, y, _) in enumerate(page, 1)]
    assert read(make_pdf(page + numbers)).text == f"{FIRST} {SECOND}"


def test_a_figure_at_the_foot_takes_no_prose_with_it(make_pdf, read):
    page = [(72, 700, "Buyer shall pay."), *lines(FIRST), (500, 700.5, "30")]
    assert "Buyer shall pay." in read(make_pdf(page)).text


def test_an_item_that_ends_two_pages_is_no_footer(make_pdf, read):
    pages = [[*lines(text), (72, 700, "(b) give access to its premises;")] for text in (FIRST, SECOND)]
    assert read(make_pdf(*pages, lines(THIRD), lines(FIRST, y=300))).text.count("give access") == 2


def test_a_list_inside_a_numbered_paragraph_stays_there(make_pdf, read):
    rows = [
        "4.2. The duty does not apply to information that (a) is public through no fault of the Buyer,",
        "(b) it knew before or (c) it made itself.",
    ]
    assert sentences(read(make_pdf([(72, 100, rows[0]), (72, 112, rows[1])]))) == [" ".join(rows)]


def test_a_table_is_read_by_row(make_pdf, read):
    rows = [
        ("Hosting of the main site", "$500"),
        ("Support by phone and mail", "$90"),
        ("Training for new staff", "$70"),
    ]
    page = [
        (x, 100 + 14 * row, text)
        for row, cells in enumerate(rows * 2)
        for x, text in zip((72, 330), cells, strict=True)
    ]
    assert "Support by phone and mail $90" in read(make_pdf(page)).text


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("termi-", "nation", "termination"),
        ("non-", "exclusive", "non-exclusive"),
        ("out-of-", "pocket", "out-of-pocket"),
        ("Sub-", "Processor", "Sub-Processor"),
        ("co-", "branded", "co-branded"),
        ("pre-", "and post-closing", "pre- and post-closing"),
    ],
)
def test_hyphens(make_pdf, read, end, start, joined):
    first = f"Seller shall keep co-branded goods ready and shall give notice of all {end}"
    assert f"of all {joined} costs." in read(make_pdf([(72, 100, first), (72, 112, f"{start} costs.")])).text


def test_numbers_that_were_drawn_apart_and_lists(make_pdf, read):
    words = [(100, 100, "Payment"), (100, 112, "Buyer shall:"), (120, 124, "pay; and"), (120, 136, "insure.")]
    contract = read(make_pdf([*words, (72, 100, "4."), (100, 124, "(a)"), (100, 136, "(b)")]))
    assert [(clause.section, clause.standalone) for clause in contract.clauses] == [
        ("4", "Payment"),
        ("4", "Buyer shall:"),
        ("4(a)", "Buyer shall: pay; and"),
        ("4(b)", "Buyer shall: insure."),
    ]


def test_a_citation_at_the_start_of_a_line_opens_no_section(make_pdf, read):
    rows = ["Buyer shall pay for the goods at the prices and at the times that are set out in Section", "4.2 Prices."]
    assert sentences(read(make_pdf([(72, 100, rows[0]), (72, 112, rows[1])]))) == [" ".join(rows)]


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_turned_pages(make_pdf, read, angle):
    def turn(canvas):
        canvas.translate(306, 396)
        canvas.rotate(angle)
        canvas.translate(-306, -396)

    page = [turn, *lines(FIRST, 100, 200), *lines(SECOND, 100, 260), (300, 600, "- 1 -")]
    assert read(make_pdf(page)).text == f"{FIRST}\n\n{SECOND}"


def test_a_watermark_is_not_read(make_pdf, read):
    def watermark(canvas):
        canvas.rotate(45)
        canvas.setFont("Helvetica", 60)
        canvas.drawString(400, 0, "DRAFT")

    assert read(make_pdf([*lines(FIRST), watermark])).text == FIRST


def test_form_fields_fill_their_blanks(make_pdf, read):
    def field(canvas):
        canvas.acroForm.textfield(name="fee", value="$500", x=145, y=688, width=60, height=14)

    page = [(72, 100, "Buyer shall pay ___________ each month."), field]
    assert read(make_pdf(page)).text == "Buyer shall pay $500 each month."


@pytest.fixture(scope="module")
def scan(make_pdf):
    """Draw a picture of a page."""

    def scan(page, tilt=0.0):
        picture = pypdfium2.PdfDocument(make_pdf(page))[0].render(scale=2).to_pil()
        picture = picture.rotate(tilt, fillcolor="white", resample=3)
        return lambda canvas: canvas.drawImage(ImageReader(picture), 0, 0, 612, 792)

    return scan


def test_a_scan_is_read_by_ocr(make_pdf, read, scan):
    contract = read(make_pdf(lines(FIRST), [scan([*lines(SECOND), (300, 760, "Page 2 of 2")], tilt=1)]))
    assert [(clause.page, clause.text) for clause in contract.clauses] == [(1, FIRST), (2, SECOND)]


def test_without_ocr_the_scanned_pages_are_named(make_pdf, refused, scan, monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    picture = scan(lines(SECOND))
    message = refused(make_pdf([picture], [picture], lines(FIRST), [picture, (72, 775, "Filed 3/1/2019")]))
    assert "pages 1-2, 4" in message and "[ocr]" in message


def test_blank_pages_and_searchable_scans_need_no_ocr(make_pdf, read, scan, monkeypatch):
    def hidden(canvas):
        text = canvas.beginText(72, 692)
        text.setTextRenderMode(3)
        text.textLine("Buyer shall pay.")
        canvas.drawText(text)

    monkeypatch.setitem(sys.modules, "rapidocr", None)
    white = scan([])
    pages = [], [white], [white, (300, 400, "3")], [scan([(72, 100, "Buyer shall pay.")]), hidden]
    assert [(clause.page, clause.text) for clause in read(make_pdf(*pages)).clauses] == [(4, "Buyer shall pay.")]


def test_bad_files(make_pdf, refused):
    assert "encrypted" in refused(make_pdf(lines(FIRST), encrypt="secret"))
    assert "corrupt" in refused(make_pdf(lines(FIRST))[:400])
    assert "empty" in refused(make_pdf([]))


def test_reading_stops_at_the_page_that_passes_the_limit(make_pdf, refused, monkeypatch):
    monkeypatch.setattr(reader, "MAX_CHARACTERS", 100)
    assert "over the limit" in refused(make_pdf(lines(FIRST)))


def test_a_formulas_letters_are_kept(read):
    """They lie beyond U+FFFF."""
    codes = b"1 beginbfchar <51> <D835DC43> endbfchar"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        b"<<>>stream\nBT /F 10 Tf 72 600 Td (Buyer shall pay Q each month.) Tj ET\nendstream",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>",
        b"<<>>stream\n%s\nendstream" % codes,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
    assert read(b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>").text == "Buyer shall pay \U0001d443 each month."


def test_the_content_chooses_the_reader(make_pdf, read):
    assert read(make_pdf(lines(FIRST)), "a.txt").text == FIRST
