import pytest

from promptclf import PromptclfError, parse_contract, read_contract, review_contract
from promptclf.retrieval import embedding
from promptclf.review import Check, Finding, Outcome


class Longest(Check):
    name, title = "longest", "The longest sentence"

    def run(self, context):
        sentence = max(context.sentences, key=lambda sentence: len(sentence.text))
        finding = Finding.at(sentence, check=self.name, label="Long", stage="rules")
        return Outcome([finding], "It counts characters.", {"rules": len(context.sentences)})


def names(review):
    return [check.name for check in review.checks]


def test_every_finding_of_every_check_points_at_the_text(example):
    review = review_contract(read_contract(example), "all", top=0)
    assert review.model is None
    assert {"risks", "ambiguity", "term", "obligations", "topics", "checklist"} <= {f.check for f in review.findings}
    for finding in review.findings:
        assert finding.status == "ok" and finding.label and 0 <= finding.score <= 1
        for span in [finding, *finding.related, *filter(None, [finding.deadline])]:
            assert span.text == ("" if span.start is None else review.text[span.start : span.end])


def test_the_default_checks_embed_the_contract_once(example, scripted, monkeypatch):
    texts, embed = [], embedding.Embedder.embed
    monkeypatch.setattr(embedding.Embedder, "embed", lambda self, given: (texts.extend(given), embed(self, given))[1])
    contract = read_contract(example)
    review = review_contract(contract, model=scripted(), top=1, store=False)
    assert names(review) == ["risks", "conflicts", "ambiguity", "term", "obligations", "topics"]
    sentence = max((c.plain for c in contract.clauses if len(c.plain.split()) < 40), key=len)
    assert sum(sentence in text for text in texts) == 1


def test_checks_are_chosen_in_any_case_and_a_checklist_adds_its_own():
    contract = parse_contract("The Recipient shall keep the information secret.")
    assert names(review_contract(contract, " Topics, TERM,term,", top=0)) == ["term", "topics"]
    review = review_contract(contract, [Longest(), "term"], checklist="nda", top=0)
    assert names(review) == ["checklist", "term", "longest"]
    assert review.of("longest")[0].text == contract.text


@pytest.mark.parametrize(
    ("checks", "message"), [("", "Name a check"), ("risk", "Did you mean 'risks'"), ([Longest(), Longest()], "Two")]
)
def test_a_bad_choice_of_checks_is_refused(checks, message):
    with pytest.raises(PromptclfError, match=message):
        review_contract(parse_contract("Pay now."), checks, top=0)


def test_an_unknown_party_is_refused_whatever_the_checks(example):
    with pytest.raises(PromptclfError, match="'Nobody' is not a party"):
        review_contract(read_contract(example), "term", party="Nobody", top=0)


def test_an_employee_who_keeps_secrets_is_not_someone_to_share_them_with():
    contract = parse_contract("Employee shall not disclose Confidential Information.")
    [finding] = [f for f in review_contract(contract, "checklist", top=0).findings if "its employees" in f.statement]
    assert finding.label != "Entailment"
