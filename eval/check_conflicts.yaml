# The volunteers' conflicts in whole contracts, in five folds by company. Each fold refits the scorer and its threshold.
data: {name: norm_conflicts, level: contract}
folds: 5
systems:
  conflicts: {check: conflicts, model: null, refit: true}
