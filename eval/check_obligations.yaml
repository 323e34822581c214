# The obligations check as it ships, on LexDeMod's official test split. It was neither fitted nor tuned on LexDeMod.
# A lease is read as its labelled sentences, one after another. Macro-F1 is over the six labels and "None".
data: lexdemod
systems:
  obligations: {check: obligations, model: null}
