"""PromptClassifier, as a user would call it."""

from itertools import pairwise
from os.path import commonprefix

from talk import job, serve, task

from promptclf import PromptClassifier, Task, load_model

model, asked = load_model(job["model"], base_url=job.get("url")), []


def start():
    classifier = PromptClassifier(Task(**task), model=model, store=job.get("store", False), **job["settings"])
    classifier.fit(*zip(*((row["fields"], row["labels"][0]) for row in job["train"]), strict=True))
    return lambda rows: [made.labels for made in classifier.classify([row["fields"] for row in rows])]


def noting(requests, on_reply=None, decide=model.decide):
    asked.extend(requests)
    return decide(requests, on_reply)


def tokens():
    """Of the decisions' prompts, which hold any reasoning. A shared beginning counts once, and labels not at all."""
    prompts = sorted(model.chat.prompt(request.messages) for request in asked)
    return sum(len(prompt) - len(commonprefix([last, prompt])) for last, prompt in pairwise([[], *prompts]))  # noqa: RUF071


if "url" not in job:
    model.decide = noting
serve(start, tokens)
