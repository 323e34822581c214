# The topics check with its shipped weights. LEDGAR's rows have no headings, so this is its figure for the text alone.
data: ledgar
metrics: [micro_f1, macro_f1]
systems:
  topics: {check: topics, model: null}
