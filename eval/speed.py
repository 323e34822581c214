"""Times a whole review with --top all, beside ConRAP as published on a seeded sample of its sentences."""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from data import cuad

from promptclf import AmbiguityDetector, Review, parse_contract
from promptclf.review.ambiguity.sentences import reviewable

TITLE = "HERTZGLOBALHOLDINGS,INC_07_07_2016-EX-10.4-INTELLECTUAL PROPERTY AGREEMENT"  # 4,904 words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--title", default=TITLE, help="a CUAD contract")
    parser.add_argument("--sample", type=int, default=10)
    parser.add_argument("--model", default="local")
    options = parser.parse_args()
    contract = parse_contract(cuad()[options.title]["context"])

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "contract.txt")
        path.write_text(contract.text, encoding="utf-8")
        command = ["review", str(path), "-o", folder, "--top", "all", "--no-store", "--model", options.model]
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "promptclf", *command], check=True, capture_output=True)
        staged = time.perf_counter() - started
        review = Review.model_validate_json(Path(folder, "contract", "review.json").read_bytes())
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"staged: {staged:.0f} s, peak {peak / 1e9:.2f} GB; sentences read: {review.checks[0].read}", flush=True)

    sentences = [sentence.finding.text for sentence in reviewable(contract)]
    detector = AmbiguityDetector(options.model, method="conrap", store=False)
    started = time.perf_counter()
    findings = detector.assess(contract, random.Random(0).sample(sentences, options.sample))
    sampled = time.perf_counter() - started
    whole = sampled * len(sentences) / options.sample
    print(f"conrap: {sampled:.0f} s for {sum(len(f.questions) for f in findings)} questions; {whole:.0f} s scaled")
    print(f"ratio: {whole / staged:.1f}")


if __name__ == "__main__":
    main()
