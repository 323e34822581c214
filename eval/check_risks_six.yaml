# The six main risk types in whole contracts, on CUAD's official test split. To see whether a language model improves
# the doubtful cases, add a system such as `settled: {check: risks, settle: true, model: "openai:NAME"}`.
data:
  name: cuad
  level: contract
  labels: [Uncapped Liability, Non-Compete, Exclusivity, Change Of Control, Termination For Convenience, Liquidated Damages]
systems:
  risks: {check: risks}
  scorer_alone: {check: risks, model: null}
