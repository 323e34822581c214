"""Where a model runs, and how much it is given at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import torch

BATCH_ROWS = 64


@dataclass(frozen=True)
class Device:
    name: str
    dtype: torch.dtype
    batch_tokens: int

    @classmethod
    def best(cls) -> Self:
        if torch.cuda.is_available():
            native = torch.cuda.is_bf16_supported(including_emulation=False)
            return cls("cuda", torch.bfloat16 if native else torch.float32, 16384)
        return cls("mps" if torch.backends.mps.is_available() else "cpu", torch.float32, 4096)

    def batches[Key](self, lengths: Mapping[Key, int]) -> Iterator[list[Key]]:
        """Rows of like length that fit the budget once padded. A longer row goes alone."""
        batch: list[Key] = []
        for key in sorted(lengths, key=lengths.__getitem__):
            if batch and (len(batch) == BATCH_ROWS or (len(batch) + 1) * lengths[key] > self.batch_tokens):
                yield batch
                batch = []
            batch.append(key)
        if batch:
            yield batch
