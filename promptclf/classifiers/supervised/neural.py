"""What the classifiers on torch share, and the three small ones. Their methods import torch, not this module."""

from abc import abstractmethod
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from promptclf.classifiers.supervised.archive import Archive
from promptclf.classifiers.supervised.bag import Bag
from promptclf.classifiers.supervised.base import Supervised
from promptclf.classifiers.supervised.data import Data, Floats, TaskSpec, Truth
from promptclf.classifiers.supervised.tokens import TokenReader, Windows
from promptclf.errors import ModelError
from promptclf.extras import how_to_install
from promptclf.progress import Progress
from promptclf.task import Fields

if TYPE_CHECKING:
    from promptclf.classifiers.supervised.networks import Network, Words
    from promptclf.classifiers.supervised.training import Examples, Schedule

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RATE = 2e-3  # for a network that is trained whole from its start
WINDOW = 512


def need_torch(user: str, to_train: bool = False) -> None:
    packages = ["torch", "transformers", *["accelerate"] * to_train]
    if missing := [package for package in packages if not find_spec(package)]:
        raise ModelError(f"{user} needs {' and '.join(missing)}. {how_to_install('train')}")


class Neural(Supervised):
    """Trains until the validation score has not risen for `patience` epochs, and keeps the best epoch."""

    epochs: int
    patience: int
    batch_size: int
    learning_rate: float | None
    balance: float
    network_: Network

    @abstractmethod
    def _start(self, rows: Sequence[Fields], progress: Progress) -> Network:
        """Set up what `_windows` needs, and return the network to train."""

    @abstractmethod
    def _rebuild(self, archive: Archive) -> Network:
        """The same from a saved model, whose weights are loaded afterwards."""

    @abstractmethod
    def _windows(self, rows: Sequence[Fields]) -> list[Windows]: ...

    def _train(self, data: Data, validation: Data | None, progress: Progress) -> tuple[Floats, Truth]:
        need_torch(self.name, to_train=True)
        from promptclf.classifiers.supervised.training import seeded, train_classifier

        if validation is None:
            data, validation = map(data.take, data.hold_out(self.seed))
        with seeded(int(self.seed)):
            self.network_ = self._start(data.rows, progress)
            self.history_, scores = train_classifier(
                *self._course(data, validation, progress),
                multi_label=self.task_.multi_label,
                balance=self.balance,
                patience=self.patience,
            )
        return scores, validation.truth

    def _course(self, data: Data, validation: Data, progress: Progress) -> tuple[Network, Examples, Examples, Schedule]:
        """What is trained, on what, and how."""
        from promptclf.classifiers.supervised.training import Schedule

        schedule = Schedule(self.epochs, int(self.batch_size), self.learning_rate or RATE, int(self.seed), progress)
        training, checking = ((self._windows(part.rows), part.truth) for part in (data, validation))
        return self.network_, training, checking, schedule

    def _scores(self, rows: Sequence[Fields]) -> Floats:
        return self.network_.scores(self._windows(rows))

    def _store(self, archive: Archive) -> None:
        archive.values["history"] = self.history_
        archive.arrays |= {f"network.{name}": value.cpu().numpy() for name, value in self.network_.state_dict().items()}

    def _restore(self, archive: Archive) -> None:
        need_torch(self.name)
        import torch

        from promptclf.models.transformer.device import Device

        with torch.random.fork_rng(devices=[]):
            network = self._rebuild(archive)
        network.load_state_dict(
            {name: torch.tensor(archive.arrays[f"network.{name}"]) for name in network.state_dict()}
        )
        self.network_, self.history_ = network.to(Device.best().name), archive.values["history"]


class BowMLP(Neural):
    """One hidden layer on the TF-IDF of stemmed words and word pairs. It reads a text of any length whole."""

    name = "bow_mlp"

    def __init__(
        self,
        task: TaskSpec = None,
        *,
        hidden: int = 128,
        dropout: float = 0.5,
        epochs: int = 15,
        patience: int = 3,
        batch_size: int = 32,
        learning_rate: float | None = None,
        balance: float = 0.5,
        seed: int = 0,
    ) -> None:
        self.task = task
        self.hidden = hidden
        self.dropout = dropout
        self.epochs = epochs
        self.patience = patience
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.balance = balance
        self.seed = seed

    def _start(self, rows: Sequence[Fields], progress: Progress) -> Network:
        self.bag_ = Bag.learn(rows, ["words"])[0]
        return self._network()

    def _rebuild(self, archive: Archive) -> Network:
        self.bag_ = Bag.restore(archive)
        return self._network()

    def _network(self) -> Network:
        from promptclf.classifiers.supervised.networks import Dense, Network, head

        return Network(Dense(self.bag_.size, self.hidden), head(self.hidden, len(self.task_.labels), self.dropout))

    def _windows(self, rows: Sequence[Fields]) -> list[Windows]:
        # The term of no weight is for a row that has none that is known.
        return [[np.array([(0, 0), *zip(v.indices, v.data, strict=True)], np.float32)] for v in self.bag_.vectors(rows)]

    def _store(self, archive: Archive) -> None:
        super()._store(archive)
        self.bag_.store(archive)


