# Reworded conflicts, planted far apart in CUAD contracts that the shipped scorer was not fitted on.
data: planted_conflicts
systems:
  conflicts: {check: conflicts, model: null}
