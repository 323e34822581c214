# LEDGAR with no labels: the local model teaches a student on the training rows' text.
data: ledgar
metrics: [micro_f1, macro_f1]
systems:
  student: {baseline: tfidf_svm, teacher: local, teacher_rows: 50}
  blend: {prompt: blend, train_limit: 0, limit: 40}
