import os
from dataclasses import replace

import docx
import pytest
from docx.oxml.ns import qn

from promptclf import parse_contract, read_contract, review_contract
from promptclf.errors import DocumentError, SettingError
from promptclf.models import Reply
from promptclf.reports import write_docx

SENTENCES = [
    "Supplier shall promptly deliver reasonable goods.",
    "Supplier shall promptly repair any material defect.",
    "Buyer shall use reasonable efforts to pay as soon as practicable.",
]
SOON = {"vague": "promptly", "question": "Within how many days?"}
POINTS = {
    "promptly deliver": [SOON, {"missing": "the law", "question": "Which law governs this agreement?"}],
    "promptly repair": [SOON],
    "soon as practicable": Reply(status="refused", error="It would not."),
}


@pytest.fixture
def source(tmp_path):
    document = docx.Document()
    for number, sentence in enumerate(SENTENCES, 1):
        document.add_paragraph(f"{number}. ").add_run(sentence).italic = True
    document.save(path := tmp_path / "supply.docx")
    return path


def comments(path):
    """Each comment's words, and its text."""
    document = docx.Document(path)

    def words(name):
        inside = f"preceding::w:commentRangeStart[@w:id={name}] and following::w:commentRangeEnd[@w:id={name}]"
        return "".join(document.element.xpath(f"//w:t[{inside}]/text()"))

    return [(words(comment.comment_id), comment.text) for comment in document.comments]


def test_each_kind_of_finding_becomes_a_comment(source, scripted, tmp_path):
    contract, original = read_contract(source), source.read_bytes()
    master = parse_contract("9. This Agreement is governed by the laws of the State of Ohio.", "master")
    review = review_contract(contract, "ambiguity", model=scripted(POINTS), attachments=[master])
    path = write_docx(review, contract, tmp_path / "out")
    found = comments(path)

    def about(start):
        return [words for words, text in found if start in text]

    assert about("Within how many days?\n“promptly” sets no deadline.") == ["promptly"]
    assert len(about("Within how many days?\nThe same question is raised at § ")) == 1
    answer = f"Answered: Which law governs this agreement?\nSee master, § 9: “{master.text}”"
    assert about(answer) == [f"1. {SENTENCES[0]}"]
    assert about("Not reviewed (refused): It would not.") == [f"3. {SENTENCES[2]}"]
    italic = [run.text for run in docx.Document(path).element.iter(qn("w:r")) if run.xpath("w:rPr/w:i")]
    assert "".join(italic) == "".join(SENTENCES)
    assert source.read_bytes() == original
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


def test_other_formats_get_a_new_document_with_all_the_words(example, tmp_path):
    contract = read_contract(example)
    review = review_contract(contract, "ambiguity", top=0)
    path = write_docx(review, contract, tmp_path)
    assert read_contract(path).text.split() == contract.text.split()
    shown = [finding.text.split() for finding in review.findings if finding.tier != "low"]
    assert sorted(words.split() for words, _ in comments(path)) == sorted(shown)
    assert 0 < len(shown) < len(review.findings)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda path: (document := docx.Document(path)).add_paragraph("More.") and document.save(path), "has changed"),
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")), "is encrypted"),
        (lambda path: path.unlink(), "does not exist"),
    ],
)
def test_a_source_that_changed_is_noticed(source, change, message, tmp_path):
    contract = read_contract(source)
    review = review_contract(contract, "ambiguity", top=0)
    change(source)
    with pytest.raises(DocumentError, match=message):
        write_docx(review, contract, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_original_is_never_replaced_and_the_review_must_be_its_own(source, tmp_path):
    contract = read_contract(source.rename(tmp_path / "review.docx"))
    review, original = review_contract(contract, "ambiguity", top=0), contract.path.read_bytes()
    with pytest.raises(DocumentError, match="would be replaced"):
        write_docx(review, contract, tmp_path)
    assert contract.path.read_bytes() == original
    with pytest.raises(SettingError, match="another text"):
        write_docx(review, replace(contract, text="Other."), tmp_path / "out")


def test_every_checks_concerns_share_comments_and_descriptions_get_none(full_review, deal, tmp_path):
    found = dict(comments(write_docx(full_review, deal, tmp_path)))
    exclusive, _, formula, cite, law = (finding.text for finding in full_review.of("risks"))
    pay, refuse = "Buyer shall pay each invoice within 30 days.", "Buyer need not pay any invoice."
    unexamined = [finding.text for finding in full_review.unexamined[:10]]
    assert set(found) == {"SUPPLY AGREEMENT", exclusive, formula, cite, law, pay, refuse, *unexamined}
    assert found["SUPPLY AGREEMENT"].splitlines() == [
        "Expected, but not found: Cap on liability.",
        "Not mentioned: Audits are allowed.",
        "Not reviewed for Checklist: 1 passage (Prices are fixed.). It would <s>not</s>.",
        "Possibly ambiguous, and listed only in review.html: 20 sentences.",
    ]
    assert found[exclusive] == "Exclusivity: It shuts out <u>others</u>.\nNon-compete"
    assert f"Both cannot hold.\nSee § 3: “{refuse}”\nContradicted: Nothing is owed." in found[pay]
    assert found[refuse] == "Opposite requirements: see the comment at § 2."
