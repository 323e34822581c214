"""scikit-llm's own classifier for the workload, with the task's question put before its own prompt."""

import numpy as np
from skllm.config import SKLLMConfig
from skllm.models.gpt.classification import few_shot, zero_shot
from skllm.prompts import templates
from talk import job, serve, task

FAILED = "?"  # without a default label, it answers an invalid reply with a random one
labels = [*task["labels"], *["None"] * task["multi_label"]]


class Vectors:
    def fit(self, texts):
        return self

    def transform(self, texts):
        return np.array([job["vectors"][text] for text in texts])


def start():
    SKLLMConfig.set_gpt_url(job["url"])
    options, data = {}, (None, [labels] if task["multi_label"] else labels)
    if job["train"]:
        kind, prompt = few_shot.DynamicFewShotGPTClassifier, templates.FEW_SHOT_CLF_PROMPT_TEMPLATE
        options = {"n_examples": job["settings"]["shots"] // len(labels), "vectorizer": Vectors()}
        data = [row["fields"][0] for row in job["train"]], [row["labels"][0] for row in job["train"]]
    elif job.get("reasons"):
        kind, prompt = zero_shot.CoTGPTClassifier, templates.COT_CLF_PROMPT_TEMPLATE
    elif task["multi_label"]:
        kind, prompt = zero_shot.MultiLabelZeroShotGPTClassifier, templates.ZERO_SHOT_MLCLF_PROMPT_TEMPLATE
    else:
        kind, prompt = zero_shot.ZeroShotGPTClassifier, templates.ZERO_SHOT_CLF_PROMPT_TEMPLATE
    options |= {"default_label": FAILED, "prompt_template": task["question"] + prompt}
    classifier = kind(model="custom_url::local", key="none", org="none", **options).fit(*data)

    def classify(rows):
        answers = classifier.predict(["\n\nQuestion: ".join(row["fields"]) for row in rows], num_workers=job["workers"])
        return [read(answer[:1] if job.get("reasons") else np.atleast_1d(answer)) for answer in answers]

    return classify


def read(answer):
    return None if FAILED in answer or not any(answer) else [str(name) for name in answer if name in task["labels"]]


serve(start)
