# Statutes for a page of facts.
data: aila_statutes
systems:
  bm25: {search: bm25}
  lexical: {search: lexical}
  dense: {search: dense}
  fused: {search: fused}
  cross_encoder: {search: fused, reranker: cross_encoder, depth: 8, limit: 10}
  cnn_bilstm: {search: fused, reranker: cnn_bilstm}
  prompt: {search: fused, reranker: prompt, model: local, depth: 3, limit: 2}
