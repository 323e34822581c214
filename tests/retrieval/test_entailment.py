import numpy as np
import pytest

from promptclf.retrieval.entailment import REPO, REVISION, cross_encoder


def test_the_forward_pass_agrees_with_transformers():
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    statement = "The Buyer pays for shipping."
    passages = ["Freight is the Seller's cost.", "The Buyer bears all freight. " + "Notices go by post. " * 30]
    network = transformers.AutoModelForSequenceClassification.from_pretrained(REPO, revision=REVISION)
    tokeniser = transformers.AutoTokenizer.from_pretrained(REPO, revision=REVISION)
    order = [network.config.label2id[label] for label in ("entailment", "contradiction", "neutral")]
    for passage, ours in zip(passages, cross_encoder().read(statement, passages), strict=True):
        with torch.no_grad():
            theirs = network(**tokeniser(passage, statement, return_tensors="pt")).logits[0].log_softmax(0)
        np.testing.assert_allclose(ours, theirs[order], atol=0.03)
