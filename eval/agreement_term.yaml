# Fixed against auto-renewing terms, with labels derived from CUAD, on its official split.
# adapt_on counts training contracts. Of each, masked-language-model training reads sentences 31 to 50.
data: agreement_term
systems:
  bag_of_words: {baseline: bow_mlp, repeat: {seed: [0, 1, 2]}}
  tfidf_svm: {baseline: tfidf_svm, curve: [20, 50, 100]}
  frozen: {baseline: transformer, frozen: true}
  fine_tuned: {baseline: transformer, epochs: 3, batch_size: 8}
  deep_head: {baseline: transformer, epochs: 3, batch_size: 8, head: deep}
  adapted_small: {baseline: transformer, epochs: 3, batch_size: 8, adapt_on: 10, adapt_sentences: [31, 50]}
  adapted_large: {baseline: transformer, epochs: 3, batch_size: 8, adapt_on: 60, adapt_sentences: [31, 50]}
