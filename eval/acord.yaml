# Clauses for short queries. The weights of `lexical` and `fused` were chosen on the training and validation queries.
data: acord
systems:
  bm25: {search: bm25}
  lexical: {search: lexical}
  dense: {search: dense}
  fused: {search: fused}
  cross_encoder: {search: fused, reranker: cross_encoder}
  cnn_bilstm: {search: fused, reranker: cnn_bilstm}
  prompt: {search: fused, reranker: prompt, model: local, depth: 8, limit: 4}
