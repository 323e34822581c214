# LEDGAR with no labels: the local model teaches a student on the training rows' text.
data: ledgar
metrics: [micro_f1, macro_f1]
systems:
  unread: {baseline: stack, teacher: local, teacher_rows: 0}
  student: {baseline: stack, teacher: local, teacher_rows: 20}
  blend: {prompt: blend, train_limit: 0, limit: 20}
