"""A pretrained encoder with a head, fine-tuned or frozen."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from promptclf.classifiers.supervised.archive import Archive
from promptclf.classifiers.supervised.base import chunks
from promptclf.classifiers.supervised.data import Data, TaskSpec
from promptclf.classifiers.supervised.neural import SMALL_ENCODER, OnTokens
from promptclf.classifiers.supervised.tokens import TokenReader, Windows
from promptclf.progress import Progress
from promptclf.task import Fields

if TYPE_CHECKING:
    from promptclf.classifiers.supervised.networks import Network
    from promptclf.classifiers.supervised.training import Examples, Schedule

BASE_RATE, BASE_WIDTH = 5e-5, 768  # BERT-base's. A narrower encoder takes a higher rate
DEEP_HEAD = (512, 256)
FROZEN_EPOCHS = 5  # for each of `epochs`: a head alone is cheap, and slower to settle


class TransformerClassifier(OnTokens):
    """See docs/train.md for the parameters."""

    name = "transformer"

    def __init__(
        self,
        task: TaskSpec = None,
        *,
        encoder: str | os.PathLike[str] = SMALL_ENCODER,
        frozen: bool = False,
        head: Literal["linear", "deep"] = "linear",
        window: int | None = None,
        adapt_on: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None = None,
        adapt_sentences: tuple[int, int | None] | None = None,
        adapt_epochs: int = 1,
        allow_pickle: bool = False,
        dropout: float = 0.1,
        epochs: int = 8,
        patience: int = 3,
        batch_size: int = 16,
        learning_rate: float | None = None,
        balance: float = 0.5,
        seed: int = 0,
    ) -> None:
        self.task = task
        self.encoder = encoder
        self.frozen = frozen
        self.head = head
        self.window = window
        self.adapt_on = adapt_on
        self.adapt_sentences = adapt_sentences
        self.adapt_epochs = adapt_epochs
        self.allow_pickle = allow_pickle
        self.dropout = dropout
        self.epochs = epochs
        self.patience = patience
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.balance = balance
        self.seed = seed

    def _start(self, rows: Sequence[Fields], progress: Progress) -> Network:
        from promptclf.classifiers.supervised.adaptation import adapt, read_corpus
        from promptclf.classifiers.supervised.encoders import Encoder
        from promptclf.classifiers.supervised.training import Schedule

        corpus = None if self.adapt_on is None else read_corpus(self.adapt_on, self.adapt_sentences)
        encoder = Encoder(self.encoder, self.allow_pickle)
        network = encoder.load()
        self.reader_, self.adaptation_history_ = encoder.reader(network, self.window), []
        if corpus:
            schedule = Schedule(self.adapt_epochs, int(self.batch_size), _rate(network), int(self.seed), progress)
            self.adaptation_history_ = adapt(network, encoder, self.reader_, corpus, schedule)
        return self._network(network)

    def _course(self, data: Data, validation: Data, progress: Progress) -> tuple[Network, Examples, Examples, Schedule]:
        from promptclf.classifiers.supervised.networks import Encoded, Network

        network, training, checking, schedule = super()._course(data, validation, progress)
        if not self.frozen:
            rate = self.learning_rate or _rate(network.body.encoder)
            return network, training, checking, replace(schedule, learning_rate=rate, pretrained=network.body)
        training, checking = ((self._encode(rows, progress), truth) for rows, truth in (training, checking))
        schedule = replace(schedule, epochs=FROZEN_EPOCHS * self.epochs)
        return Network(Encoded(), network.head), training, checking, schedule

    def _encode(self, rows: list[Windows], progress: Progress) -> list[Windows]:
        """Each window as the one vector that the frozen encoder makes of it."""
        windows = [window for row in rows for window in row]
        encoded = [self.network_.vectors(chunk) for chunk in chunks(windows, "Encoding", progress)]
        vectors = iter(np.concatenate(encoded)[:, None])
        return [[next(vectors) for _ in row] for row in rows]

    def _network(self, encoder: Any) -> Network:
        from promptclf.classifiers.supervised.networks import Encoding, Network, head
        from promptclf.models.transformer.device import Device

        hidden = DEEP_HEAD if self.head == "deep" else ()
        top = head(2 * encoder.config.hidden_size, len(self.task_.labels), self.dropout, hidden)
        return Network(Encoding(encoder), top).to(Device.best().name)

    def _store(self, archive: Archive) -> None:
        from promptclf.classifiers.supervised.encoders import architecture

        super()._store(archive)
        encoder: Any = self.network_.body.encoder
        archive.values |= {"encoder": architecture(encoder.config.to_dict()), "adaptation": self.adaptation_history_}

    def _rebuild(self, archive: Archive) -> Network:
        from promptclf.classifiers.supervised.encoders import rebuild

        self.reader_, self.adaptation_history_ = TokenReader.restore(archive), archive.values["adaptation"]
        return self._network(rebuild(archive.values["encoder"]))


def _rate(encoder: Any) -> float:
    return float(BASE_RATE * BASE_WIDTH / encoder.config.hidden_size)
