import csv
import json
import random

import pypdfium2
import pytest

from promptclf import AmbiguityDetector, Task, parse_contract, review_contract, write_review
from promptclf.classifiers.labelled import read_labelled_table
from promptclf.classifiers.supervised import load_classifier
from promptclf.cli.train import train
from promptclf.reports.page.marks import Mark, paragraphs
from promptclf.reports.page.outline import Card

PAINTED = "all => all.filter(e => getComputedStyle(e).backgroundColor != 'rgba(0, 0, 0, 0)').map(e => e.textContent)"


def card(page, title):
    return page.locator("article", has=page.locator("h4", has_text=title))


def titles(page):
    return page.eval_on_selector_all("article:not([hidden]) h4", "all => all.map(h => h.lastChild.data.trim())")


def painted(page):
    return "".join(page.eval_on_selector_all("#contract [data-pins]", PAINTED))


def in_view(locator):
    box = locator.bounding_box()
    return box is not None and 0 <= box["y"] < 768


def decide(page, **decisions):
    for verb, names in decisions.items():
        for name in names:
            card(page, name).first.get_by_role("button", name=verb).click()


def download(page, name, folder):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=name).click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def export(page, check, folder):
    page.click("#export")
    path = download(page, f"Download {check}", folder)
    page.keyboard.press("Escape")
    return path


def test_the_summary_is_one_screen_and_markup_stays_text(visit, full_review):
    full_review.findings += [full_review.findings[2].model_copy(update={"label": x}) for x in Task.load("cuad").labels]
    page = visit(full_review)
    box, summary = page.locator("#summary").bounding_box(), page.inner_text("#summary")
    assert box["y"] + box["height"] <= 768
    for words in ("IP ownership", "Cap on liability", "Renews automatically", "60 days' notice", "no clear topic"):
        assert words in summary
    assert f"{full_review.party} (your side)" in summary and "1 passage in Checklist" in summary
    assert "Contradicted (1) Not mentioned (1) 1 as expected" in " ".join(summary.split())
    assert "is not legal advice" in page.inner_text("#top")
    assert page.title() == f"Contract review: {full_review.name}"
    assert page.inner_text("#contract .text").split() == full_review.text.split()
    assert page.locator("img, i, u, s, q, #top b, h4 b").count() == 0
    assert "unsafe" not in page.get_attribute("meta[http-equiv]", "content")
    links = page.eval_on_selector_all("a", "all => all.map(a => !!document.getElementById(a.hash.slice(1)))")
    assert links and all(links)

    own = card(page, "-local; foreign").inner_text()
    assert "Our own rule." in own and "Judged by the language model; score 80%, from a trained model" in own
    assert "The way of own <q>. Passages read: 37 by the fast scorer." in page.inner_text("#findings")
    left, right = (side.bounding_box() for side in card(page, "Opposite").locator("blockquote").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]


def test_filters_choose_the_findings_and_what_is_marked(visit, full_review):
    page = visit(full_review)
    assert "buy only from" in painted(page) and "report" not in painted(page)
    assert not card(page, "Supplier must").first.is_visible()

    page.select_option("[name=party]", full_review.party)
    assert titles(page) == [f"{full_review.party} must", f"{full_review.party} need not"]
    assert card(page, "need not").is_visible()
    assert painted(page) == "Buyer shall pay each invoice within 30 days.Buyer need not pay any invoice."
    page.click("#clear")
    assert not card(page, "Supplier must").first.is_visible()

    page.select_option("[name=check]", "risks")
    page.select_option("[name=score]", "0.65")
    assert titles(page) == ["Exclusivity", "IP ownership assignment", "Governing law"]
    page.select_option("[name=concern]", "yes")
    decide(page, Dismiss=["IP ownership"])
    assert "patents" not in painted(page)
    page.select_option("[name=decision]", "undecided")
    assert titles(page) == ["Exclusivity"]
    page.click("#summary >> text=Renews automatically")  # a link leads past the filters
    assert in_view(card(page, "Renews automatically"))


