"""The review as one page that loads nothing. Its script adds filters and decisions; the rest needs none."""

import base64
import hashlib
from pathlib import Path
from textwrap import shorten

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from promptclf.reports import wording
from promptclf.reports.page.decisions import decision_tables
from promptclf.reports.page.marks import Marks, paragraphs, quotation
from promptclf.reports.page.outline import contents, digest, outline
from promptclf.reports.page.summary import Summary
from promptclf.reports.places import deadlines, further, is_within, place
from promptclf.review import Review

STYLES = ("screen.css", "print.css")
SCRIPTS = ("decisions.js", "filters.js", "links.js", "files.js")  # joined into one module, in this order

_FOLDER = Path(__file__).parent
_environment = Environment(
    loader=FileSystemLoader(_FOLDER), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_environment.globals |= {"wording": wording, "count": wording.count}
_environment.globals |= {function.__name__: function for function in (quotation, is_within, further, deadlines)}
_environment.filters["place"] = lambda item: place(item) or "In the text"
_environment.filters["shorten"] = lambda text, width: shorten(text, width, placeholder=" …")


def review_html(review: Review) -> str:
    parts = outline(review)
    cards = [card for part in parts for card in part.cards]
    marks = Marks(cards)
    texts = {None: review.text} | {attachment.name: attachment.text for attachment in review.attachments}
    style, script = _joined(STYLES), _joined(SCRIPTS)
    return _environment.get_template("page.html.j2").render(
        review=review,
        parts=parts,
        summary=Summary.of(review, parts),
        parties=list(dict.fromkeys(card.finding.party for card in cards if card.finding.party)),
        topics=contents(cards),
        sentences={card.finding.start: card for card in cards if card.finding.check == "ambiguity"},
        anchor=marks.anchor,
        documents={name: paragraphs(text, marks.documents[name]) for name, text in texts.items()},
        tables=decision_tables(review, parts),
        digest=digest(f"{review.name}\n{review.text}"),
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}; "
        "base-uri 'none'; form-action 'none'",
    )


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)


def _source(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
