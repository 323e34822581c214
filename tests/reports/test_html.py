import pytest
from playwright.sync_api import sync_playwright

from promptclf import parse_contract, review_contract, write_review

TEXT = (
    "1. Supplier shall promptly deliver <script>document.title='run'</script> <img src=x.png> reasonable goods.\n\n"
    + "".join(f"{n}. The price of item {n} is ${n}.00 under Schedule {n}.\n\n" for n in range(2, 60))
)
LAW = "60. This Agreement is governed by the laws of the State of Ohio.\n"
POINTS = [
    {"vague": "promptly", "question": "Within how many days, <b>exactly</b>?"},
    {"missing": "the law", "question": "Which law governs this agreement?"},
]


@pytest.fixture
def page(program, scripted, tmp_path, attached):
    contract = parse_contract(TEXT if attached else TEXT + LAW, "<i>deal</i>")
    attachments = [parse_contract(LAW, "<i>master</i>")] * attached
    review = review_contract(
        contract, "ambiguity", model=scripted({"promptly deliver": POINTS}), top=1, attachments=attachments
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.fetched = []
        page.on("request", lambda request: page.fetched.append(request.url))
        page.goto(write_review(review, tmp_path).as_uri())
        yield page


@pytest.mark.parametrize("attached", [False])
def test_the_page_shows_the_whole_contract_as_text_and_loads_nothing(page):
    assert page.inner_text("#contract").split() == (TEXT + LAW).split()
    assert page.title() == "Ambiguity review: <i>deal</i>"
    assert page.locator("script, img, i, article b").count() == 0
    assert page.inner_text(".open strong") == POINTS[0]["question"]
    assert page.inner_text("article mark") == page.inner_text("#contract .phrase") == "promptly"
    assert page.fetched == [page.url]


@pytest.mark.parametrize("attached", [False, True])
def test_an_answered_question_links_to_its_evidence(page, attached):
    assert page.inner_text(".set-aside a") == "<i>master</i>, " * attached + "§ 60"
    evidence = page.locator("#contract .evidence")

    def state():
        return evidence.bounding_box()["y"] < 720, evidence.evaluate("e => getComputedStyle(e).backgroundColor")

    in_view, colour = state()
    page.click(".set-aside a")
    assert "State of Ohio" in evidence.inner_text()
    assert (in_view, state()[0]) == (False, True)
    assert state()[1] != colour
    links = page.eval_on_selector_all("a", "all => all.map(a => !!document.getElementById(a.hash.slice(1)))")
    assert links and all(links)
