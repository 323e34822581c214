"""The review as one page that loads nothing. Its script adds filters and decisions; the rest needs none."""

from pathlib import Path
from textwrap import shorten

from promptclf.reports import wording
from promptclf.reports.page.decisions import decision_tables
from promptclf.reports.page.marks import Marks, paragraphs, quotation
from promptclf.reports.page.outline import contents, digest, outline
from promptclf.reports.page.summary import Summary
from promptclf.reports.places import deadlines, further, is_within, place
from promptclf.reports.standalone import environment, inlined
from promptclf.reports.unmarked import Unmarked
from promptclf.review import Review

STYLES = ("../base.css", "screen.css", "print.css")
SCRIPTS = ("decisions.js", "filters.js", "links.js", "files.js")  # joined into one module, in this order

_FOLDER = Path(__file__).parent
_environment = environment(_FOLDER)
_environment.globals |= {"wording": wording, "count": wording.count}
_environment.globals |= {function.__name__: function for function in (quotation, is_within, further, deadlines)}
_environment.filters["place"] = lambda item: place(item) or "In the text"
_environment.filters["shorten"] = lambda text, width: shorten(text, width, placeholder=" …")


def review_html(review: Review) -> str:
    unmarked = Unmarked(review)
    parts = outline(review, unmarked)
    cards = [card for part in parts for card in part.cards]
    marks = Marks(cards)
    documents = {
        name: paragraphs(text, marks.documents[name], unmarked.headings[name]) for name, text in unmarked.texts.items()
    }
    return _environment.get_template("page.html.j2").render(
        review=review,
        parts=parts,
        summary=Summary.of(review, parts),
        parties=list(dict.fromkeys(card.finding.party for card in cards if card.finding.party)),
        topics=contents(cards),
        sentences={card.finding.start: card for card in cards if card.finding.check == "ambiguity"},
        anchor=marks.anchor,
        documents=documents,
        tables=decision_tables(review, parts),
        digest=digest(f"{review.name}\n{review.text}"),
        **inlined(_FOLDER, STYLES, SCRIPTS),
    )
