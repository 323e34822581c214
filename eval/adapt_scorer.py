"""Measures what a few dozen decisions on flagged sentences do to the fast scorer, on other contracts' sentences.

A scorer is fitted on two fifths of the public set, a team decides on the sentences that it flags in another two fifths,
and the last fifth is the test. One team agrees with the public labels. The other sees no harm in "reasonable".
"""

from collections import defaultdict

import numpy as np
from data import labelled_sentences
from intervals import with_interval
from sklearn.model_selection import StratifiedGroupKFold

from promptclf.review.ambiguity.fitting import adapt
from promptclf.review.ambiguity.scorer import BASE, THRESHOLD, Scorer

DECISIONS = (24, 48, 96)
RECALL = 0.9

if __name__ == "__main__":
    rows = labelled_sentences()
    texts, contracts = np.array([r.sentence for r in rows], object), np.array([r.contract for r in rows])
    public = np.array([row.ambiguous for row in rows])
    teams = {"Agrees": public, "Tolerates 'reasonable'": public & ["reasonabl" not in t.lower() for t in texts]}
    parts = [test for _, test in StratifiedGroupKFold(5, shuffle=True, random_state=0).split(texts, public, contracts)]
    scores, least = (defaultdict(lambda: np.zeros(len(rows))) for _ in range(2))
    for turn, test in enumerate(parts):
        others = parts[turn + 1 :] + parts[:turn]
        first, later = np.concatenate(others[:2]), np.concatenate(others[2:])
        start = adapt(Scorer.load(BASE), texts[first], public[first], contracts[first].tolist())
        flagged = np.random.default_rng(turn).permutation(later[start.score(texts[later]) >= THRESHOLD])
        for team, truth in teams.items():
            for count in (0, *DECISIONS):
                some = flagged[:count]
                scorer = adapt(start, texts[some], truth[some], contracts[some].tolist()) if count else start
                scores[team, count][test], least[team, count][test] = (
                    scorer.score(texts[test]),
                    scorer.threshold(RECALL),
                )

    print(f"| Team | Decisions | Accuracy | Gain | Recall at {RECALL} |")
    for (team, count), score in scores.items():
        right = (score >= THRESHOLD) == teams[team]
        gain = right.astype(float) - ((scores[team, 0] >= THRESHOLD) == teams[team])
        cells = [with_interval(lambda i, v=values: v[i].mean(), contracts.tolist()) for values in (right, gain)]
        print(f"| {team} | {count} | {' | '.join(cells)} | {(score >= least[team, count])[teams[team]].mean():.2f} |")
