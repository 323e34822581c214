# The unfair check with its shipped weights, on the ten test documents of UNFAIR-ToS, each read whole.
data: unfair_tos
systems:
  unfair: {check: unfair, model: null}
