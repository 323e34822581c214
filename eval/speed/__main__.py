"""Times each workload beside its peers, one side at a time. Run `make bench-speed` on a quiet machine."""

import argparse
import tempfile
from pathlib import Path

import commands
import hosted
import local
import review
from joblib import cpu_count
from workloads import WORKLOADS

PARTS = dict.fromkeys(WORKLOADS, local.compare) | {
    "hosted": hosted.limited,
    "cached": hosted.cached,
    "review": review.compare,
    "commands": commands.compare,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", choices=list(PARTS), help="by default, all")
parser.add_argument("--peers", type=Path, required=True, help="an environment with dspy, scikit-llm and llama-server")
parser.add_argument("--model", default="local", help="any GGUF model")
parser.add_argument("--sides", nargs="+", choices=list(local.SIDES), default=list(local.SIDES))
parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of rows")
parser.add_argument("--seed", type=int, default=0, help="draws other rows")
options = parser.parse_args()
options.peers = options.peers.absolute()
print(f"{cpu_count(only_physical_cores=True)} cores, model {options.model}, seed {options.seed}")
for part in options.parts or PARTS:
    with tempfile.TemporaryDirectory() as folder:
        PARTS[part](part, options, Path(folder))