class OnTokens(Neural):
    """A network that reads windows of tokens."""

    reader_: TokenReader

    def _windows(self, rows: Sequence[Fields]) -> list[Windows]:
        return self.reader_.read(rows)

    def _store(self, archive: Archive) -> None:
        super()._store(archive)
        self.reader_.store(archive)


class OnWordVectors(OnTokens):
    """Its vectors start from an encoder's table of tokens or, with `vectors=None`, at random."""

    vectors: str | None
    dimensions: int
    window: int | None

    @abstractmethod
    def _network(self, words: Words) -> Network: ...

    def _start(self, rows: Sequence[Fields], progress: Progress) -> Network:
        from promptclf.classifiers.supervised.encoders import Encoder

        if self.vectors is None:
            self.reader_ = TokenReader.learn(rows, self.window or WINDOW)
            return self._network(self._words())
        encoder = Encoder(self.vectors)
        self.reader_ = encoder.tokens(self.window or WINDOW)
        words = self._words()
        words.start_from(encoder.load().get_input_embeddings().weight.detach())
        return self._network(words)

    def _rebuild(self, archive: Archive) -> Network:
        self.reader_ = TokenReader.restore(archive)
        return self._network(self._words())

    def _words(self) -> Words:
        from promptclf.classifiers.supervised.networks import Words

        return Words(self.reader_.tokeniser.get_vocab_size(), self.dimensions)


class TextCNN(OnWordVectors):
    """Parallel convolutions, with `hidden` filters of each width, and max pooling."""

    name = "textcnn"

    def __init__(
        self,
        task: TaskSpec = None,
        *,
        vectors: str | None = SMALL_ENCODER,
        dimensions: int = 128,
        hidden: int = 128,
        kernels: Sequence[int] = (1, 3, 5),
        window: int | None = None,
        dropout: float = 0.5,
        epochs: int = 15,
        patience: int = 3,
        batch_size: int = 32,
        learning_rate: float | None = None,
        balance: float = 0.5,
        seed: int = 0,
    ) -> None:
        self.task = task
        self.vectors = vectors
        self.dimensions = dimensions
        self.hidden = hidden
        self.kernels = kernels
        self.window = window
        self.dropout = dropout
        self.epochs = epochs
        self.patience = patience
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.balance = balance
        self.seed = seed

    def _network(self, words: Words) -> Network:
        from promptclf.classifiers.supervised.networks import Convolutions, Network, head

        top = head(self.hidden * len(self.kernels), len(self.task_.labels), self.dropout)
        return Network(Convolutions(words, self.hidden, self.kernels), top)


class BiLSTM(OnWordVectors):
    """An LSTM in each direction, pooled by attention and by the maximum."""

    name = "bilstm"

    def __init__(
        self,
        task: TaskSpec = None,
        *,
        vectors: str | None = SMALL_ENCODER,
        dimensions: int = 128,
        hidden: int = 128,
        window: int | None = None,
        dropout: float = 0.3,
        epochs: int = 15,
        patience: int = 3,
        batch_size: int = 32,
        learning_rate: float | None = None,
        balance: float = 0.5,
        seed: int = 0,
    ) -> None:
        self.task = task
        self.vectors = vectors
        self.dimensions = dimensions
        self.hidden = hidden
        self.window = window
        self.dropout = dropout
        self.epochs = epochs
        self.patience = patience
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.balance = balance
        self.seed = seed

    def _network(self, words: Words) -> Network:
        from promptclf.classifiers.supervised.networks import Network, Recurrence, head

        top = head(4 * self.hidden, len(self.task_.labels), self.dropout)
        return Network(Recurrence(words, int(self.hidden)), top)