@pytest.mark.parametrize("width", [1366, 360])
def test_findings_and_contract_link_both_ways(visit, full_review, width):
    page = visit(full_review, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#contents a:not(.skip)").all_inner_texts() == ["2\nPayments", "37\nReports\nLast Word"]
    page.click("#contents >> text=Reports")
    assert in_view(page.locator("#contract").get_by_text("report 29"))

    card(page, "Opposite").locator(".pair a").last.click()
    assert in_view(words := page.locator("#contract [data-pins][data-current]"))
    assert words.inner_text() == "Buyer need not pay any invoice."
    for title in ("Exclusivity", "Non-compete"):  # they share their words
        page.locator("#contract").get_by_text("buy only from").click()
        assert title in page.inner_text("article:focus h4") and in_view(card(page, title))


def test_it_works_by_keyboard_alone(visit, full_review, tmp_path):
    page = visit(full_review)

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)

    def tab_to(selector, key="Tab"):
        assert any(press(key) or page.locator(f"{selector}:focus").count() for _ in range(20))

    press("Tab Enter")  # past the summary
    tab_to("#f1 [value=accepted]")
    press("Space j d j a a j k k")
    assert page.locator("#f1, #f2, #f3").locator(".decision").all_inner_texts() == ["Accepted", "Dismissed", ""]
    assert page.get_attribute("#f2 [value=dismissed]", "aria-pressed") == "true"
    press("c")
    assert page.get_attribute("#contract :focus", "aria-label") == "[2] Non-compete"
    press("Enter")
    assert page.get_attribute(":focus", "id") == "f2"
    tab_to("#export", "Shift+Tab")
    with page.expect_download() as waiting:
        press("Enter Enter")
    assert ",Exclusivity," in waiting.value.path().read_text("utf-8-sig")
    press("Escape")
    tab_to("[name=check]", "Shift+Tab")
    press("ArrowDown ArrowDown")
    assert titles(page) == ["Opposite requirements", "Broken reference"]


def test_decisions_survive_and_travel_but_no_text_is_stored(visit, full_review, tmp_path):
    page = visit(full_review)
    decide(page, Accept=["Exclusivity"], Dismiss=["Opposite"])
    full_review.findings = full_review.findings[1:] + full_review.findings[:1]  # a later review, in another order
    write_review(full_review, tmp_path)
    page.reload()
    assert card(page, "Exclusivity").locator(".decision").inner_text() == "Accepted"
    [(key, value)] = page.evaluate("Object.entries(localStorage)")
    assert sorted(json.loads(value).values()) == ["accepted", "dismissed"]
    assert all(int(name, 16) for name in [key.split(":")[1], *json.loads(value)])

    page.select_option("[name=check]", "term")
    path = download(page, "Save a copy", tmp_path)
    assert titles(page) == ["Renews automatically"]
    plain, copy = visit(path, java_script_enabled=False), visit(path)
    assert card(plain, "Opposite").locator(".decision").is_visible() and not plain.locator("#tools").is_visible()
    plain.click("#contents >> text=Reports")
    plain.click(".pin:target")
    assert in_view(card(plain, "Reports"))  # it was folded
    assert "1 accepted" in plain.inner_text("#summary")
    assert plain.locator("#summary .dismissed").all_inner_texts() == ["Opposite requirements"]
    decide(copy, Dismiss=["Opposite", "Non-compete"])
    copy.reload()
    copy.select_option("[name=decision]", "dismissed")
    assert titles(copy) == ["Non-compete"]

    full_review.text += "Another contract."
    write_review(full_review, tmp_path)
    page.reload()
    assert page.locator("[aria-pressed=true]").count() == 0


