"""Fits the conflict scorer on the volunteers' conflicts and the planted training ones, and ships it."""

from promptclf.evaluation.systems.checks.conflicts import OTHER_PAIRS, fit_on, training_rows

if __name__ == "__main__":
    scorer = fit_on({name: training_rows(name) for name in OTHER_PAIRS}, {})
    scorer.ship()
    print(f"Threshold {scorer.threshold:.3f}")
