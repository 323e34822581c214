"""Our prompts, put to any chat function: reasoning if the method has it, then the label, then the majority."""

import json
from collections import Counter

from talk import job, task


def answer(row, complete, each=map):
    """`complete(messages, **settings)` gives the replies. `each` runs the paths."""
    messages, pause, paths = row["messages"], row["pause"], [[]]
    if pause:
        sampling = {"max_tokens": job["reasoning_tokens"], "temperature": job["temperature"], "n": job["samples"]}
        paths = [[{"role": "assistant", "content": text}] for text in complete(messages[:pause], **sampling)]
    label = " | ".join(map(json.dumps, row["options"]))
    grammar = f'root ::= "None" | ({label}) (", " ({label}))*' if task["multi_label"] else f"root ::= {label}"
    settings = {"grammar": grammar, "temperature": 0.0, "max_tokens": 1 if task["labels"] == ["No", "Yes"] else 24}

    def decide(path):
        return complete([*messages[: pause or 0], *path, *messages[pause or 0 :]], **settings)[0]

    [(reply, _)] = Counter(each(decide, paths)).most_common(1)
    return [name for name in row["options"] if name in reply.split(", ")]
