# What a sentence of a lease means for one party, on the official splits. Non-commercial: ship nothing fitted on it.
# Macro-F1 is over the six labels and "None". lexdemod_parsed.py adds a system that also sees the obligations check.
data: lexdemod
systems:
  tfidf_svm: {baseline: tfidf_svm}
