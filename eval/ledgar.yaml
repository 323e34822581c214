# One of 100 headings for a provision. Run one system at a time with --only NAME.
# Limits keep a system near half an hour on two cores. On a small sample most labels are absent, so micro-F1 ranks.
data: ledgar
metrics: [micro_f1, macro_f1]
curve: [50, 100, 200, 500, 1000]
systems:
  tfidf_svm: {baseline: tfidf_svm}
  embedding: {baseline: embedding}
  bow_mlp: {baseline: bow_mlp, curve: []}
  textcnn: {baseline: textcnn, epochs: 8, curve: []}
  bilstm: {baseline: bilstm, epochs: 6, curve: []}
  transformer: {baseline: transformer, epochs: 3, learning_rate: 0.0002, curve: []}

  # Flan-T5 cannot hold 100 described labels, so it gets the shortlist of the nearest examples.
  flan_t5: {prompt: few_shot, shots: 1, model: "transformers:google/flan-t5-base", raw: true, calibration_rows: 10, limit: 20}
  few_shot: {prompt: few_shot, shots: 2, raw: true, calibration_rows: 10, limit: 20}
  zero_shot: {prompt: zero_shot, raw: true, train_limit: 0, limit: 40}
  blend: {prompt: blend, train_limit: 0, limit: 40}
  cot: {prompt: cot, raw: true, train_limit: 0, limit: 12}
  plan_and_solve: {prompt: plan_and_solve, raw: true, train_limit: 0, limit: 12}
  metacognitive: {prompt: metacognitive, raw: true, train_limit: 0, limit: 8}
  self_consistency: {prompt: self_consistency, samples: 3, raw: true, train_limit: 0, limit: 8}
