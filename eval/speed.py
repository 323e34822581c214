"""Times the ambiguity check with --top all, beside ConRAP as published on a seeded sample of sentences."""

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
from promptclf.documents import Contract
from promptclf.review.ambiguity.sentences import reviewable

TITLE = "HERTZGLOBALHOLDINGS,INC_07_07_2016-EX-10.4-INTELLECTUAL PROPERTY AGREEMENT"  # 4,904 words


def timed(contract: Contract, model: str, *arguments: str) -> float:
    """The whole command's seconds. The peak memory that it prints is the highest of any command so far."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "contract.txt")
        path.write_text(contract.text, encoding="utf-8")
        command = ["review", str(path), "-o", folder, "--no-store", "--model", model, *arguments]
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "promptclf", *command], check=True, capture_output=True)
        seconds = time.perf_counter() - started
        review = Review.model_validate_json(Path(folder, "contract", "review.json").read_bytes())
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{' '.join(arguments)}: {seconds:.0f} s, peak {peak / 1e9:.2f} GB")
    print(
        *(f"  {check.name}: {check.seconds:.1f} s, read {check.read}" for check in review.checks), sep="\n", flush=True
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--title", default=TITLE, help="a CUAD contract")
    parser.add_argument("--sample", type=int, default=10)
    parser.add_argument("--model", default="local")
    parser.add_argument("--checks", action="store_true", help="time the default checks beside ambiguity alone")
    options = parser.parse_args()
    contract = parse_contract(cuad()[options.title]["context"])

    if options.checks:
        alone, together = (timed(contract, options.model, "--checks", name) for name in ("ambiguity", "default"))
        print(f"ratio: {together / alone:.2f}")
        return

    staged = timed(contract, options.model, "--checks", "ambiguity", "--top", "all")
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
