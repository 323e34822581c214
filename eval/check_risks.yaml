# All of CUAD's clause types in whole contracts, on the official test split.
data: {name: cuad, level: contract}
systems:
  risks: {check: risks, model: null}