def test_without_storage_the_page_warns_before_it_closes(visit, full_review):
    page = visit(full_review, before="Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    decide(page, Accept=["Exclusivity"])
    assert page.is_visible("#unsaved")
    with page.expect_event("dialog") as waiting:
        page.close(run_before_unload=True)
    waiting.value.dismiss()


def test_train_reads_each_checks_decisions_as_they_are(visit, full_review, tmp_path):
    page = visit(full_review)
    decide(page, Accept=["Exclusivity", "IP ownership", "Opposite", "Not mentioned", "Confirmed", "-local"])
    decide(page, Dismiss=["Right of first", "Broken", "Contradicted"])
    page.click("#export")
    assert "2 rows. Held back: 1 passage" in page.inner_text("#exports [data-check=risks]")
    assert "1 row. Left out: 1 finding" in page.inner_text("#exports [data-check=conflicts]")
    page.click("#exports >> text=finding 2")
    page.keyboard.press("a")

    path, risks = export(page, "Risks", tmp_path), full_review.of("risks")
    cells = [cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    table = read_labelled_table(path, None)
    assert table.rows == [(risks[position].text,) for position in (0, 2, 3)]
    assert table.labels == [("Exclusivity", "Non-Compete"), ("Ip Ownership Assignment",), ()]
    assert set(table.groups) == {full_review.name}
    train([path], tmp_path / "model")
    assert load_classifier(tmp_path / "model").task_.labels == ["Exclusivity", "Ip Ownership Assignment", "Non-Compete"]

    table = read_labelled_table(export(page, "Checklist", tmp_path), Task.load("contract_nli"))
    assert table.rows == [(finding.text, finding.statement) for finding in full_review.of("checklist")[:2]]
    assert table.labels == [("Not mentioned",), ("Entailment",)]
    table = read_labelled_table(export(page, "Conflicts", tmp_path), Task.load("norm_conflict"))
    assert table.rows == [("Buyer shall pay each invoice within 30 days.", "Buyer need not pay any invoice.")]
    own = Task(question="Which law?", labels=["-local; foreign", "Other"])
    assert read_labelled_table(export(page, "Own", tmp_path), own).labels == [("-local; foreign",)]
    decide(page, Dismiss=["Audit rights"])
    table = read_labelled_table(export(page, "Audit", tmp_path), Task(question="Audit?", inputs=["text", "party"]))
    assert (table.rows, table.labels) == ([("Ohio law governs.", "Supplier")], [("No",)])

    page.select_option("[name=check]", "obligations")
    decide(page, Accept=["Supplier is entitled"], Dismiss=[f"{full_review.party} must"])  # one sentence
    table = read_labelled_table(export(page, "Obligations", tmp_path), None)
    assert table.task.inputs == ["text", "party"]
    assert [(party, *labels) for (_, party), labels in zip(table.rows, table.labels, strict=True)] == [
        (full_review.party, "none"),
        ("Supplier", "Entitlement"),
    ]


def test_fit_learns_from_the_decisions_on_ambiguity(visit, full_review, deal, tmp_path):
    page = visit(full_review)
    page.select_option("[name=check]", "ambiguity")
    card(page, "Possibly ambiguous").first.focus()
    for key in "ajdj" * 6:  # the reverse of what the shipped scorer holds
        page.keyboard.press(key)
    path = export(page, "Ambiguity", tmp_path)
    rows = list(csv.DictReader(path.read_text("utf-8").splitlines()))
    assert [row["label"] for row in rows] == ["ambiguous", "not ambiguous"] * 6
    sentences = ["Supplier shall send report 77 by 1 May.", "Supplier shall send report 77 promptly."]
    for given in ([path], [[row[column] for row in rows] for column in ("text", "label", "contract")]):
        findings = AmbiguityDetector(top=0).fit(*given).assess(deal, sentences)
        assert [finding.ambiguous for finding in findings] == [True, False]


@pytest.mark.parametrize("scripts", [True, False])
def test_a_print_has_everything(visit, full_review, scripts):
    def printed():
        return " ".join(" ".join(p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(page.pdf())).split())

    page = visit(full_review, java_script_enabled=scripts)
    assert page.is_visible("#tools") == scripts
    text = printed()
    assert "no filter is set" in text and "Export decisions" not in text
    assert text.count("send report 29 promptly") == 4  # three folded findings, and the contract's last line
    if scripts:
        decide(page, Dismiss=["Exclusivity"])
        page.select_option("[name=check]", "risks")
        text = printed()
        assert "Showing 5 of 81 findings. Filtered by check: Risks." in text and "Exclusivity Dismissed" in text
        assert text.count("send report 29 promptly") == 1


@pytest.mark.parametrize("attached", [False, True])
def test_questions_link_to_their_words_and_their_evidence(visit, scripted, attached):
    text = "1. Supplier shall promptly deliver reasonable goods.\n\n2. Supplier shall promptly repair any defect.\n\n"
    text += "".join(f"{n}. The price of item {n} is ${n}.00 under Schedule {n}.\n\n" for n in range(3, 40))
    law = "40. This Agreement is governed by the laws of the State of Ohio.\n"
    soon = {"vague": "promptly", "question": "Within how many days, <b>exactly</b>?"}
    points = {
        "promptly deliver": [soon, {"missing": "the law", "question": "Which law governs this agreement?"}],
        "promptly repair": [soon],
    }
    contract = parse_contract(text if attached else text + law)
    attachments = [parse_contract(law, "<i>master</i>")] * attached
    page = visit(review_contract(contract, "ambiguity", model=scripted(points), top=2, attachments=attachments))
    assert page.locator(".open strong").all_inner_texts() == [soon["question"]]
    assert page.inner_text("article mark") == page.inner_text("#contract [data-phrase]") == "promptly"
    assert "It raises the same question as finding 1" in page.inner_text("#f2")
    assert page.get_attribute("#f1 .open a", "href") == "#f2"

    evidence = page.locator("#contract .evidence")
    assert page.inner_text(".set-aside a") == "<i>master</i>, " * attached + "§ 40"
    assert "State of Ohio" in evidence.inner_text() and not in_view(evidence)
    page.click(".set-aside a")
    assert in_view(evidence) and in_view(page.locator(".set-aside"))


@pytest.mark.parametrize("seed", range(5))
def test_overlapping_marks_cover_exactly_their_words(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(["word ", "Next. ", "\n", "\n\n", "(a) ", "😀"], k=200))
    spans = [sorted(rng.sample(range(len(text) + 1), 2)) for _ in range(30)]
    marks = [Mark(*span, "concern", Card(None, n, "", False), f"p{n}") for n, span in enumerate(spans)]
    pieces = [piece for paragraph in paragraphs(text, marks, set()) for piece in paragraph.pieces]
    assert "".join(piece.text for piece in pieces) == text
    for mark in marks:
        assert "".join(p.text for p in pieces if mark.anchor in p.anchors.split()) == text[mark.start : mark.end]
        assert sum(mark in piece.notes for piece in pieces) == 1
