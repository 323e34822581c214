"""Whether embeddings help the search of AILA's cases, without the 40 core-minutes that embedding them all takes.

    promptclf bench eval/aila_cases.yaml --only lexical
    python eval/aila_cases_fused.py benchmarks/aila_cases

Only each query's best lexical passages get the fused score. Their cases come first, and the rest keep their order.
"""

import sys
from pathlib import Path

from promptclf import Index
from promptclf.evaluation.search import SearchComparison, SearchResults
from promptclf.evaluation.search.results import Ranked, SearchRun
from promptclf.retrieval import embedder
from promptclf.retrieval.lexicon import encode
from promptclf.retrieval.stored.recipe import meaning_and_feedback

PASSAGES = 30

results, index = SearchResults.load(sys.argv[1]), Index(Path(sys.argv[1], "index"))
[lexical] = [run for run in results.runs if run.system == "lexical"]
fused = SearchRun(format_version=1, system="fused", kind="search")
for name, query in results.queries.items():
    hits, (meaning, _) = index.search(query, PASSAGES, ranking="lexical"), meaning_and_feedback(encode(query))
    asked, *vectors = embedder().embed([query, *(hit.passage for hit in hits)])
    scored = sorted((-hit.score - meaning * (v @ asked), hit.document) for hit, v in zip(hits, vectors, strict=True))
    documents = [*(document for _, document in scored), *lexical.rankings[name].documents]
    fused.rankings[name] = Ranked(documents=list(dict.fromkeys(documents)))
comparison = SearchComparison(results.model_copy(update={"runs": [fused, lexical]}))
print(comparison, comparison["fused"].estimates["AP"], comparison.pairs[0], sep="\n")
