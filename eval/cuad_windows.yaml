# CUAD's six risk types in windows of 150 words, on the official split. Thresholds are tuned for windows, and the
# contract-level score gives a contract each type that any of its windows got.
data:
  name: cuad
  labels: [Uncapped Liability, Non-Compete, Exclusivity, Change Of Control, Termination For Convenience, Liquidated Damages]
metrics: [macro_f1, micro_f1, contract_macro_f1]
systems:
  tfidf_svm: {baseline: tfidf_svm, characters: false}
  textcnn: {baseline: textcnn, epochs: 2}
