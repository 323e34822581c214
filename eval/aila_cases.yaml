# Precedents for a page of facts. `dense` and `fused` first embed 100,000 passages, which takes a core 40 minutes.
data: aila_cases
systems:
  bm25: {search: bm25}
  lexical: {search: lexical}
  dense: {search: dense}
  fused: {search: fused}
  cross_encoder: {search: lexical, reranker: cross_encoder, depth: 8, limit: 10}
  cnn_bilstm: {search: lexical, reranker: cnn_bilstm}
