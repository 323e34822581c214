"""Continues an encoder's masked-language-model training on unlabelled contracts."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import transformers

from promptclf.classifiers.supervised.encoders import Encoder
from promptclf.classifiers.supervised.tokens import TokenReader
from promptclf.classifiers.supervised.training import History, Schedule, train
from promptclf.documents import read_contract
from promptclf.documents.folders import find_documents
from promptclf.errors import SettingError

WINDOW = 256  # tokens: at more, the scores of every word at every position take gigabytes

Location = str | os.PathLike[str]


def read_corpus(source: Location | Sequence[Location], sentences: Sequence[Any] | None) -> list[str]:
    """The sentences of the contracts in a folder or a list: of each, all, or the first to the last that are named."""
    first, last = sentences or (1, None)
    corpus = []
    for file in find_documents([source] if isinstance(source, str | os.PathLike) else source):
        own = [clause.plain for clause in read_contract(file).clauses if clause.kind == "sentence"]
        corpus += own[first - 1 : last]
    if not corpus:
        raise SettingError(f"adapt_on holds no contract with a sentence number {first}: there is nothing to adapt on.")
    return corpus


def adapt(network: Any, encoder: Encoder, reader: TokenReader, corpus: Sequence[str], schedule: Schedule) -> History:
    """Changes the weights of `network`, which `encoder` loaded. Returns each epoch's loss."""
    model, losses = encoder.load(masked_lm=True), list[float]()
    rows = replace(reader, size=min(reader.size, WINDOW)).read([(text,) for text in corpus])
    examples = [{"input_ids": window[:, 0].tolist()} for row in rows for window in row]
    mask = transformers.DataCollatorForLanguageModeling(encoder.tokeniser)

    def collate(batch: list[Any]) -> dict[str, Any]:
        masked = dict(mask(batch))
        if (masked["labels"] < 0).all():  # nothing was masked, and the loss would be 0/0
            masked["labels"][0, 0] = masked["input_ids"][0, 0]
        return masked

    train(model, examples, collate, replace(schedule, pretrained=model.base_model), "Adapting", losses.append)
    network.load_state_dict(model.base_model.state_dict(), strict=False)  # this one has no pooler
    return [{"epoch": epoch, "train_loss": loss} for epoch, loss in enumerate(losses, 1)]
