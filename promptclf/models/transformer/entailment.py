"""Decides with a model that says whether a premise entails a hypothesis."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import logsumexp, softmax

from promptclf.errors import ModelError
from promptclf.models.base import Decision, Reply, Request, decided
from promptclf.models.transformer.claims import statement
from promptclf.models.transformer.engine import Size
from promptclf.models.transformer.pretrained import Network, Pretrained, quiet
from promptclf.models.transformer.rows import Logits

UNSTATED_LENGTH = 512

Pair = Mapping[str, list[int]]
"""A premise and a hypothesis, tokenised."""


@dataclass
class _Work:
    """The pairs that answer one request, and how to make the reply from their logits."""

    pairs: list[Pair]
    reply: Callable[[list[Logits]], Reply]

    @property
    def size(self) -> Size:
        lengths = [len(pair["input_ids"]) for pair in self.pairs]
        return Size(sum(lengths), max(lengths))


class EntailmentEngine:
    def __init__(self, pretrained: Pretrained) -> None:
        self.pretrained = pretrained
        self._columns = {_relation(label): column for column, label in pretrained.config.id2label.items()}
        if "entailment" not in self._columns or len(self._columns) < 2:
            raise ModelError(f"{pretrained.name} is a classifier without an entailment label, so it takes no task.")
        positions = getattr(pretrained.config, "max_position_embeddings", UNSTATED_LENGTH)
        stated = pretrained.tokeniser.model_max_length
        self.limit: int = stated if stated <= positions else positions - 2  # RoBERTa reserves two

    def measure(self, request: Request) -> Size:
        return self._work(request).size

    def run(self, network: Network, requests: Mapping[int, Request]) -> Iterator[dict[int, Reply]]:
        work = {key: self._work(request) for key, request in requests.items()}
        # A request's pairs count as equally long, so that they stay together and in order.
        lengths = {key: item.size.needed for key, item in work.items()}
        pairs = {(key, index): lengths[key] for key, item in work.items() for index in range(len(item.pairs))}
        logits: dict[int, list[Logits]] = defaultdict(list)
        replies: dict[int, Reply] = {}
        for batch in self.pretrained.device.batches(pairs):
            with torch.no_grad(), quiet():
                rows = [work[key].pairs[index] for key, index in batch]
                inputs = self.pretrained.tokeniser.pad(rows, padding_side="right", return_tensors="pt")
                output = network(**inputs.to(network.device)).logits.float().cpu().numpy()
            for (key, index), row in zip(batch, output, strict=True):
                logits[key].append(row)
                if index == len(work[key].pairs) - 1:
                    replies[key] = work[key].reply(logits.pop(key))
            if replies:
                yield replies
                replies = {}

    def _work(self, request: Request) -> _Work:
        if not isinstance(request, Decision) or not request.brief:
            raise ModelError(
                f"{self.pretrained.name} is an entailment model, which runs zero-shot only: "
                "it reads no examples and writes no text."
            )
        texts, claims, options = request.brief.texts, request.brief.claims, request.options

        def reply(scores: list[float]) -> Reply:
            return decided(dict(zip(options, softmax(scores).tolist(), strict=True)))

        relations = [_relation(option) for option in options]
        if len(texts) == 2 and sorted(relations) == sorted(self._columns):
            columns = [self._columns[relation] for relation in relations]
            return _Work([self._pair(*texts)], lambda logits: reply(logits[0][columns].tolist()))

        if len(claims) != len(options) or not any(claims):
            raise ModelError("An entailment model needs a claim for each option, and one at least that is not empty.")

        def weigh(logits: list[Logits]) -> Reply:
            """Each claim by its odds of being entailed, and "none of these" by even odds."""
            log_odds = map(self._log_odds, logits)
            return reply([next(log_odds) if claim else 0.0 for claim in claims])

        return _Work([self._pair("\n".join(texts), statement(claim)) for claim in claims if claim], weigh)

    def _pair(self, premise: str, hypothesis: str) -> Pair:
        as_text = self.pretrained.as_text
        encoded = self.pretrained.tokeniser([as_text(premise)], [as_text(hypothesis)], verbose=False)
        return {name: rows[0] for name, rows in encoded.items()}  # as a batch, an empty hypothesis is still one

    def _log_odds(self, logits: Logits) -> float:
        column = self._columns["entailment"]
        return float(logits[column] - logsumexp(np.delete(logits, column)))


def _relation(label: str) -> str:
    name = re.sub(r"[\W_]", "", label.lower())
    return "neutral" if name == "notmentioned" else name
