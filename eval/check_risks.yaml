# All of CUAD's clause types in whole contracts, on the official test split. With no model, the scorer works alone.
data: {name: cuad, level: contract}
systems:
  risks: {check: risks}
  scorer_alone: {check: risks, model: null}
