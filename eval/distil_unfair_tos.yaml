# UNFAIR-ToS with no labels: the local model teaches a student on the training split's sentences.
data: unfair_tos
systems:
  student: {baseline: tfidf_svm, teacher: local, teacher_rows: 50}
