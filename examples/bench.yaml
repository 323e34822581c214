data: {table: clauses.csv, task: topic.yaml}
folds: 3
systems:
  svm: {baseline: tfidf_svm}
  prompt: {prompt: blend, model: local, train_limit: 0}
