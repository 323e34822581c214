# Unfair terms in terms of service, on the official splits. Run one system at a time with --only NAME.
# Limits keep a system near half an hour on two cores. The samples nest, and are stratified and reweighted.
data: unfair_tos
curve: [50, 100, 200, 500, 1000, 2000]
systems:
  tfidf_svm: {baseline: tfidf_svm}
  embedding: {baseline: embedding}
  bow_mlp: {baseline: bow_mlp, curve: []}
  textcnn: {baseline: textcnn, curve: []}
  bilstm: {baseline: bilstm, curve: []}
  transformer: {baseline: transformer, curve: []}

  flan_t5: {prompt: zero_shot, model: "transformers:google/flan-t5-base", raw: true, train_limit: 0, limit: 100}
  # With no labels at all, label bias is measured on the stock reference clauses alone.
  zero_shot_unlabelled: {prompt: zero_shot, train_limit: 0, raw: true, limit: 300}
  blend_unlabelled: {prompt: blend, train_limit: 0, limit: 300}
  zero_shot: {prompt: zero_shot, limit: 300}
  blend: {prompt: blend, limit: 300}
  few_shot: {prompt: few_shot, raw: true, limit: 100}
  cot: {prompt: cot, raw: true, train_limit: 0, limit: 36}
  plan_and_solve: {prompt: plan_and_solve, raw: true, train_limit: 0, limit: 24}
  metacognitive: {prompt: metacognitive, raw: true, train_limit: 0, limit: 24}
  self_consistency: {prompt: self_consistency, samples: 3, raw: true, train_limit: 0, limit: 12}
