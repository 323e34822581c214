"""A hand-tuned client of llama-server: our prompts, parallel slots, the prompt cache and a grammar."""

import json
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from by_hand import answer
from talk import job, serve

# A row's samples take a slot each, and find it again for their labels.
rows_at_once, paths_at_once = ThreadPoolExecutor(job["workers"] // job["samples"]), ThreadPoolExecutor(job["workers"])


def complete(messages, **settings):
    body = json.dumps({"messages": messages, "cache_prompt": True, **settings}).encode()
    with urllib.request.urlopen(urllib.request.Request(f"{job['url']}/chat/completions", body)) as reply:
        return [choice["message"]["content"] for choice in json.load(reply)["choices"]]


serve(lambda: lambda rows: list(rows_at_once.map(lambda row: answer(row, complete, paths_at_once.map), rows)))
