"""Runs a two-node Ray cluster on loopback until its input ends. Prints its address and its nodes' process ids."""

import json
import sys

from ray.cluster_utils import Cluster

from promptclf.batch.cluster.start import restrained

NODE = {"num_cpus": 2, "resources": {"TPU": 0}, "memory": 10**9}  # as on a laptop, one worker holds several CPUs
QUICK_TO_MISS_A_NODE = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}

with restrained():
    cluster = Cluster()
    nodes = [cluster.add_node(_system_config=QUICK_TO_MISS_A_NODE, **NODE), cluster.add_node(**NODE)]
    print(json.dumps([cluster.address, [node.all_processes["raylet"][0].process.pid for node in nodes]]), flush=True)
    sys.stdin.read()
