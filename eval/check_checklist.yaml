# The checklist's trained heads on ContractNLI's official test split.
data: contract_nli
systems:
  heads: {check: checklist, model: null}
