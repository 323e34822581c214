"""Fine-tunes a small encoder in the first folds of cross_validate.py, and compares it with the fast scorer there."""

import argparse
from itertools import islice

import numpy as np
from cross_validate import SEED, auc, cell, folds
from data import labelled_sentences
from scipy.special import logit

from promptclf.classifiers.supervised.transformer import TransformerClassifier

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--epochs", type=int, default=3)
    options, rows = parser.parse_args(), labelled_sentences()
    tested, scorer, encoder = [], [], []
    for detector, test in islice(folds(rows, "local", SEED), options.folds):
        train, texts = [row for i, row in enumerate(rows) if i not in test], [rows[i].sentence for i in test]
        model = TransformerClassifier(epochs=options.epochs, batch_size=8)
        model.fit([r.sentence for r in train], [int(r.ambiguous) for r in train], [r.contract for r in train])
        tested += [rows[i] for i in test]
        scorer += list(logit(detector.scorer_.score(texts)))
        encoder += list(logit(model.predict_proba(texts)[:, 1]))
    for name, logits in {"Scorer": scorer, "Encoder": encoder, "Their mean": np.add(scorer, encoder) / 2}.items():
        print(f"{name}: ROC AUC {cell(tested, np.array([logits]), auc)} on {len(tested)} sentences")
