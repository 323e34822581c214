# BERT and RoBERTa on ambiguous sentences, alone and with 15 words from either side. One 80:20 split by contract.
data: ambiguity
folds: 1
systems:
  bert: {baseline: transformer, encoder: google-bert/bert-base-uncased, epochs: 2, batch_size: 8}
  bert_context: {baseline: transformer, encoder: google-bert/bert-base-uncased, epochs: 2, batch_size: 8, context: 15}
  roberta: {baseline: transformer, encoder: FacebookAI/roberta-base, epochs: 2, batch_size: 8, learning_rate: 0.00003}
  roberta_context:
    {baseline: transformer, encoder: FacebookAI/roberta-base, epochs: 2, batch_size: 8, learning_rate: 0.00003, context: 15}

  tfidf_svm: {baseline: tfidf_svm}
  scorer: {ambiguity: staged, top: 0}
