"""A DSPy program for the workload, with the JSON adapter and a schema that the server enforces."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from enum import Enum

import dspy
import numpy as np
from dspy.utils.exceptions import AdapterParseError
from talk import job, serve, task

# An enumeration is listed once, before the text. A Literal would be listed again after each.
Label = Enum("Label", {name: name for name in task["labels"]})


class Server(dspy.LM):
    supports_response_schema, supported_params = True, ("response_format",)  # DSPy cannot know that of a local model


def start():
    sampling = {"temperature": job.get("temperature", 0.0), "n": job.get("samples", 1)}
    reach = {"api_base": job["url"], "api_key": "none", "model_type": "chat", "num_retries": 20}
    model = Server("openai/local", cache=bool(job.get("store")), **reach, **sampling)
    dspy.configure(lm=model, adapter=dspy.JSONAdapter(), disable_history=True)
    fields = {name: (str, dspy.InputField()) for name in task["inputs"]}
    fields["label"] = (list[Label] if task["multi_label"] else Label, dspy.OutputField())
    program = (dspy.ChainOfThought if job.get("reasons") else dspy.Predict)(dspy.Signature(fields, task["question"]))
    examples = [dspy.Example(text=row["fields"][0], label=row["labels"][0]) for row in job["train"]]
    vectors = np.array([job["vectors"][example.text] for example in examples])

    def answer(row):
        inputs = dict(zip(task["inputs"], row["fields"], strict=True))
        if examples:
            nearest = (vectors @ job["vectors"][inputs["text"]]).argsort()[-job["settings"]["shots"] :]
            inputs["demos"] = [examples[position] for position in nearest]
        try:
            votes = program(**inputs).completions.label
        except AdapterParseError:
            return None
        return (
            [label.value for label in votes[0]] if task["multi_label"] else [Counter(votes).most_common()[0][0].value]
        )

    pool = ThreadPoolExecutor(job["workers"])
    return lambda rows: list((pool.map if job["workers"] > 1 else map)(answer, rows))


serve(start)
