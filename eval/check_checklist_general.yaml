# The checklist without its trained heads, as it judges a user's own statements, on a sample of ContractNLI's test
# contracts. Its combiner has no weight for any one statement, but it did see these 17 on ten development contracts.
data: contract_nli
sampling: contracts
systems:
  cross_encoder: {check: checklist, heads: false, model: null, limit: 16}
