# UNFAIR-ToS with no labels: the local model teaches a student on the training split's sentences.
data: unfair_tos
metrics: [macro_f1, micro_f1]
systems:
  unread: {baseline: stack, teacher: local, teacher_rows: 0}
  student: {baseline: stack, teacher: local, teacher_rows: 50}
