# A cascade against its cheap members. eval/cascade.py plots its gain against the budget.
data: unfair_tos
metrics: [macro_f1, micro_f1]
systems:
  tfidf_svm: {baseline: tfidf_svm, curve: [100]}
  stack: {prompt: auto, cascade: stack, budget: 0, curve: [100]}
  cascade: {prompt: auto, cascade: stack, curve: [100]}
  with_encoder: {prompt: auto, cascade: [stack, transformer], budget: 0}
