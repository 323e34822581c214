# Ambiguous sentences, in five folds by contract. The fast scorer is refitted in each fold.
# Five fits of BERT take hours on two cores, so the large encoders are in ambiguity_encoders.yaml.
data: ambiguity
folds: 5
curve: [50, 100, 200]
systems:
  scorer: {ambiguity: staged, top: 0, curve: [50, 100, 200]}
  tfidf_svm: {baseline: tfidf_svm}
  tfidf_svm_context: {baseline: tfidf_svm, context: 40, curve: []}
  embedding: {baseline: embedding}

  staged: {ambiguity: staged, limit: 24}
  direct: {ambiguity: direct, limit: 48}
  cot: {ambiguity: cot, limit: 24}
  modified_cot: {ambiguity: modified_cot, limit: 24}
  attribute: {ambiguity: attribute, limit: 24}
  conrap: {ambiguity: conrap, limit: 24} # a core takes about five minutes a sentence
