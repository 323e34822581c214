"""The CNN-BiLSTM. A word is a line of its number, its BM25 weight, and flags: see `Pairs`."""

import torch
from torch import Tensor, nn

from promptclf.classifiers.supervised.networks import Network, Recurrence, Words, head

_DIMENSIONS, _HIDDEN, _DROPOUT = 32, 32, 0.2


class WeightedWords(Words):
    """Each word's vector times its BM25 weight, under a convolution."""

    def __init__(self, words: int, flags: int) -> None:
        super().__init__(words, _DIMENSIONS)
        self.flags = nn.Linear(2 * flags, _DIMENSIONS)
        self.convolution = nn.Conv1d(_DIMENSIONS, _DIMENSIONS, 3, padding=1)

    def forward(self, windows: Tensor, mask: Tensor) -> Tensor:
        weights, flags = windows[..., 1:2], windows[..., 2:]
        marks = self.flags(torch.cat([flags, flags * weights], dim=2))
        vectors = (super().forward(windows.long(), mask) * weights + marks) * mask[..., None]
        maps: Tensor = self.convolution(vectors.transpose(1, 2))
        return maps.relu().transpose(1, 2)


def cnn_bilstm(words: int, flags: int, grades: int) -> Network:
    """It has an output for each grade above the lowest: whether the passage reaches it."""
    return Network(Recurrence(WeightedWords(words, flags), _HIDDEN), head(4 * _HIDDEN, grades, _DROPOUT))
