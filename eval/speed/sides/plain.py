"""A plain llama-cpp-python loop over our prompts. Sorted rows let it keep each prompt's shared beginning."""

from by_hand import answer
from llama_cpp import Llama
from talk import job, serve

model = Llama(job["model"], n_ctx=2048, n_threads=job["threads"], n_threads_batch=job["threads"], verbose=False)


def complete(messages, n=1, grammar=None, **settings):
    """It leaves out the grammar, which this library checks against the whole vocabulary."""
    replies = (model.create_chat_completion(messages, seed=seed, **settings) for seed in range(n))
    return [reply["choices"][0]["message"]["content"] for reply in replies]


def classify(rows):
    answers = {id(row): answer(row, complete) for row in sorted(rows, key=lambda row: row["fields"])}
    return [answers[id(row)] for row in rows]


serve(lambda: classify)
