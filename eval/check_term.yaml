# Fixed against auto-renewing terms, on CUAD's official test split. The check reads the whole contract, not the row.
data: agreement_term
systems:
  term: {check: term, model: null}
