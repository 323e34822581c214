import re
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from promptclf import parse_contract, write_review
from promptclf.review import CheckRun, Finding, Review
from promptclf.review.spans import span_at

MARKUP = "<img src=x.png onerror=\"document.title='run'\"></script><!--"
SENTENCES = {
    "exclusive": f"Buyer shall buy only from Supplier, and shall not compete {MARKUP} with it.",
    "pay": "Buyer shall pay each invoice within 30 days.",
    "refuse": "Buyer need not pay any invoice.",
    "renew": "This Agreement renews each year unless a party gives 60 days' notice.",
    "formula": '=HYPERLINK("x") is the café\'s price, for which Supplier alone owns all patents.',
    "cite": "Supplier shall insure the goods under Section 99.",
    "law": "Ohio law governs.",
    **{f"report {n}": f"Supplier shall send report {n} {'promptly' if n % 2 else 'by 1 May'}." for n in range(30)},
}
BUYER = '<b>Buyer</b> & "Co"'


@pytest.fixture(scope="session")
def deal():
    text = "SUPPLY AGREEMENT\n\n" + "".join(f"{n}. {text}\n\n" for n, text in enumerate(SENTENCES.values(), 1))
    return parse_contract(text, "=<i>deal")


@pytest.fixture
def full_review(deal):
    """A review with every kind of finding, and markup wherever a user's words go."""

    def span(words):
        return span_at(deal, *re.search(re.escape(SENTENCES.get(words, words)), deal.text).span())

    def found(check, words, label, score=0.9, **fields):
        fields = {"stage": "scorer", "score_source": "trained model"} | fields
        return Finding.at(span(words), check=check, label=label, score=score, **fields)

    rule = {"stage": "rules", "score_source": "verdict", "score": 1.0}
    reports = [name for name in SENTENCES if name.startswith("report")]
    absent = {"check": "checklist", "text": "", "start": None, "end": None, "stage": "verdict"}
    findings = [
        found("risks", "exclusive", "Exclusivity", concern=True, reason="It shuts out <u>others</u>."),
        found("risks", "exclusive", "Non-Compete", 0.6, concern=True),
        found("risks", "formula", "Ip Ownership Assignment", 0.7, concern=True),
        found("risks", "cite", "Rofr/Rofo/Rofn", 0.55, concern=True),
        found("risks", "law", "Governing Law"),
        found("conflicts", "pay", "Modality", concern=True, related=[span("refuse")], reason="Both cannot hold."),
        found("conflicts", "cite", "Broken reference", concern=True, **rule),
        found("checklist", "pay", "Contradiction", concern=True, statement=f"Nothing is owed. {MARKUP}"),
        found("checklist", "law", "Entailment", statement="A law is chosen."),
        Finding(**absent, label="Not mentioned", statement="Audits are allowed.", concern=True),
        Finding(**absent, status="refused", error="It would <s>not</s>.", statement="Prices are fixed."),
        *(found("ambiguity", name, "ambiguous", ambiguous=True, concern=True, tier="medium") for name in reports),
        found("term", "renew", "Auto-renewing", deadline=span("60 days' notice")),
        *(found("obligations", name, "Obligation", party="Supplier", **rule) for name in reports),
        found("obligations", "formula", "Entitlement", party="Supplier", **rule),
        found("obligations", "refuse", "No obligation", party=BUYER, **rule),
        found("obligations", "pay", "Obligation", party=BUYER, kind="Payment", deadline=span("within 30 days"), **rule),
        found("obligations", "pay", "Entitlement", party="Supplier", **rule),
        found("topics", "report 29", "Reports", reason="Last Word"),
        *(found("topics", name, "Payments") for name in ("pay", "refuse")),
        found("own <q>", "law", "-local; foreign", 0.8, concern=True, reason="Our own rule.", stage="verdict"),
        found("audit_rights", "law", "Yes", concern=True, party="Supplier"),
    ]
    checks = {
        name: CheckRun(name=name, title=name.title(), method=f"The way of {name}.", read={"scorer": 37}, seconds=1)
        for name in (finding.check for finding in findings)
    }
    checks["risks"].missing = ["Cap On Liability"]
    checks["topics"].note = "Most provisions had no clear topic."
    fields = {"name": deal.name, "text": deal.text, "party": BUYER, "model": None, "sentences": 37, "seconds": 1}
    return Review(**fields, checks=list(checks.values()), findings=findings)


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a review or a file in a new profile. No page may log an error or fetch anything."""
    contexts, faults = [], []

    def is_opened(request):
        return request.is_navigation_request() and request.url.startswith("file:") and not request.frame.parent_frame

    def visit(source, width=1366, before="", **options):
        url = (source if isinstance(source, Path) else write_review(source, tmp_path)).as_uri()
        contexts.append(context := browser.new_context(viewport={"width": width, "height": 768}, **options))
        context.set_default_timeout(20_000)
        context.on("request", lambda request: is_opened(request) or faults.append(request.url))
        context.on("console", lambda message: faults.append(message.text))
        context.on("weberror", lambda error: faults.append(error.error))
        context.add_init_script(before)
        page = context.new_page()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
