from itertools import permutations

from promptclf.classifiers.supervised import baseline, load_classifier
from promptclf.classifiers.supervised.bag import Bag
from promptclf.classifiers.supervised.mentions import mark


def duties(names, verbs):
    texts = [(f"{one} shall {verb} {other}.", one, other) for one, other in permutations(names, 2) for verb in verbs]
    rows = [(text, party) for text, *parties in texts for party in parties]
    return rows, ["bound", "owed"] * len(texts)


def test_a_linear_model_tells_a_texts_parties_apart_under_new_names(tmp_path):
    model = baseline("tfidf_svm").fit(*duties(["Buyer", "Seller", "Agent"], ["pay", "notify", "help", "insure"]))
    rows, labels = duties(["Acme Co", "Zed"], ["repay"])
    assert list(model.predict(rows)) == labels
    model.save(tmp_path)
    rows += duties(["Buyer", "Seller"], ["pay"])[0]
    assert (load_classifier(tmp_path).predict_proba(rows) == model.predict_proba(rows)).all()


def test_only_whole_names_are_marked():
    marked = mark("TENANT pays Landlord's subtenant <own>.", "Tenant", ["landlord", "tenant"])
    assert marked == "<own> pay <other_s> subten own"


def test_an_input_that_is_not_in_the_text_is_no_name():
    assert not Bag.learn([("Buyer shall pay.", "Is there a fee?"), ("Seller may ship.", "Seller")], ["words"])[0].names
    assert Bag.learn([("Buyer", "Buyer")], ["words"])[0].names == {1: ["buyer"]}
