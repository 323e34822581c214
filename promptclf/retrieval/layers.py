"""The layers that BERT and its relatives have in common, in NumPy."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Matrix = NDArray[np.float32]


class Layers:
    """A checkpoint's weights, by their names without the `prefix`."""

    def __init__(self, path: Path, prefix: str, epsilon: float) -> None:
        with safe_open(path, "numpy", backend="pread") as file:
            self.weights = {name.removeprefix(prefix): file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        self._epsilon = epsilon

    def dense(self, name: str, x: Matrix) -> Matrix:
        return np.asarray(x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"])

    def norm(self, name: str, x: Matrix) -> Matrix:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + self._epsilon)
        return np.asarray(x * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"])

    def after_attention(self, layer: str, x: Matrix, attended: Matrix) -> Matrix:
        """The rest of an encoder layer."""
        x = self.norm(f"{layer}.attention.output", x + self.dense(f"{layer}.attention.output.dense", attended))
        inner = gelu(self.dense(f"{layer}.intermediate.dense", x))
        return self.norm(f"{layer}.output", x + self.dense(f"{layer}.output.dense", inner))


def gelu(x: Matrix) -> Matrix:
    """The tanh form: within 0.001 of the exact one, and several times faster."""
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))))
